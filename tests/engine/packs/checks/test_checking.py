"""Bad packs are refused whole, with each problem's place and cause."""

import pytest

from engine.packs.checks.checking import check
from engine.packs.files import read_file
from engine.packs.preview import changes
from engine.packs.problems import BadPack
from tests.engine.packs.guide import BREWERY, FAIRS


def problems(text):
    with pytest.raises(BadPack) as caught:
        check(read_file(text.encode(), "pack.toml")[1])
    return [str(problem) for problem in caught.value.problems]


def table(key, *effects, dice="1d2"):
    rows = ", ".join(f"{{ range = {n}, effects = [{each}] }}" for n, each in enumerate(effects, 1))
    return f'[tables.{key}]\nname = "{key.title()}"\ndice = "{dice}"\nrows = [{rows}]\n'


def roll(key):
    return f'{{ do = "roll", table = "{key}" }}'


SCRAP = '{ do = "change", stat = "scrap", by = 1 }'


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ("debt_limit", "debt_limt", "numbers.debt_limt", "Did you mean debt_limit?"),
        ("= 300", "= -300", "numbers.debt_limit", "greater than or equal to 0"),
        ("= 300", '= "lots"', "numbers.debt_limit", "but is “lots”"),
        ("= 300", "= 3000000", "numbers.debt_limit", "at most 1,000,000"),
        ("= 300", '= "3000000"', "numbers.debt_limit", "at most 1,000,000"),
        ("= 300", "= nan", "numbers.debt_limit", "at most 1,000,000"),
        ("= 300", "300", "line 6", "not TOML"),
        ('name = "Brewery"', "name = “Brewery”", "line 9", "straight"),
        ('name = "Brewery"\n', "", "buildings.brewery", "needs a “name”"),
        ('"Brewery"', f'"{"B" * 51}"', "buildings.brewery.name", "too long for Discord"),
        ("Something drowned", "Long. " * 90, "flavour", "too long for Discord"),
        ('building = "brewery"', 'building = "brewry"', "actions.brew.building", "Did you mean brewery?"),
        ('item = "cask"', 'item = "casc"', "actions.brew, effect 1, item", "Did you mean cask?"),
        ('"give"', '"giv"', "actions.brew, effect 1", "Did you mean give?"),
        ('"instability"', '"instabilty"', "tables.event, row 26-30", "Did you mean instability?"),
        ("by = 40", 'by = "4d"', "row 26-30, effect 1, choice sell, effect 1, by", "4d"),
        ("by = 40", 'by = "1/(1d2-1)"', "choice sell, effect 1", "zero"),
        ('"population"', '"morale"', "choice sell, effect 2, effect 1", "each_pilot or random_pilot"),
        ('"26-30"', '"26-"', "range", "not a range"),
        ('"26-30"', '"102-110"', "tables.event", "leave a gap"),
        ('default = "pour"', 'default = "poor"', "row 26-30, effect 1", "Did you mean pour?"),
        ('key = "sell"', 'key = "pour"', "row 26-30, effect 1", "its own key"),
        ('do = "give", item = "cask"', 'do = "call", name = "eval"', "actions.brew", "no call named “eval”"),
        ('do = "give", item = "cask"', 'do = "call", name = "break_ground"', "actions.brew", "no call named"),
        ('do = "give", item = "cask"', 'do = "news", text = "Ale"', "actions.brew", "domains rules"),
        ("income =", 'needs = "brewery"\nincome =', "buildings.brewery.needs", "needs itself"),
        ("flies drunk", "owes {debt_limt}", "ruling Drink", "Did you mean debt_limit?"),
        (
            "[numbers]",
            '[refinements.ale]\nname = "Ale"\nenergy = 1\ntaint = 0\ndays = 1\n[numbers]',
            "refinements.ale",
            "cannot add one",
        ),
    ],
)
def test_a_problem_has_its_place_and_cause(old, new, place, cause):
    assert old in BREWERY
    (problem,) = problems(BREWERY.replace(old, new))
    assert place in problem.partition(": ")[0] and cause in problem


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["diplomacy"]', '["diplomancy"]', "Did you mean diplomacy?"),
        ('checks = ["fair"]', 'checks = ["fare"]', "Did you mean fair?"),
        ('"trouble"', '"troubel"', "Did you mean trouble?"),
        (
            'do = "gain", what = "trouble", by = 1',
            'do = "call", name = "down_tools"',
            "an order like Cause Trouble",
        ),
        ('do = "gain", what = "trouble"', 'do = "change", stat = "scrap"', "settlement rules"),
    ],
)
def test_a_domain_order_is_checked_too(old, new, cause):
    assert any(cause in problem for problem in problems(FAIRS.replace(old, new)))


def test_every_problem_is_listed_at_once():
    assert len(problems(BREWERY.replace('item = "cask"', 'item = "x"').replace('"instability"', '"y"'))) == 2


def test_tables_that_roll_on_each_other_for_ever():
    assert (
        "Hen and Egg can roll on each other for ever"
        in problems(table("hen", roll("egg"), roll("egg")) + table("egg", roll("hen"), roll("hen")))[0]
    )
    assert "itself for ever" in problems(table("hen", roll("hen"), roll("hen")))[0]
    assert "itself for ever" in problems(table("hen", SCRAP, f"{roll('hen')}, {roll('hen')}"))[0]


def test_a_table_may_sometimes_say_roll_again():
    assert "hen" in check(table("hen", SCRAP, roll("hen"))).tables


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# " + "x" * 256 * 1024, "the limit is 256 KiB"),
        ("a = " + "[" * 30 + "]" * 30, "more than 20 deep"),
        ("a = " + "[" * 50_000 + "]" * 50_000, "nested too deeply"),
        ("a" + ".a" * 5000 + " = 1", "deep"),
        ("terrains = [" + '"x",' * 1001 + "]", "the limit is 1,000"),
        (table("big", ", ".join([SCRAP] * 501), ""), "the limit is 500 effects"),
        (table("big", SCRAP.replace("1", '"600d1"'), ""), "500 dice"),
        (table("big", "", dice="900d900"), "limit"),
        (
            "".join(table(f"t{n}", ", ".join([roll(f"t{n + 1}")] * 9), "") for n in range(15))
            + table("t15", "", ""),
            "500 effects",
        ),
        (
            "".join(table(f"t{n}", roll(f"t{n + 1}"), "") for n in range(30)) + table("t30", "", ""),
            "more than 20 tables",
        ),
        ('[pack]\nname = "Empty"', "changes nothing"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(text, cause):
    assert cause in problems(text)[0]


def test_the_preview_names_each_change():
    assert sorted(line[2:] for line in changes((), (BREWERY,))) == [
        "Adds action Brew",
        "Adds building Brewery",
        "Adds item Cask of Ale",
        "Adds to rulings: Drink",
        "Changes 1 of the 13 rows of Event: 26-30 The Sour Batch",
        "Numbers › debt limit: 200 → 300",
    ]
    assert changes((), ("[buildings.forge]\ncost = { credits = 5 }",)) == [
        "• Buildings › Forge › cost: 100 credits, 3 scrap → 5 credits"
    ]
