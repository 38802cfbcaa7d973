"""A pack says which format it is in, and goes through the chain of upgrades."""

import tomllib

import pytest

from engine.packs.checks.checking import check
from engine.packs.document import parse
from engine.packs.files import read_file, write_section, write_supplied
from engine.packs.library import supplied
from engine.packs.problems import BadPack
from engine.upgrades import chain
from engine.upgrades.chain import VERSION
from engine.upgrades.steps import Rewrite, Upgrade


def pack(stated, debt=300):
    return f"[pack]\n{stated}\n[numbers]\ndebt_limit = {debt}\n"


@pytest.mark.parametrize("stated", ["", "format = 1", f"format = {VERSION}", 'Format = "1"'])
def test_every_format_up_to_this_one_is_read(stated):
    assert check(pack(stated)).numbers.debt_limit == 300


def test_a_newer_format_is_refused_as_such_whatever_else_it_holds():
    with pytest.raises(BadPack, match=f"format {VERSION + 1}, which is for a newer Keeper") as refused:
        check(pack(f"format = {VERSION + 1}", debt=10**9) + "[weather]\nrain = true\n")
    assert len(refused.value.problems) == 1


@pytest.mark.parametrize("stated", ["0", "-1", "1.5", "true", '"new"', "[1]"])
def test_a_format_is_a_whole_number(stated):
    with pytest.raises(BadPack, match=r"pack\.format.*whole number"):
        check(pack(f"format = {stated}"))


def test_only_an_older_pack_is_upgraded(monkeypatch):
    def in_tenths(numbers):
        numbers["debt_limit"] *= 10

    monkeypatch.setitem(chain.UPGRADES, VERSION, Upgrade(Rewrite("Numbers", in_tenths)))
    monkeypatch.setattr(chain, "changes", chain.changes.__wrapped__)
    assert check(pack("# In whole Credits", debt=31)).numbers.debt_limit == 310
    assert check(pack(f"format = {VERSION}", debt=31)).numbers.debt_limit == 31


def test_what_keeper_writes_states_this_format():
    _, from_csv = read_file(b"Roll (1d2),Name\n1,Rust\n2,Wire\n", "Scavenge.csv")
    for text in (from_csv, write_section((), ("numbers",)).decode()):
        assert tomllib.loads(text)["pack"]["format"] == VERSION


def test_keepers_own_packs_mean_the_same_once_exported():
    for text in supplied().values():
        assert parse(text) | {"pack": {}} == parse(write_supplied(text).decode()) | {"pack": {}}


@pytest.mark.parametrize(
    ("stated", "story", "envoy"),
    [
        ("", 'title = "Faction Envoy: the Guild"', True),
        ("", 'title = "Faction Envoy: the Guild", envoy = false', False),
        ("", 'title = "A pedlar"', False),
        ("format = 2", 'title = "Faction Envoy: the Guild"', False),
        ("format = 2", 'title = "A herald", envoy = true', True),
    ],
)
def test_only_format_1_knows_an_envoy_by_its_title(stated, story, envoy):
    row = f'[[tables.event.replace_rows]]\nrange = "1"\neffects = [{{ do = "story", {story} }}]\n'
    assert check(pack(stated) + row).tables["event"].rows[0].effects[0].envoy is envoy


def test_a_spreadsheet_from_format_1_keeps_its_envoy():
    sheet = b'Roll (1d2),Name,Effects\n1-2,Visit,"[{ do = ""story"", title = ""Faction Envoy"" }]"\n'
    assert check(read_file(sheet, "Event.csv")[1]).tables["event"].rows[0].effects[0].envoy


@pytest.mark.parametrize(
    ("stated", "change", "counts_as"),
    [
        ("", 'family = "Military"', "military"),
        ("", 'family = "Spycraft"', "other"),
        ("", 'name = "Snoop"', "espionage"),
        ("format = 2", 'family = "Spycraft"', "espionage"),
    ],
)
def test_only_in_format_1_does_an_orders_heading_change_what_it_counts_as(stated, change, counts_as):
    rules = check(pack(stated) + f"[domains.orders.bribe]\n{change}\n")
    assert rules.domains.orders["bribe"].counts_as == counts_as
