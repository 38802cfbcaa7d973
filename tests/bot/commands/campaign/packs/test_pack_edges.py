"""Packs that pass the check and are then played, changed or removed in the middle of a campaign."""

import pytest

from engine.campaign.state import Position
from engine.core.saved import decode, encode
from engine.packs.checks.checking import check
from engine.packs.problems import BadPack
from engine.settlement.forecast import as_the_table_knows_it, live_out
from engine.settlement.founding import sample
from engine.settlement.state import SettlementState
from engine.settlement.steps.progress import pacing
from tests.bot.commands.domains import marches
from tests.bot.commands.domains.marches import confirmed, give, resolve
from tests.bot.server import Server, menu, said

FAULT = "Something went wrong"


def refused(pack):
    try:
        check(pack)
    except BadPack:
        return True
    return False


async def offer(server, pack, name="house"):
    asked = await server.gm.slash("pack add", file=(f"{name}.toml", pack.encode()))
    return await confirmed(server.gm, asked)


async def add(server, pack, name="house"):
    result = await offer(server, pack, name)
    if "That did not happen" in said(result) or FAULT in said(result):
        raise RuntimeError(said(result))


async def remove(server, name="house"):
    return await server.gm.slash("pack remove", name=name)


async def moved(server):
    """The campaign as another server has it after an import, if the import works."""
    data, far = await marches.export(server), Server(server.env, server.database_url)
    result = await far.gm.slash("campaign import", file=("a.json", data))
    assert await far.campaign(), said(result)
    return far


def event(effects, on=30):
    return f'[[tables.event.replace_rows]]\nrange = "{on}"\nname = "Ill Wind"\neffects = [{effects}]\n'


def action(rest):
    return f'[actions.rite]\nname = "Rite"\ntext = "An old custom"\n{rest}\n'


def order(rest):
    return f'[domains.orders.feast]\nname = "Feast"\ntext = "Feed the town."\n{rest}\n'


SHRINE = '[buildings.shrine]\nname = "Shrine"\ncost = { credits = 10 }\n'
TOWER = '[domains.sites.tower]\nname = "Watchtower"\nmonths = 3\ncost = { gp = 10 }\n'
CULT = '[factions.cult]\nname = "Ember Cult"\n'
MORALE = '{ do = "change", stat = "morale", by = 1 }'
GAIN = '{ do = "gain", what = "gp", by = 7 }'
CHOICES = '[{ key = "a", label = "Take" }, { key = "b", label = "Leave" }]'
VOTE = f'{{ do = "vote", title = "A gift", default = "b", choices = {CHOICES} }}'


async def test_a_site_under_construction_is_finished_after_its_pack_is_removed(server):
    await marches.begin(server, rulers=1)
    await add(server, TOWER)
    await give(server.ada, "Engineer", "Build", "Watchtower")
    await resolve(server)
    await remove(server)
    assert FAULT not in said(await resolve(server))
    await resolve(server)
    assert any(site.kind == "tower" for site in (await marches.domain(server, "Aldmark")).sites)


async def test_an_order_to_build_a_site_survives_the_removal_of_its_pack(server):
    await marches.begin(server, rulers=1)
    await add(server, TOWER)
    await give(server.ada, "Engineer", "Build", "Watchtower")
    await remove(server)
    assert FAULT not in said(
        await server.ada.pick(marches.LEADS, "Ruler", on=await server.ada.slash("order"))
    )
    assert FAULT not in said(await resolve(server))


async def test_an_item_being_crafted_is_finished_after_its_pack_is_removed(server):
    ring = '[domains.items.ring]\nname = "Ring"\ntrait = "will"\nbase = "stone"\n'
    await marches.begin(server, rulers=1)
    await add(server, ring)
    await server.gm.slash("gm add", list="sites", entry="Workshop", of="Aldmark")
    await server.gm.slash("gm set", stat="Ritual Components", value=9, of="Aldmark")
    await give(server.ada, "Engineer", "Craft", "Ring", name="Band")
    await resolve(server)
    await remove(server)
    for _ in range(3):
        assert FAULT not in said(await resolve(server))


async def test_a_check_that_is_tried_again_on_a_failure_does_not_stop_the_month(server):
    results = "".join(f'{grade}.text = "So."\n' for grade in ("failure", "easy", "moderate", "hard"))
    luck = f'[domains.checks.luck]\nname = "Luck"\nfixed_dc = 40\n{results}failure.then = "luck"'
    pack = order('checks = ["luck"]\nprice = { stone = 2, gp = 480 }') + luck
    if refused(pack):
        return
    await marches.begin(server, rulers=1)
    await add(server, pack)
    await give(server.ada, "Ruler", "Feast")
    assert FAULT not in said(await resolve(server))


async def test_an_order_given_before_its_pack_gained_a_menu_does_not_stop_the_month(server):
    await marches.begin(server, rulers=2)
    await add(server, order(f"effects = [{GAIN}]"))
    await give(server.ada, "Ruler", "Feast")
    await offer(server, order(f'asks = ["rival"]\nintrudes = true\neffects = [{GAIN}]'))
    assert FAULT not in said(await resolve(server))


async def test_an_intruding_order_by_a_site_does_not_stop_the_month(server):
    pack = order(f'by = "market"\nasks = ["rival"]\nintrudes = true\neffects = [{GAIN}]')
    if refused(pack):
        return
    await marches.begin(server, rulers=1)
    await add(server, pack)
    await give(server.ada, "Market", "Feast")
    assert FAULT not in said(await resolve(server))


async def test_a_later_effect_on_a_pilot_who_has_left_does_not_block_the_event(server):
    heal = '{ do = "call", name = "hasten_recovery" }'
    mend = f'{{ do = "later", name = "The fever breaks", effects = [{heal}] }}'
    await server.found(players=1)
    await server.gm.slash("pilot add", name="Thane", player=server.ada.member)
    await add(server, event(f'{{ do = "each_pilot", effects = [{mend}] }}', on=31))
    await server.reach("event")
    await server.gm.slash("event", dice="31")
    await confirmed(server.gm, await server.gm.slash("gm retire", pilot="Thane"))
    await server.reach("vote")
    await server.ada.click("Stay home", await server.ada.slash("phase"))
    await server.reach("event")
    result = await server.gm.slash("event", dice="30")
    assert await server.stage() == "actions", said(result)


async def test_removing_a_pack_leaves_a_campaign_that_can_be_imported(server):
    await server.found(players=1)
    await add(server, '[tables.event]\ndice = "1d110"\n' + event("", on="101-110"), "longer")
    await add(server, event("", on="101"), "one more")
    await remove(server, "longer")
    await moved(server)


async def test_removing_a_pack_leaves_a_campaign_that_takes_other_packs(server):
    await server.found(players=1)
    await add(server, "[pilot_stats.morale]\nmax = 20", "cheer")
    await add(server, "[start.pilot]\nmorale = 15", "eager")
    await remove(server, "cheer")
    assert "did not happen" not in said(await offer(server, SHRINE))


async def test_a_campaign_with_a_kept_pack_can_be_imported(server):
    await server.found(players=1)
    await add(server, SHRINE + "[numbers]\nfewest_offers = 3", "old")
    await server.gm.slash("gm add", list="buildings", entry="Shrine")
    await remove(server, "old")
    await add(server, "[numbers]\nmost_offers = 2")
    await moved(server)


async def test_a_kept_pack_does_not_get_a_later_one_refused(server):
    short = '[tables.event]\ndice = "1d2"\nrows = [{ range = "1-2", name = "Calm" }]\n'
    await server.found(players=1)
    await add(server, SHRINE + short, "old")
    await server.gm.slash("gm add", list="buildings", entry="Shrine")
    await remove(server, "old")
    assert "did not happen" not in said(await offer(server, event("")))


async def test_rules_can_be_searched_after_an_event_is_put_inside_a_band(server):
    await server.found(players=1)
    await add(server, event("", on=30))
    assert FAULT not in said(await server.ada.slash("rules", topic="Quiet"))


async def test_futures_can_be_played_from_a_vote_that_typed_dice_opened(server):
    await server.found(players=1)
    await add(server, event(VOTE))
    await server.reach("event")
    await server.gm.slash("event", dice="30")
    campaign = await server.campaign()
    saved = encode(as_the_table_knows_it(campaign.state))
    assert live_out(decode(saved, SettlementState), campaign.rules, b"future").credits


async def test_pilots_can_still_join_after_the_pack_of_the_settlements_faction_is_removed(server):
    await server.found(players=1)
    await add(server, CULT)
    await server.gm.slash("gm rename", faction="Ember Cult")
    await remove(server)
    assert "joins the roster" in said(await server.ben.slash("pilot add", name="Thane"))


async def test_the_gm_can_add_a_building_beside_one_from_a_removed_pack(server):
    await server.found(players=1)
    await add(server, SHRINE)
    await server.gm.slash("gm add", list="buildings", entry="Shrine")
    await remove(server)
    result = await server.gm.slash("gm add", list="buildings", entry="Farm")
    assert (await server.sheet()).buildings == ["forge", "shrine", "farm"], said(result)


@pytest.mark.parametrize("removed", [True, False])
async def test_the_setup_menu_keeps_a_building_that_it_cannot_show(server, removed):
    huts = "".join(
        f'[buildings.hut_{n}]\nname = "Hut {n}"\ncost = {{}}\n' for n in range(0 if removed else 14)
    )
    await server.found(players=1)
    await add(server, huts + SHRINE)
    await server.gm.slash("gm add", list="buildings", entry="Shrine")
    if removed:
        await remove(server)
    panel = await server.gm.slash("campaign setup")
    ticked = [each["label"] for each in menu(panel.response, "Buildings")["options"] if each.get("default")]
    await server.gm.pick("Buildings", *ticked, "Farm", on=panel)
    assert "shrine" in (await server.sheet()).buildings


async def test_an_item_that_an_open_vote_holds_back_outlasts_its_pack(server):
    pike = '[items.pike]\nname = "Long Pike"\nkind = "equipment"\ncards = 5'
    await server.found(players=1)
    await add(server, event(f'{VOTE}, {{ do = "give", item = "pike" }}') + pike)
    await server.reach("event")
    await server.gm.slash("event", dice="30")
    await remove(server)
    await server.ada.click("Take", await server.ada.slash("phase"))
    assert [(item.name, item.cards) for item in (await server.sheet()).items] == [("Long Pike", 5)]


async def test_a_loan_from_a_removed_pack_can_be_returned(server):
    await server.found(players=0)
    await add(server, '[items.pike]\nname = "Pike"\nkind = "equipment"\ncards = 5\non_loan = true')
    await server.ada.slash("pilot add", name="Elara")
    await remove(server)
    await server.ada.slash("gear", what="Return the loaned Pike")
    assert "pike" not in (await server.pilot("Elara")).loans


async def test_a_building_that_needs_the_market_can_be_built_beside_a_higher_tier(server):
    await server.found(players=1, buildings=["Market (Tier 2)"])
    await add(server, SHRINE + 'needs = "market"')
    await server.reach("actions")
    result = await server.ada.slash("action", what="Build", target="Shrine")
    assert "shrine" in (await server.sheet()).buildings, said(result)


async def test_an_action_that_needs_a_higher_tier_opens_with_it(server):
    await server.found(players=1, buildings=["Market (Tier 2)"])
    await add(server, action(f'building = "market_2"\neffects = [{MORALE}]'))
    await server.reach("actions")
    result = await server.ada.slash("action", what="Rite")
    assert (await server.pilot("Elara")).morale == 3, said(result)


async def test_a_milestone_that_needs_a_higher_tier_is_earned(server):
    await server.found(players=1, buildings=["Market (Tier 2)"])
    await add(server, '[milestones.hub]\nname = "Hub"\nunlocks = "Fame."\nat_least = { market_2 = 1 }')
    await server.reach("actions")
    assert "hub" in (await server.sheet()).milestones


async def test_a_cost_put_on_crafting_is_charged(server):
    pack = "[actions.craft]\ncost = { credits = 7 }"
    if refused(pack):
        return
    await server.found(players=1, credits=500)
    await add(server, pack)
    await server.reach("actions")
    before = (await server.sheet()).credits
    await server.ada.slash("action", what="Craft Equipment", target="Pistol")
    assert before - (await server.sheet()).credits == 40 + 7


async def test_target_effects_put_on_treatment_happen(server):
    pack = f"[actions.treat]\ntarget_effects = [{MORALE}]"
    if refused(pack):
        return
    await server.found(players=1, buildings=["Infirmary"])
    await add(server, pack)
    await server.reach("actions")
    await server.gm.slash("gm injure", pilot="Elara", severity="minor", name="Cut")
    await server.ada.slash("action", what="Treat Injuries", target="Cut")
    pilot = await server.pilot("Elara")
    assert (pilot.injuries, pilot.morale) == ([], 3)


@pytest.mark.parametrize(
    "pack",
    [
        f"[milestones.established]\neffects = [{MORALE}]",
        f"[threat]\nconsequence = [{MORALE}]",
        f"[reprisals.raid]\nconsequence = [{MORALE}]",
        f'[[tables.death.replace_rows]]\nrange = "1"\neffects = [{MORALE}]',
        action(f'effects = [{{ do = "mission", name = "Errand", bonus = [{MORALE}] }}]'),
    ],
    ids=["milestone", "threat", "reprisal", "death", "mission"],
)
def test_a_change_of_morale_that_would_reach_nobody_is_refused(pack):
    assert refused(pack)


@pytest.mark.parametrize(
    "pack",
    [
        "[domains.orders.bribe]\nprice = { gp = 5 }",
        "[domains.checks.gain_access]\nfixed_dc = 5",
        '[domains.sites.orchard]\nname = "Orchard"\nmakes = "food"\nmonths = 1',
    ],
    ids=["price", "fixed_dc", "batch"],
)
def test_a_domain_rule_that_would_do_nothing_is_refused(pack):
    assert refused(pack)


@pytest.mark.parametrize(
    "effect",
    ['{ do = "call", name = "threaten_settlement" }', '{ do = "mission", name = "Reckoning" }'],
    ids=["threat", "mission"],
)
async def test_a_mission_promised_by_an_ignored_offer_is_offered(server, effect):
    pack = event(f'{{ do = "mission", name = "Raiders", consequence = [{effect}] }}')
    if refused(pack):
        return
    await server.found(players=1)
    await add(server, pack)
    await server.reach("offers")
    await server.gm.click("Generate offers", await server.gm.slash("phase"))
    result = await server.ada.click("Stay home", await server.ada.slash("phase"))
    assert (await server.campaign()).state.offers, said(result)


def test_a_stage_of_pacing_put_between_two_others_ends_where_the_next_begins():
    stage = '[[pacing]]\nname = "Second wind"\nfrom_mission = 3\ntext = "A lull."\ndifficulties = ["easy"]'
    if refused(stage):
        return
    rules = check(stage)
    state = sample(rules)
    state.settlement.missions = 25
    assert pacing(Position(state, rules)).name == "Endgame"


async def test_a_packs_starting_buildings_are_given_before_play_begins(server):
    pack = '[start]\nbuildings = ["forge", "farm"]\nfaction = "elves"'
    if refused(pack):
        return
    await server.found(players=0)
    await add(server, pack)
    sheet = await server.sheet()
    assert (sheet.buildings, sheet.faction) == (["forge", "farm"], "elves")


async def test_removing_a_pack_before_play_gives_back_the_gms_own_figure(server):
    await server.found(players=0, credits=321)
    await add(server, "[start.settlement]\ncredits = 500")
    await remove(server)
    assert (await server.sheet()).credits == 321


async def test_a_deadline_passes_when_resting_can_start_a_vote(server):
    pack = f"[actions.rest]\neffects = [{VOTE}]"
    if refused(pack):
        return
    await server.found(players=2)
    await add(server, pack)
    await server.gm.slash("deadline set", length="1h")
    await server.reach("actions")
    await server.env.advance_time(3700)
    assert "paused" not in said(await server.gm.slash("phase"))


@pytest.mark.parametrize(
    "pack", ['[actions.rest]\nname = ""', '[buildings.farm]\nname = " "'], ids=["empty", "blank"]
)
def test_an_empty_name_is_refused(pack):
    assert refused(pack)


def test_a_new_fate_can_take_a_pilot_off_the_roster():
    leaves = '{ do = "call", name = "depart", args = ["lost"] }'
    assert not refused(f'[[fates]]\nkey = "exiled"\nlabel = "Exiled"\neffects = [{leaves}]')


def test_poor_loot_can_be_a_roll_on_minor_loot():
    lesser = '{ do = "roll", table = "minor_loot" }'
    assert not refused(f'[[tables.loot.replace_rows]]\nrange = "1"\neffects = [{lesser}]')


async def test_the_gm_can_take_back_a_loan_that_a_pack_has_stopped_offering(server):
    await server.found(players=1)
    await add(server, "[items.buckler]\non_loan = false")
    result = await server.gm.slash("gm remove", list="Gear on loan", entry="Buckler", pilot="Elara")
    assert "Removed from Gear on loan" in said(result)
    assert (await server.campaign()).state.settlement.pilots[0].loans == ["longsword"]
