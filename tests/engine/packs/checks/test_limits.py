"""Each limit in the guide, at it and just past it."""

import pytest

from benchmarks.large_packs import SCRAP, crowded_start, for_each_pilot, on_every_event, pack_of_tables, times
from engine.packs.checks import checking
from engine.packs.checks.checking import check, check_all
from engine.packs.merging import built_in
from engine.packs.problems import BadPack

VOTE = '{do="vote",title="Well?",choices=[{key="a",label="A"},{key="b",label="B"}]}'
GAIN = '{do="gain",what="gp",by=1}'


@pytest.fixture(autouse=True)
def no_trial(monkeypatch):
    monkeypatch.setattr(checking, "_try_it", lambda rules: None)


def section(key, count, fields, first=0):
    lines = (f'x{n}={{name="X {n}",{fields}}}\n' for n in range(first, first + count))
    return f"[{key}]\n{''.join(lines)}"


def printed(key, counts):
    return sum(bool(counts(entry)) for entry in built_in()[key].values())


def tiers(count):
    needs = ["", *(f"x{n}" for n in range(count - 1))]
    lines = (f'x{n}={{name="X {n}",cost={{}},needs="{lower}"}}\n' for n, lower in enumerate(needs))
    return f"[buildings]\n{''.join(lines)}"


def starting_buildings(count):
    return f"[start]\nbuildings={[f'x{n}' for n in range(count)]}\n{section('buildings', count, 'cost={}')}"


def skilled_ruler(count):
    skills = ",".join(f"x{n}=1" for n in range(count))
    arts = section("domains.skills", count, 'stat="Wisdom",rarity="common",trade="Artist"')
    return f'{arts}[domains.start]\npeople=[{{title="Ruler",level=1,wage=0,skills={{{skills}}}}}]'


def order_of(checks, effects):
    outcomes = "".join(
        f'{grade}={{text="So.",effects=[{effects}]}},' for grade in ("failure", "easy", "moderate")
    )
    order = '[domains.orders.rite]\nname="Rite"\ntext="Pray"\nskills=["insight"]\nchecks=["x0","x1"]\n'
    return order + section("domains.checks", checks, outcomes + 'hard={text="So."}')


def long_order(count):
    return order_of(2, times(GAIN, 100)).replace(
        'text="Pray"', f'text="Pray"\neffects=[{times(GAIN, count - 200)}]'
    )


def priced_items(count):
    return section("items", count - printed("items", lambda item: item.get("cost")), "cost={credits=1}")


def loans(count):
    return section("items", count - printed("items", lambda item: item.get("on_loan")), "on_loan=true")


def menus(count):
    return section("actions", count - printed("actions", lambda a: a.get("menu")), 'text="Do",menu="pilots"')


def ways_to_recruit(count):
    more = count - len(built_in()["domains"]["recruiting"]["methods"])
    return section("domains.recruiting.methods", more, "dc=0")


def put_off(kib):
    story = f'{{do="story",title="Tale",text="{"x" * 500}"}}'
    return on_every_event(f'{{do="later",name="Echo",effects=[{times(story, kib * 1024 // 527 + 1)}]}}')


@pytest.mark.parametrize(
    "make, most",
    [
        (lambda n: section("buildings", n, "cost={}"), 500),
        (lambda n: section("domains.feats", n, 'trait="will",bonus=1'), 500),
        (priced_items, 500),
        (loans, 20),
        (menus, 50),
        (lambda n: section("actions", n - 3, 'text="Do",menu="for_sale"'), 10),
        (starting_buildings, 100),
        (tiers, 20),
        (lambda n: f"[pilot_stats.threads]\nmax={n}", 100),
        (lambda n: on_every_event(f"{for_each_pilot(times(SCRAP, 19))},{times(SCRAP, n - 3801)}"), 4000),
        (lambda n: on_every_event(f"{for_each_pilot(VOTE)},{times(VOTE, n - 200)}"), 300),
        (put_off, 32),
        (lambda n: crowded_start(people=n), 100),
        (lambda n: crowded_start(people=1, sites=n), 100),
        (lambda n: crowded_start(people=1, units=n), 50),
        (skilled_ruler, 20),
        (long_order, 200),
        (ways_to_recruit, 8),
        (lambda n: f"[domains.war]\ndays_per_month={n}", 100),
    ],
)
def test_a_limit_binds_a_new_pack_and_no_stored_one(make, most):
    check(make(most))
    with pytest.raises(BadPack, match=f"{most:,}"):
        check(make(most + 1))
    check_all((make(most + 1),))


@pytest.mark.parametrize("key, each", [("buildings", 250), ("items", 1000)])
def test_packs_count_together(key, each):
    first, second = (section(key, each, "cost={}", first) for first in (0, each))
    check(second, (first,))
    with pytest.raises(BadPack, match=f"{2 * each + 1:,} entries besides the built-in ones"):
        check(section(key, 1, "cost={}", 2 * each), (first, second))


def test_the_rules_have_a_limit_as_a_whole(monkeypatch):
    monkeypatch.setattr("engine.packs.checks.limits.MOST_ROWS_AND_EFFECTS", 2000)
    first, second = (pack_of_tables(number, size=32 * 1024) for number in (0, 1))
    check(first)
    with pytest.raises(BadPack, match="over 2,000 rows and effects"):
        check(second, (first,))
    check("[numbers]\ndebt_limit=1", (first, second))


@pytest.mark.parametrize(
    "pack, cause",
    [
        ("[actions.rest]\nonce_a_phase=true", "Rest must stay open"),
        ('[domains.start]\nsites=["farm"]', "must be town"),
        (
            "".join(f'[[fates]]\nkey="{fate["key"]}"\ncost={{credits=9}}\n' for fate in built_in()["fates"]),
            "must have no cost",
        ),
    ],
)
def test_a_pack_leaves_a_way_on(pack, cause):
    with pytest.raises(BadPack, match=cause):
        check(pack)
