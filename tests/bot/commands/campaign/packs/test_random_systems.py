"""Seeded random packs of figures, lists, triggers and questions, played with undo, export and removal."""

import os
import random

import pytest
import tomli_w
from msgspec.structs import replace

from bot.campaigns.desk import Request
from bot.campaigns.formats import exporting, importing
from engine.campaign.integrity import first_problem
from engine.packs.commands import AddPack, RemovePack
from engine.packs.library import digest_of
from engine.settlement.forecast import as_the_table_knows_it, live_out
from engine.settlement.pages.reference import pages
from engine.settlement.pages.sheets import memorial_sheet, pilot_sheet, settlement_sheet
from engine.settlement.steps.flow import Lapse, Skip
from tests.bot.service_table import ServiceTable

SEEDS = int(os.environ.get("KEEPER_TEST_SEEDS", 3))
MOMENTS = ("joining", "return", "upkeep", "care", "embark", "death", "crossing", "crossing", "crossing")
FIGURES = {"settlement": ["fame", "stability"], "pilot": ["xp", "morale", "taint"]}
LISTS = {"settlement": "pacts", "pilot": "marks"}
ASKED = {"settlement": ["won", "mission_won"], "pilot": ["kills", "flew_mission"]}


class RandomPack:
    def __init__(self, luck):
        self.luck = luck
        self.entries = {of: [f"{key}{n}" for n in range(luck.randint(1, 4))] for of, key in LISTS.items()}

    def measure(self, of):
        of = self.luck.choice([of, "settlement"])
        return self.luck.choice([*FIGURES[of], LISTS[of], *self.entries[of], *ASKED[of]])

    def condition(self, of):
        key = self.measure(of)
        most = 3 if key in (*FIGURES["pilot"], *FIGURES["settlement"], "kills") else 1
        return {self.luck.choice(["at_least", "below"]): {key: self.luck.randint(1, most)}}

    def choices(self, of, depth):
        paid = {"key": "b", "label": "B", "cost": {"fame": 1}, "effects": self.effects(of, depth)}
        return {
            "title": "{name}?",
            "default": "a",
            "choices": [{"key": "a", "label": "A", "effects": self.effects(of, depth)}, paid],
        }

    def effect(self, of, depth):
        pick = self.luck.choice
        kind = pick(["change", "change", "per", "add", "remove", "roll", *(["if", "ask"] if depth else [])])
        if kind in ("change", "per"):
            per = {"per": self.measure(of)} if kind == "per" else {}
            return {"do": "change", "stat": pick(FIGURES[of]), "by": pick([-2, -1, 1, 2, "1d3"]), **per}
        if kind == "add":
            return {"do": "add", "entry": pick(self.entries[of])}
        if kind == "remove":
            return {"do": "remove", **pick([{"list": LISTS[of]}, {"entry": pick(self.entries[of])}])}
        if kind == "roll":
            return {"do": "roll", "table": LISTS[of]}
        if kind == "if":
            return {"do": "if", **self.condition(of), "effects": self.effects(of, depth - 1)}
        return {"do": "ask" if of == "pilot" else "vote", **self.choices(of, depth - 1)}

    def effects(self, of, depth=1):
        return [self.effect(of, depth) for _ in range(self.luck.randint(1, 2))]

    def trigger(self, name):
        of, when = self.luck.choice(list(LISTS)), self.luck.choice(MOMENTS)
        trigger = {"name": name, "when": when, "of": of, "effects": self.effects(of)}
        if when == "crossing" or self.luck.random() < 0.3:
            trigger |= self.condition(of)
        if when in MOMENTS[1:5] and self.luck.random() < 0.4:
            trigger["every"] = self.luck.randint(1, 3)
        return trigger | {"once": self.luck.random() < 0.2}

    def entry(self, key, of):
        pick = self.luck.choice
        return {
            "name": key,
            "list": LISTS[of],
            "rolls": {pick(["salvage", "event", "death", "recovery", "marks"]): pick([-2, 1, 5])},
            "prices": {pick(["train", "build", "threads", "treat"]): pick([-100, -30, 50])},
            "briefing": {pick(FIGURES["pilot"]): pick([-1, 2])},
        }

    def text(self):
        return tomli_w.dumps(
            {
                "stats": {"fame": {"name": "Fame", "min": -3, "max": 5, "start": self.luck.randint(-1, 2)}},
                "pilot_stats": {"xp": {"name": "XP", "max": 9, "start": self.luck.randint(0, 2)}},
                "lists": {key: {"name": key, "of": of, "limit": 2} for of, key in LISTS.items()},
                "entries": {key: self.entry(key, of) for of in LISTS for key in self.entries[of]},
                "tables": {key: {"name": key, "gives": self.entries[of]} for of, key in LISTS.items()},
                "report_questions": {"kills": {"name": "K", "max": 9}, "won": {"name": "W", "of": "crew"}},
                "triggers": {f"t{n}": self.trigger(f"T{n}") for n in range(8)},
            }
        )


async def add(table, text):
    def edit(draft):
        draft.shelve(digest_of(text), text)
        draft.play(Request(command=AddPack(name="Random", digest=digest_of(text), ask=False)))

    await table.change(1, edit)


def holdings(campaign):
    home = campaign.state.settlement
    return [(sheet.entries, sheet.figures) for sheet in (home, *home.pilots, *home.graves)]


def check_whole(campaign):
    home = campaign.state.settlement
    assert first_problem(campaign, None) == ""
    assert all(len(sheet.entries) <= 2 for sheet in (home, *home.pilots))
    sheets = [pilot_sheet(campaign, pilot) for pilot in home.pilots]
    assert [settlement_sheet(campaign), memorial_sheet(campaign), *sheets, *pages(campaign)]
    imported = importing.read(*exporting.write(campaign, [], 1, 2**23)).state
    # The campaign's shelf also has the packs that only an undo could bring back.
    assert replace(imported, shelf={}) == replace(campaign.state, shelf={})


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_random_systems_play_on(server, seed):
    luck = random.Random(seed)
    table = await ServiceTable(server.env.bot.campaigns, seed).found()
    await add(table, RandomPack(luck).text())
    removed = False
    for move in range(1, 2000):
        before, chance = table.campaign, luck.random()
        if before.state.phase > 4 or before.state.ending:
            break
        if move % 40 == 0 and not removed:
            await table.play(1, RemovePack(name="Random"))
            assert holdings(table.campaign) == holdings(before)
            removed = True
        elif move % 40 in (10, 20) and (removed or chance < 0.5):
            await add(table, RandomPack(luck).text())
            removed = False
        elif chance < 0.15 and before.state.blocker:
            await table.play(1, luck.choice([Skip(), Lapse()]))
        else:
            await table.play_sensibly()
            if chance > 0.9:
                await table.undo()
                assert table.campaign.state.settlement == before.state.settlement
        if move % 20 == 0:
            check_whole(table.campaign)
    else:
        pytest.fail("The campaign never got on")
    check_whole(table.campaign)
    assert live_out(as_the_table_knows_it(table.campaign.state), table.campaign.rules, b"seed").credits
