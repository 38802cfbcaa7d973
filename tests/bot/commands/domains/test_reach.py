"""Every action that either rulebook names can be ordered from Discord. The names are the rulebooks' own."""

from tests.bot.commands.domains.marches import begin, domain, give, orders, person_of, resolve, world
from tests.bot.server import controls, said

DOMAIN_ACTIONS = {
    "Farm": ["Collect Resources"],
    "Engineer": ["Build", "Sap", "Craft a Magic Item"],
    "Spy": ["Assassinate", "Bribe", "Cause Trouble", "Sabotage", "Gather Intel", "Infiltrate", "Theft"],
    "Warden": [
        *("Bodyguard", "Brainwash", "Reveal Information", "Reveal Spies", "Counter-Intel"),
        *("Restore Hits", "Tend Injury", "Research a Power"),
    ],
    "Ruler": [
        "Force Labour",
        "Create Alliance",
        "Create Trade Agreement",
        "Resolve Dispute",
        "Recruit a Specialist",
    ],
    "Scout": [
        *("Explore a Dungeon", "Explore a Hex", "Research a Skill", "Research a Feat", "Retrain"),
        *("Train for XP", "Train a Skill", "Train a Power", "Train a Stat"),
    ],
    "Town Militia": [
        "Clear a Hex",
        "Strategic Combat",
        "Patrol",
        "Raid an Asset",
        "Raid a Trade Route",
        "Siege",
        "Transport",
    ],
}
SETTLEMENT_ACTIONS = [
    *(
        "Rest",
        "Socialize",
        "Scavenge",
        "Train",
        "Build",
        "Craft Equipment",
        "Repair Equipment",
        "Upgrade Equipment",
    ),
    *(
        "Field Repair Kit",
        "Refine Soulstone",
        "Repair Neural Threads",
        "Treat Injuries",
        "Surgery",
        "Research",
    ),
    *("Study Lore", "Buy Equipment", "Sell Scrap", "Prayer", "Flesh Bargain"),
]


async def test_every_domain_action_can_be_ordered(server):
    gm = server.gm
    await begin(server)
    own = await domain(server, "Aldmark")
    gms = next(each.name for each in (await world(server)).domains.values() if not each.rulers)
    key = {
        title: f"#a{own.id}.{(await person_of(server, 'Aldmark', title)).id}"
        for title in ("warden", "scout", "spy")
    }
    await gm.slash("gm give", of="Aldmark", loot="5000 gp, 9 components, 2 weapons")
    await gm.slash("gm set", of=key["warden"], stat="Heal", value=5)
    await gm.slash("gm set", of=key["scout"], stat="Level", value=4)
    await gm.slash("gm set", of=own.seat, stat="Dungeon level", value=1)
    await gm.slash("gm hex", hex=own.seat, reveal_to="Aldmark")
    unknown_feat = next(c["name"] for c in await gm.suggest("gm add", "entry", of=key["scout"], list="Feats"))
    for of, listing, entry in [
        ("Aldmark", "Sites", "Workshop"),
        ("Aldmark", "Grievances", gms),
        ("Aldmark", "Prisoners", (await person_of(server, "Brack", "spy")).name),
        ("Aldmark", "Intel", (await person_of(server, "Brack", "scout")).name),
        ("Brack", "Sites", "Fortification at A1"),
        (key["spy"], "Conditions", "Injured"),
        (key["spy"], "Conditions", "Bloodied"),
        (key["spy"], "Powers", "Feint"),
        (key["spy"], "Feats", unknown_feat),
    ]:
        await gm.slash("gm add", of=of, list=listing, entry=entry)
    await gm.slash("gm hex", hex=own.seat, unit=f"#a{own.id}.{own.units[0].id}")
    for lead, actions in DOMAIN_ACTIONS.items():
        for action in actions:
            picks = [] if lead == "Farm" else [action, *(["Brack"] if action in ("Bribe", "Sap") else [])]
            words = {"name": "Ember"} if action in ("Craft a Magic Item", "Research a Power") else {}
            await give(server.ada, lead, *picks, **words)
            (order,) = await orders(server, "Aldmark")
            assert action in order.text
            detail = await server.ada.pick("Give or change", lead, on=await server.ada.slash("order"))
            await server.ada.click("Cancel order", detail)
    await resolve(server)
    assert (await world(server)).month == 2


async def test_every_settlement_action_is_on_a_players_menu(server):
    buildings = ["Forge", "Infirmary", "Chapel", "Library", "Market (Tier 1)"]
    await server.found(players=1, faction="Church", credits=500)
    await server.reach("actions")
    await server.gm.pick("Buildings", *buildings, on=await server.gm.slash("campaign setup"))
    panel = (await server.ada.slash("action")).response
    offered = [each["label"] for control in controls(panel) for each in control.get("options", [control])]
    assert [name for name in SETTLEMENT_ACTIONS if not any(name in label for label in offered)] == []
    assert "Rest" in said(await server.ada.slash("action", what="Rest"))
