"""Magic items, and crafting them."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.core.effects import Task, procedure
from engine.core.names import counted, signed
from engine.core.questions import Option
from engine.domains.month.attempt import Attempt
from engine.domains.month.checks import roll_check
from engine.domains.month.ledger import Month
from engine.domains.people import TRAITS, new_id
from engine.domains.planning.difficulty import Opposition
from engine.domains.planning.plan import COSTS, Plan, asks, in_kind, never
from engine.domains.rules import DomainRules, Turn
from engine.domains.state import Amounts, Domain, Item, Project, Site

BASE_ITEM = 0.5
"""How much of a resource the plain item takes."""


def trait_name(rules: DomainRules, trait: str) -> str:
    return TRAITS.get(trait) or rules.skills[trait].name


def describe_item(rules: DomainRules, item: Item) -> str:
    parts = [f"level {item.level}", f"{signed(item.bonus)} {trait_name(rules, item.trait)}"]
    extras = {"powers": item.powers, "purpose": item.purpose, "cursed": item.curse}
    parts += [f"{label}: {text}" for label, text in extras.items() if text]
    return f"{item.name} ({'; '.join(parts)})"


def make_item(turn: Turn, domain: Domain, purpose: str, kind: str, level: int, curse: str = "") -> Item:
    rules, item_type = turn.rules, turn.rules.items[kind]
    bonus = 1 + (level - 1) // rules.numbers.levels_per_item_bonus
    return Item(
        id=new_id(turn, domain, purpose),
        name=f"{'Cursed' if curse else 'Enchanted'} {item_type.name}",
        level=level,
        trait=item_type.trait,
        bonus=-bonus if curse else bonus,
        powers=rules.crafting[level - 1].powers if level <= len(rules.crafting) else "",
        curse=curse,
    )


def places_for(rules: DomainRules, domain: Domain, skill: str) -> list[Site]:
    return [site for site in domain.sites if site.kind == rules.skills[skill].place]


@asks("art", "art", "By which art?", wording="by {}")
def ask_art(plan: Plan) -> Iterator[Option]:
    for key in plan.kind.skills:
        if key in plan.person.skills:
            skill = plan.rules.skills[key]
            housed = places_for(plan.rules, plan.own, key)
            yield never(key, skill.name, "" if housed else f"needs a {plan.rules.sites[skill.place].name}")


@asks("item_kind", "item", "Enchant what?")
def ask_item_kind(plan: Plan) -> Iterator[Option]:
    for key, item in plan.rules.items.items():
        base = plan.rules.amounts({item.base: BASE_ITEM})
        yield Option(key, item.name, detail=f"Adds to {trait_name(plan.rules, item.trait)} · takes {base}")


@asks("item_level", "level", "To what level?")
def ask_item_level(plan: Plan) -> Iterator[Option]:
    for level, row in enumerate(plan.rules.crafting[: plan.person.level], 1):
        yield Option(str(level), f"Level {level}, {row.months} months", detail=row.powers)


@COSTS.register("enchanting")
def cost_of_enchanting(plan: Plan) -> Amounts:
    components = plan.rules.crafting[plan.number("level") - 1].components
    return in_kind(plan.rules, "components", components) | {
        plan.rules.items[plan.picks["item"]].base: BASE_ITEM
    }


@procedure("begin_crafting")
def begin_crafting(attempt: Attempt, task: Task) -> None:
    months = attempt.rules.crafting[attempt.plan.number("level") - 1].months
    order = replace(attempt.order, helpers=tuple(attempt.plan.helpers))
    attempt.domain.projects.append(Project(order=order, months_left=months))
    attempt.say("The work begins.")


@procedure("enchant")
def enchant(attempt: Attempt, task: Task, quality: str) -> None:
    rules, plan, words = attempt.rules, attempt.plan, attempt.order.words
    curse = "it hates its maker" if quality == "cursed" else ""
    item = make_item(
        attempt, attempt.domain, attempt.purpose, plan.picks["item"], plan.number("level"), curse
    )
    item.name = words["name"]
    item.purpose = attempt.choose("desire", rules.desires) if curse else words.get("purpose", "")
    if quality == "extra":
        item.bonus += 1
        item.powers = f"{item.powers}, and one more" if item.powers else "one"
    (plan.person if curse else attempt.domain).items.append(item)
    attempt.say(describe_item(rules, item), f"{plan.person.name} now bears" if curse else "Now in the vault")


def _work_on(month: Month, domain: Domain, project: Project) -> None:
    order, maker = project.order, domain.person(project.order.lead)
    name = order.words["name"]
    if maker is None or maker.status == "dead":
        domain.projects.remove(project)
        month.tell(domain, f"{name} will never be finished, now that its maker is gone.")
    elif not maker.able or not any(site.pace for site in places_for(month.rules, domain, order.picks["art"])):
        month.tell(
            domain,
            f"No work was done on {name}: {'it had no place' if maker.able else 'its maker could not'}.",
        )
    elif project.months_left > 1:
        project.months_left -= 1
        month.tell(domain, f"{name} has {counted(project.months_left, 'month')} to go.")
    else:
        domain.projects.remove(project)
        attempt = Attempt(month, domain, order)
        attempt.plan.helpers = [p.id for p in attempt.plan.team if p.able and p is not maker]
        attempt.opposition = Opposition(attempt.plan.number("level"))
        roll_check(attempt, attempt.plan.kind.reactions[0])
        attempt.take_effect()


def craft_on(month: Month) -> None:
    for domain in month.domains:
        for project in [each for each in domain.projects if "item" in each.order.picks]:
            _work_on(month, domain, project)
