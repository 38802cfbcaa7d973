"""The saved campaigns that have domains."""

from engine.campaign.crossings import OpenDiplomacy
from engine.core.turn import Position
from engine.domains.autoplay import AutoRuler
from engine.domains.gm.scenes import GiveLeave
from engine.domains.map.hexes import distance
from engine.domains.month.resolution import ResolveMonth
from engine.domains.orders.diplomacy import AnswerProposal, EndPact
from engine.domains.orders.free_actions import Manage
from engine.domains.planning.ordering import AmendOrder, GiveOrder, SetReady
from engine.domains.planning.steward import CallSteward
from engine.domains.war.battle.command import ChooseFront, ChooseStance, SetDoctrine
from engine.settlement.gm.lists import EditList
from engine.settlement.state import Stage
from tests.bot.commands.domains import marches
from tests.formats.making.house_rules import restated, written
from tests.formats.making.scene import ADA, BEN, CLEO
from tests.formats.making.settlements import roll_event


async def _found(scene, name, rulers, rivals):
    await scene.gm("campaign create", name=name, rules="domains")
    await scene.gm("gm world", seed=7, rivals=rivals)
    for who, domain in list(marches.DOMAINS.items())[:rulers]:
        await scene.after(marches.found(scene.hall, scene.hall.people[who], domain))


async def _order(scene, who, lead, *picks, **words):
    await scene.after(marches.give(scene.hall.people[who], lead, *picks, **words))


def _person(scene, domain, title):
    return next(person for person in scene.domain(domain).people if person.title == title)


def _militia(domain):
    """As its suggestion would be sent, since every domain has one of the same name."""
    return f"#a{domain.id}.{domain.units[0].id}"


async def _fill_lists(scene):
    spy, scout = _person(scene, "Brack", "Spy").name, _person(scene, "Brack", "Scout").name
    await scene.gm("gm give", of="Aldmark", loot="3000 gp, 20 lumber, 20 stone, 1½ food")
    await scene.gm("gm add", of="Aldmark", list="Prisoners", entry=f"{spy} of Brack")
    await scene.gm("gm add", of="Aldmark", list="Informants", entry=f"{scout} of Brack")
    await scene.gm("gm add", of="Aldmark", list="Intel", entry=f"{scout} of Brack")
    item = await scene.hall.gm.suggest("gm add", "entry", of="Aldmark", list="Magic items")
    await scene.gm("gm add", of="Aldmark", list="Magic items", entry=item[0]["value"])
    sham = await scene.hall.gm.suggest("gm add", "entry", of=scout, list="False hire")
    await scene.gm("gm add", of=scout, list="False hire", entry=sham[0]["value"])
    aldmark = scene.domain("Aldmark")
    gift = {"first": str(aldmark.items[0].id), "second": str(aldmark.head)}
    await scene.do(Manage(domain=aldmark.id, affair="item", **gift), ADA)


async def _succeed(scene, domain, title):
    await scene.gm("gm result", domain=domain, order=_person(scene, domain, title).name, result="Hard")


async def orders(scene):
    """Month 3 of three rulers, with orders being given and something in every list."""
    await _found(scene, "The Marches", rulers=3, rivals=0)
    await scene.add_pack(*written("fairs.toml"))
    aldmark, brack, corve = (scene.domain(name).id for name in marches.DOMAINS.values())
    await _fill_lists(scene)
    await scene.gm("gm rename", of=_militia(scene.domain("Corve")), name="The Corve Pikes")
    await scene.do(SetDoctrine(domain=corve, stance="fortify", withdraw_below=50), CLEO)
    await _order(scene, "ada", "Ruler", "Trade Agreement", "Brack")
    await _succeed(scene, "Aldmark", "Ruler")
    await _order(scene, "cleo", "Ruler", "Alliance", "Brack")
    await _succeed(scene, "Corve", "Ruler")
    await _order(scene, "ben", "Ruler", "Hold a Fair")
    await scene.do(ResolveMonth())
    await scene.do(AnswerProposal(domain=brack, sender=aldmark, pact="trade", accept=True), BEN)
    await scene.do(AnswerProposal(domain=brack, sender=corve, pact="alliance", accept=True), BEN)
    await scene.do(EndPact(domain=corve, other=brack, pact="alliance"), CLEO)
    await _order(scene, "ada", "Ruler", "Alliance", "Corve")
    await _succeed(scene, "Aldmark", "Ruler")
    await _order(scene, "ada", "Engineer", "Build", "Fortification")
    await _order(scene, "ada", "Warden", "Bodyguard")
    await _order(scene, "ada", "Spy", "Counter-Intel")
    await scene.gm(
        "gm result", domain="Aldmark", order=_person(scene, "Aldmark", "Spy").name, result="Failure"
    )
    await scene.gm("gm set", of=_militia(scene.domain("Aldmark")), stat="Speed", value=1)
    home = scene.domain("Aldmark").seat
    far = max(scene.state.world.hexes, key=lambda name: distance(home, name))
    await scene.do(
        GiveOrder(domain=aldmark, kind="march", lead=scene.domain("Aldmark").units[0].id, picks=[far]), ADA
    )
    await scene.gm("gm remove", of="Brack", list="Units", entry="Town Militia")
    await scene.gm("gm hex", hex=scene.domain("Brack").seat, unit="The Corve Pikes")
    await _order(scene, "cleo", "The Corve Pikes", "Siege")
    await scene.do(ResolveMonth())
    await scene.gm("gm order", domain="Brack", action="Hold a feast", dc=12, amounts="2 stone, lose 50 gp")
    await scene.do(CallSteward(domain=aldmark), ADA)
    await _order(scene, "ben", "Warden", "Bodyguard")
    warden = str(_person(scene, "Brack", "Warden").id)
    await scene.do(AmendOrder(domain=brack, key=warden, standing=True), BEN)
    await _order(scene, "ben", "Ruler", "Hold a Fair")
    await scene.do(SetReady(domain=brack), BEN)
    await _order(scene, "cleo", "Spy", "Assassinate", "Aldmark")
    asking = scene.state.sheet(corve).orders[0]
    await scene.do(GiveLeave(domain=corve, key=asking.key, allowed=True, digest=asking.digest))
    await _order(scene, "ada", "Spy", "Assassinate", "Corve")
    engineer = _person(scene, "Brack", "Engineer").id
    mint = GiveOrder(domain=brack, kind="build", lead=engineer, picks=["mint", scene.domain("Brack").seat])
    await scene.gm("gm set", of="Brack", stat="gp", value=5)
    await scene.hold(BEN, mint, "override")
    await scene.gm("deadline set", length="60 days")


async def battle(scene):
    """A month that waits on a battle's second round, in which one commander has chosen."""
    await _found(scene, "The Field", rulers=2, rivals=0)
    aldmark, brack = scene.domain("Aldmark"), scene.domain("Brack")
    for domain in (aldmark, brack):
        await scene.gm("gm add", of=domain.name, list="Units", entry=f"{domain.name} Guard")
        await scene.gm("gm set", of=domain.people[0].name, stat="Leadership", value=20)
        await scene.do(CallSteward(domain=domain.id), domain.rulers[0])
    await scene.gm("gm hex", hex=brack.seat, unit="Aldmark Guard")
    await _order(scene, "ada", "Aldmark Guard", "Strategic Combat", brack.seat, "by day")
    guard = str(scene.domain("Aldmark").units[-1].id)
    await scene.do(AmendOrder(domain=aldmark.id, key=guard, helpers=[aldmark.head]), ADA)
    await _order(scene, "ada", "Town Militia", "Strategic Combat", brack.seat, "by day")
    await _order(scene, "ada", "Spy", "Gather Intel")
    await _order(scene, "ben", "Scout", "Explore a Hex")
    await scene.do(SetReady(domain=aldmark.id), ADA)
    await scene.do(SetReady(domain=brack.id), BEN)
    await scene.do(ResolveMonth())
    await scene.do(ChooseFront(domain=brack.id, where=brack.seat, round=0, troop=1), BEN)
    await scene.do(ChooseStance(domain=aldmark.id, where=brack.seat, round=0, stance="manoeuvre"), ADA)
    await scene.do(ChooseStance(domain=brack.id, where=brack.seat, round=0, stance="fortify"), BEN)
    await scene.do(ChooseStance(domain=aldmark.id, where=brack.seat, round=1, stance="manoeuvre"), ADA)


async def year(scene):
    """Rulers who try anything, for the many sorts of report and of half-finished work that it leaves."""
    await _found(scene, "The Long Year", rulers=2, rivals=1)
    ruler, position = AutoRuler(seed=3, careful=False), Position(scene.state, scene.campaign.rules.domains)
    for name in ("Aldmark", "Brack"):
        await scene.gm("gm give", of=name, loot="9000 gp, 40 lumber, 40 stone, 40 components, 9 weapons")
    for _ in range(8):
        for domain in (scene.domain("Aldmark"), scene.domain("Brack")):
            position.state = scene.state
            for command in ruler.month(position, domain.id):
                await scene.do(command, domain.rulers[0])
                position.state = scene.state
        await scene.do(ResolveMonth())
        await scene.fight_on()


async def rewound(scene):
    """The maker undoes its last month, so that the next one's orders wait behind locked ones."""
    await _found(scene, "Second Thoughts", rulers=1, rivals=0)
    await scene.gm("gm domain", name="Elsewhere")
    await scene.gm("gm domain", name="Elsewhere", ruler=scene.hall.people["ben"].member)
    await scene.gm("gm domain", name="Nowhere")
    await scene.gm("gm domain", name="Nowhere", remove=True)
    await scene.do(ResolveMonth())
    await scene.gm("undo")
    await scene.gm("gm reopen")
    await scene.gm("deadline set", length="1 hour")
    await scene.hall.env.advance_time(3700)
    await scene.gm("deadline off")
    await _order(scene, "ada", "Scout", "Explore a Hex")
    await scene.do(ResolveMonth())
    await scene.do(CallSteward(domain=scene.domain("Aldmark").id), ADA)


async def joined(scene):
    """A besieged settlement under a pack that restates every rule, at Step 4 with an envoy waiting."""
    await scene.found("Two Crowns", players=2, credits=500)
    await scene.add_pack(*restated())
    await scene.gm("campaign domains", rivals=1, seed=3)
    own, rival = scene.state.world.domains.values()
    await scene.gm("gm hex", hex=own.seat, unit=_militia(rival))
    await roll_event(scene, 90)
    await scene.do(OpenDiplomacy(prompt=scene.question("story").id, sender=rival.id))
    panel = await scene.hall.gm.slash("order", domain=rival.name)
    await _order(scene, "gwen", "Town Militia", "Siege", on=panel)
    await scene.reach(Stage.CARE)
    await roll_event(scene, 90)
    spy = _person(scene, own.name, "Spy")
    await scene.do(GiveOrder(domain=own.id, kind="counter_intel", lead=spy.id), ADA)


async def crowded(scene):
    """So much of everything that its sheets and menus have pages."""
    await scene.found("Throng", players=2, scrap=90, credits=900)
    await scene.gm("gm add", list="Buildings", entry="Market (Tier 1)")
    await roll_event(scene, 30)
    for number in range(32):
        ruling = f"Ruling {number}: " + "mind the gap, " * 13
        await scene.do(EditList(list="modifiers", adding=True, entry=ruling, pilot=scene.pilot("Elara")))
    await scene.gm("campaign domains", rivals=26, seed=5)


async def imported(scene):
    """A joined campaign from an export, in which one seat has been given out and the rest are unclaimed."""
    await scene.found("Far Shore", rules="both", events="hundred")
    await scene.reach(Stage.ACTIONS)
    export = await marches.export(scene.hall)
    await scene.gm("campaign delete")
    await scene.gm("campaign import", file=("far-shore.json", export))
    await scene.gm("gm seat", player="ada", member=scene.hall.people["ada"].member)
    await scene.gm("gm give", loot="20 Credits")


STORIES = (orders, battle, year, rewound, joined, crowded, imported)
