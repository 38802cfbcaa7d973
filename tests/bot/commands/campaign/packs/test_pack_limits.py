"""Packs at and past the limits, as a GM meets them. Those that a campaign already has keep their rules."""

import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.large_packs import (
    SCRAP,
    crowded_start,
    echoing_pack,
    for_each_pilot,
    on_every_event,
    pack_of_items,
    small_domain_pack,
    times,
)
from engine.domains import founding
from engine.packs import document, merging
from engine.packs.checks import checking
from engine.settlement.effects import loot_lists
from engine.settlement.effects.basic import Change
from engine.settlement.pages import reference
from tests.bot.commands.campaign.packs.test_pack_edges import add, moved, offer
from tests.bot.commands.campaign.packs.test_packs import switch
from tests.bot.commands.domains import marches
from tests.bot.commands.domains.marches import confirmed
from tests.bot.server import said, text

DEAD_END = Path(__file__).with_name("echoes-0.1.0.json.gz")
"""Exported by 0.1.0 when it refused /event: `echoing_pack()`, 25 pilots, and 25 echoes that are due."""


@contextmanager
def no_limits():
    """To store a pack as 0.1.0 did."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.packs.checks.limits.past_limits", lambda rules: ())
        yield


def watch(monkeypatch, owner, name):
    """For each call from now on, whether it ran on the event loop."""
    calls, real = [], getattr(owner, name)

    def watched(*args, **options):
        calls.append(threading.current_thread() is threading.main_thread())
        return real(*args, **options)

    monkeypatch.setattr(owner, name, watched)
    return calls


async def skip_to_event(server):
    while await server.stage() != "event":
        await confirmed(server.gm, await server.gm.slash("gm skip"))


async def test_removing_the_first_of_many_packs_is_one_trial_beside_the_loop(server, monkeypatch):
    await marches.begin(server, rulers=0)
    with monkeypatch.context() as patch:
        patch.setattr(checking, "_try_it", lambda rules: None)
        for number in range(19):
            await add(server, small_domain_pack(number))
    trials, merges = watch(monkeypatch, checking, "_try_it"), watch(monkeypatch, merging, "parse")
    assert "removed: Tax 0" in said(await server.gm.slash("pack remove", name="Tax 0"))
    assert trials == [False]
    assert len(merges) <= 2 * 19 and not any(merges)
    campaign = await server.campaign()
    assert len(campaign.state.packs) == 18 and campaign.rules.domains.numbers.bribe == 118


async def test_no_command_reads_a_pack_on_the_loop(server, monkeypatch):
    reads = watch(monkeypatch, document, "_pickled")
    await server.found(players=1, events="hundred")
    await add(server, on_every_event(SCRAP))
    await switch(server, "Debt limit", "250")
    await server.restart()
    assert "Echoes" in said(await server.ada.slash("pack list"))
    assert (await server.ada.slash("pack export", what="Tables (rules)")).response.attachments
    await server.gm.slash("pack remove", name="Echoes")
    await marches.undo(server)
    assert len((await server.campaign()).state.packs) == 3
    assert reads and not any(reads)


async def test_large_packs_are_searched_beside_the_loop(server, monkeypatch):
    await server.found(players=1)
    await add(server, pack_of_items(0, size=130 * 1024))
    pages, loot = watch(monkeypatch, reference, "pages"), watch(monkeypatch, loot_lists, "_look_up")
    assert len(await server.ada.suggest("rules", "topic", "Item 0.41")) == 11
    several = await server.ada.slash("rules", topic="Item 0.41")
    assert "Old." in said(await server.ada.pick("Choose another", "Item 0.412", on=several))
    assert "Item 0.7" in said(await server.gm.slash("gm give", loot="Item 0.7"))
    assert pages == [False, False, False] and loot == [False]


async def test_a_thousand_starting_people_are_refused(server):
    await marches.begin(server, rulers=0)
    refusal = said(await offer(server, crowded_start(people=1000)))
    assert "domains.start.people" in refusal and "1,000 entries, and the limit is 100" in refusal


async def test_a_stored_pack_keeps_its_crowds_in_as_many_domains_as_there_is_room_for(server, monkeypatch):
    await marches.begin(server, rulers=0)
    with no_limits(), monkeypatch.context() as patch:
        patch.setattr(checking, "simulate", lambda *_: ())
        await add(server, crowded_start(people=1000, units=2))
    await server.restart()
    made = watch(monkeypatch, founding, "make_person")
    refusal = said(await server.gm.slash("gm world", rivals=100))
    assert "limit is 20,000, which is 9 domains" in refusal and not made
    await server.gm.slash("gm world", rivals=1)
    assert len(made) == 1000 and not any(made)
    (domain,) = (await marches.world(server)).domains.values()
    assert len({person.name for person in domain.people}) == 1000


async def test_a_stored_pack_past_the_limits_is_imported_and_built_on(server):
    await server.found(players=1)
    with no_limits():
        await add(server, echoing_pack(changes=39))
    far = await moved(server)
    await switch(far, "Debt limit", "250")
    await add(far, "[numbers]\nbase_upkeep = 3")
    await far.gm.slash("pack remove", name="house")
    rules = (await far.campaign()).rules
    assert (rules.numbers.debt_limit, rules.numbers.base_upkeep) == (250, 10)
    assert rules.tables["event"].rows[0].name == "Echoes"


async def test_what_comes_later_counts_towards_the_limit(server):
    await server.found(players=1)
    assert "with 200 pilots, and with what comes later" in said(await offer(server, echoing_pack()))


@pytest.mark.parametrize("remove", [False, True])
async def test_a_campaign_that_was_stuck_on_its_echoes_plays_on(server, remove):
    await server.gm.slash("campaign import", file=(DEAD_END.name, DEAD_END.read_bytes()))
    if remove:
        await server.gm.slash("pack remove", name="Echoes")
    scrap, seen = (await server.sheet()).scrap, len(server.public)
    # Under the printed table, 30 is Quiet Days.
    await server.gm.slash("event", dice="30")
    assert await server.stage() == "actions"
    assert "5 more must wait for the next phase" in text(*server.public[seen:])
    assert (await server.sheet()).scrap == scrap + 20 * 25 * 40
    if remove:
        await skip_to_event(server)
        await server.gm.slash("event", dice="30")
        sheet = await server.sheet()
        assert sheet.scrap == scrap + 25 * 25 * 40 and not sheet.delayed_effects


async def test_a_long_run_of_effects_leaves_the_loop(server, monkeypatch):
    await server.found(players=4)
    await add(server, on_every_event(for_each_pilot(times(SCRAP, 19))))
    await skip_to_event(server)
    monkeypatch.setattr("engine.core.turn.QUICK_TASKS", 50)
    scrap, changes = (await server.sheet()).scrap, watch(monkeypatch, Change, "apply")
    await server.gm.slash("event")
    assert sum(changes) <= 50 and changes.count(False) == 4 * 19
    assert (await server.sheet()).scrap == scrap + 4 * 19
