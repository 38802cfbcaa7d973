"""Exploring hexes and dungeons, and what becomes of those who go."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.core.effects import Task, procedure
from engine.core.names import counted, listing
from engine.core.questions import Option
from engine.core.tables import RollOn
from engine.domains.map.terrain import hidden_part
from engine.domains.month.attempt import Attempt
from engine.domains.month.ledger import Month
from engine.domains.month.payment import roll_parcel
from engine.domains.orders.crafting import describe_item, make_item
from engine.domains.people import Fate, Victim, full_hits, harm, soldiers_of
from engine.domains.planning.plan import Plan, asks
from engine.domains.rules import DomainRules
from engine.domains.state import Body, Domain, Edge, Features, Person, Survey

MAX_FORGERIES = 20


def features_text(features: Features) -> str:
    parts = [features.sight] if features.sight else []
    if features.lair:
        parts.append(f"a level {features.lair} lair")
    if features.dungeon:
        parts.append(f"a level {features.dungeon} dungeon of {counted(features.floors, 'floor')}")
    return "; ".join(parts) or "nothing hidden"


def resources_text(rules: DomainRules, resources: dict[str, int]) -> str:
    return (
        rules.amounts({key: resources[key] for key in rules.resources if key in resources}) or "no resources"
    )


def survey_text(rules: DomainRules, survey: Survey) -> str:
    parts = [f"level {survey.level}" if survey.level else "unexplored"]
    if survey.cleared:
        parts.append("cleared")
    if survey.resources is not None:
        parts.append(resources_text(rules, survey.resources))
    if survey.features is not None:
        parts.append(features_text(survey.features))
    if survey.mapped:
        parts.append(f"{counted(survey.mapped, 'floor')} mapped")
    return " · ".join(parts)


def _lost(domain: Domain) -> list[tuple[str, Body]]:
    everyone: list[tuple[str, Body]] = [(person.name, person) for person in domain.people]
    everyone += [(f"a soldier of {unit.name}", body) for unit in domain.units for body in unit.soldiers]
    return [(name, body) for name, body in everyone if body.status == "lost"]


@asks("near_hex", "hex", "Which hex?")
def ask_near_hex(plan: Plan) -> Iterator[Option]:
    sight = plan.sight

    def known(name: str) -> int:
        survey = plan.own.survey(name)
        return (survey.resources is not None) + (survey.features is not None)

    wanted = plan.picks.get("hex")
    # A search party will go farther than anyone else.
    lost_in = [body.lost_in for _, body in _lost(plan.own) if sight.on_map(body.lost_in)]
    for name in dict.fromkeys([*lost_in, *sorted(sight.reach, key=known)]):
        if wanted not in (None, name):
            continue
        about = f"{sight.describe_land(name)} · {survey_text(plan.rules, plan.own.survey(name))}"
        yield Option(name, name, detail=f"Someone is lost there · {about}" if name in lost_in else about)


@asks("sought", "sought", "If they learn only one thing…", wording="for {}")
def ask_sought(plan: Plan) -> Iterator[Option]:
    yield Option("r", "Resources", detail="What can be collected there")
    yield Option("f", "Hidden features", detail="Dungeons, lairs and the like")


@asks("dungeon", "dungeon", "Which dungeon?", "you know of no dungeon nearby, and exploring hexes finds them")
def ask_dungeon(plan: Plan) -> Iterator[Option]:
    for name in plan.sight.reach:
        survey = plan.own.survey(name)
        if survey.features and survey.features.dungeon:
            mapped = f"{survey.mapped} of {counted(survey.features.floors, 'floor')} mapped"
            yield Option(name, name, detail=f"Level {survey.features.dungeon} · {mapped}")


@asks("aim", "aim", "What are they after?", wording="for {}")
def ask_aim(plan: Plan) -> Iterator[Option]:
    yield Option("tt", "Treasure")
    yield Option("mm", "A map", detail="Each floor gives +2 to later delves")
    yield Option("tm", "Treasure, then a map")


def _place(attempt: Attempt) -> str:
    """What the place is called when someone is lost in it."""
    picks = attempt.plan.picks
    return f"the dungeon at {picks['dungeon']}" if "dungeon" in picks else attempt.scene


def _survivors(attempt: Attempt) -> list[Person]:
    return [person for person in attempt.plan.team if person.status == "free"]


def _find_the_lost(attempt: Attempt) -> None:
    place = _place(attempt)
    found = [
        (name, body)
        for name, body in _lost(attempt.domain)
        if body.lost_in == place and body.hurt_in < attempt.month.number
    ]
    for _, body in found:
        body.status, body.lost_in = "free", ""
    if found:
        attempt.say(f"They bring back {listing((name for name, _ in found), most=8)}, who had been lost.")


def _forgery(attempt: Attempt, where: str, sought: str) -> Survey:
    """False findings: what another seed would hide in this hex, drawn again if that is the truth."""
    land, seed = attempt.month.world.hexes[where], attempt.choose("forgery", range(10**9))
    level = max(land.level + attempt.choose("level", (-1, 0, 1)), 1)
    for tries in range(MAX_FORGERIES):
        dungeon = attempt.choose("dungeon", range(12)) == 0
        resources, features = hidden_part(attempt.rules, seed + tries, where, land, level, dungeon)
        if (resources != land.resources) if sought == "r" else (features != land.features):
            break
    return Survey(level=level, resources=resources, features=features)


@procedure("survey")
def survey(attempt: Attempt, task: Task, learned: str) -> None:
    where, sought = attempt.plan.picks["hex"], attempt.plan.picks["sought"]
    land = attempt.month.world.hexes[where]
    report = Survey(level=land.level, resources=dict(land.resources), features=replace(land.features))
    if learned == "false":
        report, learned = _forgery(attempt, where, sought), attempt.choose("extent", ("one", "both"))

    def come_home() -> None:
        if not _survivors(attempt):
            attempt.say("Nobody comes back to tell what is there.")
            return
        if learned == "nothing":
            attempt.say("They find nothing of note.")
            return
        known = attempt.domain.surveys.setdefault(where, Survey())
        known.level = report.level
        attempt.say(str(report.level), f"{where}, level")
        if learned == "both" or sought == "r":
            known.resources = report.resources
            attempt.say(resources_text(attempt.rules, report.resources or {}), "Yields each month")
        if learned == "both" or sought == "f":
            known.features = report.features
            attempt.say(features_text(report.features or Features()), "Found there")
        _find_the_lost(attempt)

    attempt.month.afterwards.append(come_home)


@procedure("get_the_jump")
def get_the_jump(attempt: Attempt, task: Task, bonus: int) -> None:
    until, where = attempt.month.number + 1, attempt.plan.picks["hex"]
    attempt.domain.edges.append(Edge(why="scouted", amount=bonus, until=until, to="clearing", hex=where))


def _party(attempt: Attempt) -> list[Victim]:
    if unit := attempt.domain.unit(attempt.order.lead):
        attempt.party = [soldier for soldier in soldiers_of(attempt.rules, unit) if soldier.body.able]
    else:
        attempt.party = [Victim(p.name, p, full_hits(attempt.rules, p)) for p in attempt.plan.team]
    return attempt.party


@procedure("each_suffers", anywhere=True, rolls_for_each=True)
def each_suffers(attempt: Attempt, task: Task, table: str) -> list[Task]:
    return [Task(RollOn(table=table, label=each.name), target=n) for n, each in enumerate(_party(attempt))]


@procedure("suffer", anywhere=True)
def suffer(attempt: Attempt, task: Task, fate: Fate) -> None:
    """Harm the task's target, or with no target the first of the party."""
    for victim in (attempt.party or _party(attempt))[task.target or 0 :][:1]:
        harm(
            victim.body,
            victim.full_hits,
            fate,
            attempt.month.number,
            attempt.opposition.level,
            _place(attempt),
        )


@procedure("wipe_out")
def wipe_out(attempt: Attempt, task: Task) -> None:
    for victim in _party(attempt):
        harm(victim.body, victim.full_hits, "dead", attempt.month.number, where=_place(attempt))


def _last_words(attempt: Attempt) -> None:
    if not _survivors(attempt):
        attempt.say("None of them returns, but what they found reaches the Town in a dying hand.")


@procedure("plunder")
def plunder(attempt: Attempt, task: Task, results: int) -> None:
    where = attempt.plan.picks["dungeon"]
    features = attempt.month.world.hexes[where].features

    def come_home() -> None:
        known, looted = attempt.domain.surveys[where], False
        for aim in attempt.plan.picks["aim"][:results]:
            if aim == "m" and known.mapped < features.floors:
                known.mapped += bool(_survivors(attempt))
                attempt.say(
                    f"Floor {known.mapped} is mapped." if _survivors(attempt) else "A map is lost with them."
                )
            else:
                attempt.month.deliver(
                    attempt.domain, "gp", roll_parcel(attempt, features.dungeon), "treasure"
                )
                looted = True
        if _survivors(attempt):
            _find_the_lost(attempt)
        elif looted:
            _last_words(attempt)

    attempt.month.afterwards.append(come_home)


@procedure("cursed_find")
def cursed_find(attempt: Attempt, task: Task, trouble: int) -> None:
    def come_home() -> None:
        kind = attempt.choose("item", list(attempt.rules.items))
        curse = attempt.choose("curse", attempt.rules.curses)
        item = make_item(
            attempt, attempt.domain, attempt.purpose, kind, attempt.opposition.level, curse=curse
        )
        bearer = next(iter(_survivors(attempt)), None)
        (bearer or attempt.domain).items.append(item)
        attempt.domain.trouble_due += trouble
        attempt.say(
            describe_item(attempt.rules, item), f"{bearer.name} now bears" if bearer else "Now in the vault"
        )
        _last_words(attempt)

    attempt.month.afterwards.append(come_home)


def curses_take_hold(month: Month) -> None:
    """At the end of the first stage, so that last month's find bears on this month's espionage."""
    for domain in month.domains:
        month.change(domain, "trouble", domain.trouble_due, "a cursed find")
        domain.trouble_due = 0
