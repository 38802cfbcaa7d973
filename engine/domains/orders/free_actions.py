"""What a ruler can do at once, between months, without using an order."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from engine.core.names import counted
from engine.core.questions import Option, choose
from engine.domains.month.reports import changed
from engine.domains.orders.crafting import describe_item
from engine.domains.orders.training import kind_of, take_up, talent_name, talents
from engine.domains.people import full_hits
from engine.domains.planning.ordering import RulerCommand, audience_of, require_open
from engine.domains.planning.sight import Sight
from engine.domains.roster import remove_person, set_free
from engine.domains.rules import Turn
from engine.domains.state import Item, Person, Prisoner
from engine.domains.war.marching import turn_back

VAULT = "vault"


class Affair(NamedTuple):
    name: str
    first: Callable[[Sight], Iterator[Option]]
    carry_out: Callable[[Turn, Sight, str, str], str]
    """Returns what happened."""
    second: Callable[[Sight, str], Iterator[Option]] | None = None


def _at_home(sight: Sight) -> list[Person]:
    return [person for person in sight.own.people if person.status == "free"]


def _holdings(sight: Sight) -> dict[str, tuple[Item, Person | None]]:
    held = {str(item.id): (item, person) for person in _at_home(sight) for item in person.items}
    return {**{str(item.id): (item, None) for item in sight.own.items}, **held}


def _items(sight: Sight) -> Iterator[Option]:
    for key, (item, holder) in _holdings(sight).items():
        label = f"{item.name}, with {holder.name}" if holder else f"{item.name}, in the vault"
        clings = "it is cursed, and will not be put down" if item.curse and holder else ""
        yield Option(key, label, detail=describe_item(sight.rules, item), blocked=clings)


def _takers(sight: Sight, key: str) -> Iterator[Option]:
    item, holder = _holdings(sight).get(key, (None, None))
    warning = "It is cursed, and whoever takes it can never put it down." if item and item.curse else ""
    yield from (Option(str(p.id), p.name, warning=warning) for p in _at_home(sight) if p is not holder)
    if holder:
        yield Option(VAULT, "The vault")


def _hand(turn: Turn, sight: Sight, key: str, to: str) -> str:
    item, holder = _holdings(sight)[key]
    taker = None if to == VAULT else sight.own.person(int(to))
    (holder or sight.own).items.remove(item)
    (taker or sight.own).items.append(item)
    if holder:
        holder.hits = min(holder.hits, full_hits(sight.rules, holder))
    return f"{item.name} goes to {taker.name if taker else 'the vault'}"


def _swappable(sight: Sight) -> Iterator[Option]:
    for person in _at_home(sight):
        for talent in person.researched:
            if (
                kind_of(talent) != "power"
                and talents(person, kind_of(talent))
                and talent not in talents(person)
            ):
                yield Option(f"{person.id}/{talent}", f"{person.name}: {talent_name(sight.rules, talent)}")


def _swapper(sight: Sight, key: str) -> tuple[Person, str]:
    who, _, talent = key.partition("/")
    return next(person for person in sight.own.people if str(person.id) == who), talent


def _replaceable(sight: Sight, key: str) -> Iterator[Option]:
    person, talent = _swapper(sight, key)
    return (
        Option(old, f"In place of {talent_name(sight.rules, old)}")
        for old in talents(person, kind_of(talent))
    )


def _swap(turn: Turn, sight: Sight, key: str, old: str) -> str:
    return take_up(sight.rules, *_swapper(sight, key), old).rstrip(".")


def _quits(sight: Sight, prisoner: Prisoner) -> bool:
    """One who is only half turned will not serve their captor, even if they did before."""
    return prisoner.pacified and prisoner.home == sight.own.id


def _prisoners(sight: Sight) -> Iterator[Option]:
    for each in sight.own.prisoners:
        home = "your service" if each.home == sight.own.id else sight.domain_name(each.home)
        fate = "leaves for good" if _quits(sight, each) else f"goes back to {home}"
        yield Option(str(each.id), each.name, warning=f"{each.name} {fate}.")


def _release(turn: Turn, sight: Sight, key: str, _: str) -> str:
    prisoner = next(each for each in sight.own.prisoners if str(each.id) == key)
    home = set_free(turn.state.world, sight.own, prisoner)
    if _quits(sight, prisoner) and (person := home.person(prisoner.id)):
        remove_person(turn.state.world, home, person)
        return f"{prisoner.name} is released, and leaves for good"
    if home is not sight.own:
        turn.section(f"{sight.own.name} sets {prisoner.name} free", audience=audience_of(home))
    return f"{prisoner.name} is released"


def _dismissable(sight: Sight) -> Iterator[Option]:
    own = sight.own
    for person in own.people:
        if person.id != own.head and (person.status != "captive" or own.prisoner(person.id)):
            warning = f"{person.name} leaves for good."
            yield Option(str(person.id), person.name, detail=f"{person.wage} gp a month", warning=warning)
    for each in own.informants:
        warning = f"{each.name} stops reporting to you."
        yield Option(
            f"i{each.id}", f"{each.name}, informant", detail=f"{each.fee} gp a month", warning=warning
        )


def _dismiss(turn: Turn, sight: Sight, key: str, _: str) -> str:
    own = sight.own
    if informant := next((each for each in own.informants if f"i{each.id}" == key), None):
        own.informants.remove(informant)
        return f"{informant.name} is let go"
    person = next(each for each in own.people if str(each.id) == key)
    remove_person(turn.state.world, own, person)
    return f"{person.name} is dismissed"


def _projects(sight: Sight) -> Iterator[Option]:
    for each in sight.own.projects:
        warning = f"Nothing that was spent on “{each.order.text}” comes back."
        yield Option(
            each.order.key,
            each.order.text,
            detail=f"{counted(each.months_left, 'month')} to go",
            warning=warning,
        )


def _abandon(turn: Turn, sight: Sight, key: str, _: str) -> str:
    project = next(each for each in sight.own.projects if each.order.key == key)
    sight.own.projects.remove(project)
    return f"Abandoned: {project.order.text}"


def _travellers(sight: Sight) -> Iterator[Option]:
    for unit in sight.own.units:
        if unit.journey and unit.journey.to != sight.own.id:
            yield Option(
                str(unit.id), unit.name, detail=f"At {unit.hex}. It turns for home with what it carries"
            )


def _recall(turn: Turn, sight: Sight, key: str, _: str) -> str:
    unit = next(each for each in sight.own.units if str(each.id) == key)
    turn_back(sight, sight.own, unit)
    return f"{unit.name} turns for home"


def _units_at_home(sight: Sight) -> Iterator[Option]:
    for unit in sight.own.units:
        away = unit.fit and (unit.hex != sight.own.seat or unit.journey)
        yield Option(
            str(unit.id),
            unit.name,
            blocked="it must come home first" if away else "",
            warning=f"{unit.name} goes back to work, and its gear is lost.",
        )


def _disband(turn: Turn, sight: Sight, key: str, _: str) -> str:
    unit = next(each for each in sight.own.units if str(each.id) == key)
    sight.own.units.remove(unit)
    turn.add(changed(sight.rules, sight.own, "population", len(unit.present), "disbanded"))
    return f"{unit.name} is disbanded"


AFFAIRS = {
    "item": Affair("Hand over an item", _items, _hand, _takers),
    "swap": Affair("Swap in a researched skill or feat", _swappable, _swap, _replaceable),
    "release": Affair("Release a prisoner", _prisoners, _release),
    "dismiss": Affair("Dismiss someone", _dismissable, _dismiss),
    "recall": Affair("Recall a march or a convoy", _travellers, _recall),
    "disband": Affair("Disband a unit", _units_at_home, _disband),
    "abandon": Affair("Abandon long work", _projects, _abandon),
}


class Manage(RulerCommand):
    do: Literal["manage"] = "manage"
    affair: str
    first: str
    second: str = ""

    def rule(self, turn: Turn, sight: Sight) -> None:
        affair = AFFAIRS[self.affair]
        choose(turn, affair.first(sight), self.first, final=True)
        for order in (order for order in sight.sheet.orders if self.first in map(str, order.people)):
            require_open(turn, sight, order)
        if affair.second:
            choose(turn, affair.second(sight, self.first), self.second, final=True)
        turn.section("", audience=audience_of(sight.own))
        own_section = turn.report.sections[-1]
        own_section.title = affair.carry_out(turn, sight, self.first, self.second)
