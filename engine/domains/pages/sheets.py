"""A domain's sheets, as sections that any view can show. All but the last are made from a `Sight`."""

from collections.abc import Callable, Iterator

from engine.core.names import counted, listing, number, signed
from engine.core.pages import group, notes
from engine.core.report import Heading, Line, Note, Section
from engine.domains import people
from engine.domains.map.hexes import distance
from engine.domains.orders.building import free_hands, purpose_of
from engine.domains.orders.crafting import describe_item
from engine.domains.orders.diplomacy import terms_text
from engine.domains.orders.training import talent_name
from engine.domains.planning.forecast import forecast_sheet, upkeep
from engine.domains.planning.sight import PublicSight, Sight
from engine.domains.rules import Position
from engine.domains.state import Edge, Person, Secrets, Unit
from engine.domains.war.muster import troop_of


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def treasury(sight: Sight) -> str:
    own = sight.own
    credits = " (the Credits)" if own.shared else ""
    parts = [
        f"{number(own.gp)}\u00a0gp{credits}",
        f"Population\u00a0{own.population}",
        f"Trouble\u00a0{own.trouble}",
    ]
    if own.besieged_by:
        parts.append(f"⚠️\u00a0Besieged by {listing(map(sight.domain_name, own.besieged_by))}")
    return _joined(*parts)


def stores(sight: Sight) -> str:
    return sight.rules.amounts({key: sight.own.amount(key) for key in sight.rules.resources}) or "empty"


def edge_text(sight: Sight, edge: Edge) -> str:
    asset = sight.own.asset(edge.asset)
    whose = asset.name if asset else "someone now gone"
    to = {
        "espionage": (f"{whose}'s" if edge.asset else "your") + " espionage",
        "intruders": f"espionage against {whose}",
        "clearing": f"clearing {edge.hex}",
    }[edge.to]
    against = f" against {sight.domain_name(edge.rival)}" if edge.rival else ""
    until = f"through month {edge.until}" if edge.until else "until a Counter-Intel succeeds"
    return f"{signed(edge.amount)} to {to}{against}, {until} ({edge.why})"


def unit_text(sight: Sight, unit: Unit) -> str:
    full = people.hits_at(sight.rules, unit.level)
    states = [people.condition(soldier, full).replace(", ", " and ") for soldier in unit.soldiers]
    ailing = (f"{states.count(state)} {state}" for state in dict.fromkeys(states) if state)
    fit = sum(soldier.able for soldier in unit.soldiers)
    troop, journey = troop_of(sight.rules, sight.own, unit), unit.journey
    bound = f", bound for {journey.route[-1]}" if journey and journey.route else ""
    load = f" with {sight.rules.amounts({journey.cargo: journey.lots})}" if journey and journey.lots else ""
    return _joined(
        f"level {unit.level}",
        f"{fit} of {len(unit.soldiers)} fit",
        *ailing,
        f"at {unit.hex}{bound}{load}",
        f"{troop.hits}\u00a0hits, {sum(each.damage for each in troop.fighters)}\u00a0damage",
        f"AC\u00a0{troop.ac}, speed\u00a0{troop.speed}",
        listing(sight.rules.war.gear[key].name for key in unit.gear),
    )


def overview(sight: Sight) -> Section:
    own, rules = sight.own, sight.rules
    wages, food = upkeep(sight)
    rations = f" and {number(food)} Food" if food else ""
    tax = 0 if own.shared else own.population * rules.numbers.head_tax
    empty = listing(resource.name for key, resource in rules.resources.items() if not own.amount(key))
    lines: list[Line] = [
        Note(treasury(sight)),
        Note(f"{tax} gp of head tax in; {wages} gp of wages{rations} out", "Each month"),
        Note(stores(sight), "Stores"),
        *([Note(empty, "None of")] if empty and own.stocks else []),
        Heading(f"Sites, with {max(free_hands(rules, own), 0)} labourers to spare"),
        *(
            Note(
                _joined(
                    "⚠️ Damaged" if s.damaged else "",
                    f"{s.hits} hits" if s.hits else "",
                    purpose_of(rules, rules.sites[s.kind]),
                ),
                s.name,
            )
            for s in own.sites
        ),
        *group(
            "Long work",
            (Note(f"{counted(p.months_left, 'month')} to go", p.order.text) for p in own.projects),
        ),
        *group("Units", (Note(unit_text(sight, unit), unit.name) for unit in own.units)),
        *group("Strangers in sight", (Note(f"{name}, at {where}") for where, name in sight.strangers)),
        *group("The vault", (Note(describe_item(rules, item)) for item in own.items)),
        *group("For now", (Note(edge_text(sight, edge)) for edge in own.edges)),
    ]
    return Section(own.name, f"Month {sight.month}. Its Town is at {own.seat}.", lines, "neutral")


def _about(sight: Sight, person: Person) -> Iterator[Line]:
    rules, full = sight.rules, people.full_hits(sight.rules, person)
    project = sight.own.project_of(person.id)
    yield Heading(f"{person.name}, level {person.level} {person.title}")
    yield Note(people.skill_list(rules, person) or "No skills")
    yield Note(
        _joined(
            f"{person.hits}/{full}\u00a0hits",
            f"Will\u00a0{people.will(rules, person)}",
            f"AC\u00a0{people.armour_class(rules, person)}",
            people.damage_dice(rules, person),
            f"{person.wage}\u00a0gp a month" if person.wage else "",
        )
    )
    details = {
        "Condition": _joined(people.condition(person, full), "unpaid last month" if person.unpaid else ""),
        "Away": f"planted in {sight.domain_name(person.planted_in)}" if person.planted_in else "",
        "At work": project.order.text if project else "",
        "Talents": ", ".join([*(rules.feats[key].name for key in person.feats), *person.powers]),
        "Researched": ", ".join(talent_name(rules, talent) for talent in person.researched),
        "Training": _joined(
            *(f"{stat} {signed(len(tiers))}" for stat, tiers in person.stats.items()),
            f"{person.experience} of {person.level} months to the next level" if person.experience else "",
        ),
        "Bears": ", ".join(describe_item(rules, item) for item in person.items),
    }
    yield from notes(details)


def household(sight: Sight) -> Section:
    own = sight.own
    cells = (
        Note(
            _joined(
                f"level {each.level}",
                f"served {sight.domain_name(each.master)}" if each.master else "",
                "can never be turned" if each.immune else "",
                "will not act against you" if each.pacified else "",
            ),
            each.name,
        )
        for each in own.prisoners
    )
    lines = [line for person in own.people for line in _about(sight, person)]
    return Section(f"The people of {own.name}", "", [*lines, *group("Prisoners", cells)], "neutral")


def _common_knowledge(public: PublicSight, key: int) -> Iterator[Line]:
    rival = public.neighbour(key)
    assert rival is not None
    yield Heading(f"{rival.name}, at {rival.seat}")
    yield Note(rival.head_name or "nobody", "Ruler")
    yield Note(", ".join(site.name for site in public.landmarks(key)), "Sites")


def gazetteer(public: PublicSight, only: int | None = None) -> Section:
    """What anyone may read, onlookers too."""
    lines = [
        line for key in public.domain_ids if only in (None, key) for line in _common_knowledge(public, key)
    ]
    return Section("The domains", "" if lines else "None has been founded yet.", lines, "neutral")


def rivals(sight: Sight, only: int | None = None) -> Section:
    own = sight.own
    lines: list[Line] = []
    for rival in sight.rivals(None if only is None else str(only)):
        relation = own.relation(rival.id)
        standing = [f"{distance(own.seat, rival.seat)} hexes away"]
        if relation.allied:
            standing.append("allied")
        if relation.dispute:
            standing.append(relation.dispute)
        if relation.trade:
            standing.append(terms_text(sight.rules, relation.trade))
        if relation.snubbed_until >= sight.month:
            standing.append(f"will not hear you until month {relation.snubbed_until + 1}")
        dossiers = [dossier for dossier in own.dossiers.values() if dossier.owner == rival.id]
        details = {
            "Standing": _joined(*standing),
            "Informants": ", ".join(
                f"{each.name} ({each.fee} gp a month)" if each.fee else each.name
                for each in own.informants
                if each.home == rival.id
            ),
            "Heard of": ", ".join(dossier.name for dossier in dossiers if not dossier.facts),
        }
        lines += _common_knowledge(sight, rival.id)
        lines += notes(details)
        lines += [Note(fact, f"{d.name}, {name}") for d in dossiers for name, fact in d.facts.items()]
    return Section(
        f"What {own.name} knows of the others", "" if lines else "There are none yet.", lines, "neutral"
    )


SHEETS: dict[str, tuple[str, Callable[[Sight], Section]]] = {
    "overview": ("Overview", overview),
    "people": ("People", household),
    "rivals": ("Rivals", rivals),
    "forecast": ("Forecast", forecast_sheet),
}


def secrets(position: Position, key: int) -> Section:
    """For the GM: where the truth differs from what the ruler believes."""
    world, rules, sight = position.state.world, position.rules, Sight(position, key)
    own, kept = sight.own, world.secrets.get(key) or Secrets()
    lines: list[Line] = [Note(edge_text(sight, edge)) for edge in kept.edges]
    for person in own.people:
        if sham := kept.shams.get(person.id):
            lines.append(Note(f"a {rules.shams[sham].name}, who {rules.shams[sham].text}", person.name))
        if spared := kept.spares.get(person.id):
            lines.append(Note(f"will not act against {listing(map(sight.domain_name, spared))}", person.name))
    for other in world.domains.values():
        lines += [Note(f"informs {other.name}", each.name) for each in other.informants if each.home == key]
        lines += [Note(f"planted here by {other.name}", p.name) for p in other.people if p.planted_in == key]
    for name, known in own.surveys.items():
        land = world.hexes[name]
        beliefs = {"level": known.level, "resources": known.resources, "features": known.features}
        wrong = [what for what, belief in beliefs.items() if belief not in (None, getattr(land, what))]
        if known.cleared and not land.cleared:
            wrong.append("being cleared")
        if wrong:
            lines.append(Note(f"they are wrong about its {listing(wrong)}", name))
    return Section(
        f"Behind the screen: {own.name}",
        "" if lines else "Nothing is kept from them.",
        lines,
        "neutral",
        "gm",
    )
