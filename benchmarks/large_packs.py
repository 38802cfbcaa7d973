"""Packs at the limits in docs/packs.md, for the benchmarks and the tests.

`AT_THE_LIMITS` has stacks that Keeper accepts, each in the order in which to add its packs.
"""

from collections.abc import Callable
from itertools import count

from engine.packs.checks.limits import MOST_LOOKED_UP
from engine.packs.commands import MAX_PACKS
from engine.packs.document import MAX_ENTRIES

LARGE = 248 * 1024
SCRAP = '{do="change",stat="scrap",by=1}'


def _titled(name: str, *parts: str) -> str:
    return f'[pack]\nname = "{name}"\n{"".join(parts)}'


def _filled(name: str, entry: Callable[[int], str], size: int) -> str:
    """As many entries as fit in `size` bytes."""
    text = _titled(name)
    for number in count():
        more = entry(number)
        if number == MAX_ENTRIES or len(text) + len(more) > size:
            break
        text += more
    return text


def _section(key: str, entries: int, fields: str) -> str:
    """New entries that are alike. `fields` may hold `#` for the entry's number."""
    lines = (f"x{n}={{{fields.replace('#', str(n))}}}\n" for n in range(entries))
    return f"[{key}]\n{''.join(lines)}"


def times(effect: str, number: int) -> str:
    return ",".join(effect for _ in range(number))


def small_domain_pack(number: int) -> str:
    return _titled(f"Tax {number}", f"[domains.numbers]\nbribe = {100 + number}\n")


def pack_of_tables(number: int, size: int = LARGE) -> str:
    """The most effects that a file can hold: about 6,500 at the usual size."""

    def table(n: int) -> str:
        effects = ",".join(f'{{do="change",stat="scrap",by={by}}}' for by in range(1, 6))
        rows = ",".join(f"{{range={face},effects=[{effects}]}}" for face in range(1, 21))
        return f'[tables.t{number}_{n}]\nname="Table {number}.{n}"\ndice="1d20"\nrows=[{rows}]\n'

    return _filled(f"Tables {number}", table, size)


def pack_of_prose(number: int, size: int = LARGE) -> str:
    """Tables whose rows have the longest flavour."""

    def table(n: int) -> str:
        rows = ",".join(
            f'{{range={face},flavour="{"Ash. " * 100}",effects=[{SCRAP}]}}' for face in range(1, 21)
        )
        return f'[tables.p{number}_{n}]\nname="Tale {number}.{n}"\ndice="1d20"\nrows=[{rows}]\n'

    return _filled(f"Tales {number}", table, size)


def pack_of_items(number: int, size: int = LARGE) -> str:
    """The most entries in one list, each with a page of its own in /rules."""

    def item(n: int) -> str:
        use = f'[{{do="change",stat="scrap",by={n}}}]'
        return f'[items.i{number}_{n}]\nname="Item {number}.{n}"\ntext="{"Old. " * 33}"\nuse={use}\n'

    return _filled(f"Items {number}", item, size)


def settlement_menus(added: int = 500) -> str:
    """The lists that a settlement's menus and steps go through."""
    return _titled(
        "Settlement menus",
        _section("buildings", added, 'name="Hall #",cost={credits=1}'),
        _section("items", added - 20, 'name="Blade #",kind="equipment",cost={credits=1}'),
        _section("actions", added, f'name="Chore #",text="Work",effects=[{SCRAP}]'),
        _section("factions", added, 'name="Clan #"'),
        _section("bargains", added, 'name="Pact #",faction="church",price="Much",in_mission="Little"'),
        _section("milestones", added, 'name="Mark #",at_least={graves=1#},unlocks="Nothing"'),
        _section("mission_types", added, 'name="Errand #",titles=["Go"]'),
    )


def domain_menus(added: int = 500) -> str:
    """The lists that a ruler's menus go through."""
    return _titled(
        "Domain menus",
        _section("domains.sites", added, 'name="Shed #",months=1,hits=10,cost={gp=1}'),
        _section("domains.skills", added, 'name="Art #",stat="Wisdom",rarity="common",trade="Artist #"'),
        _section("domains.feats", added, 'name="Knack #",trait="will",bonus=1'),
        _section("domains.orders", added, 'name="Rite #",text="Pray",effects=[{do="gain",what="gp",by=1}]'),
    )


def crowded_start(people: int = 100, sites: int = 1, units: int = 1, soldiers: int = 10) -> str:
    """Every new domain begins with this many of each."""
    clerks = times('{title="Clerk",level=1,skills={insight=1},wage=0}', people)
    farms, guards = times('"farm"', sites - 1), times('"Guard"', units)
    return _titled(
        "Crowds",
        f"[domains.numbers]\nunit_size = {soldiers}\n",
        f'[domains.start]\npeople = [{clerks}]\nsites = ["town",{farms}]\nunits = [{guards}]\n',
    )


def for_each_pilot(effects: str) -> str:
    return f'{{do="each_pilot",effects=[{effects}]}}'


def on_every_event(effects: str) -> str:
    return _titled(
        "Echoes", f'[tables.event]\nrows = [{{range="1-100",name="Echoes",effects=[{effects}]}}]\n'
    )


def echoing_pack(changes: int = 40) -> str:
    """Past the limits: every event comes back for each pilot, and each time does this much to each pilot."""
    echo = f'{{do="later",name="Echo",effects=[{for_each_pilot(times(SCRAP, changes))}]}}'
    return on_every_event(for_each_pilot(echo))


AT_THE_LIMITS: dict[str, Callable[[], list[str]]] = {
    "small packs": lambda: [small_domain_pack(n) for n in range(MAX_PACKS)],
    "the most effects": lambda: [pack_of_tables(n, 236 * 1024) for n in range(5)],
    "the most text": lambda: [pack_of_prose(n) for n in range(MAX_PACKS)],
    "items": lambda: [pack_of_items(n) for n in range(MOST_LOOKED_UP // MAX_ENTRIES)],
    "menus": lambda: [settlement_menus(), domain_menus()],
    "the largest domain": lambda: [crowded_start(people=100, sites=100, units=50)],
    "the largest of 100 domains": lambda: [crowded_start(people=90, sites=10)],
    "the busiest event": lambda: [
        on_every_event(for_each_pilot(times('{do="change",stat="morale",by="1d2"}', 19)))
    ],
}
