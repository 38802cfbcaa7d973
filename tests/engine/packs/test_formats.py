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
    written = [write_section((), ("numbers",)), *map(write_supplied, supplied().values())]
    for text in (from_csv, *(each.decode() for each in written)):
        assert tomllib.loads(text)["pack"]["format"] == VERSION


def test_keepers_own_packs_need_no_upgrade():
    for text in supplied().values():
        assert parse(text) | {"pack": {}} == parse(write_supplied(text).decode()) | {"pack": {}}
