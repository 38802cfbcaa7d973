"""The saved settlements. Only one question can hold up a table, so each such kind needs a campaign."""

from engine.core.questions import Answer, CloseVote
from engine.settlement.autoplay import Autoplayer
from engine.settlement.founding import BeginAtMission
from engine.settlement.gm.paper_import import CopyMilestones, CopyPilot, CopySettlement
from engine.settlement.pilots.bargains import AllowBargains, PayExchange
from engine.settlement.pilots.gear import HandleGear
from engine.settlement.state import Stage
from engine.settlement.steps.actions import Act, Pass
from engine.settlement.steps.care import Care
from engine.settlement.steps.embark import Embark, Reconsider
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.mission_report import MissionReport, PilotReport, Return, Salvage
from engine.settlement.steps.offers import AmendOffer, OpenVote, RemoveOffer, WithdrawOffers, WriteOffer
from tests.formats.making.house_rules import written
from tests.formats.making.scene import ADA, BEN, CLEO, DEV
from tests.formats.playing.table import GM


async def vote(scene, seat, which=0):
    prompt = scene.state.blocker
    await scene.do(Answer(prompt=prompt.id, option=scene.open_options(prompt)[which].key), seat)


async def roll_event(scene, *faces):
    await scene.reach(Stage.EVENT)
    await scene.do(Event(), faces=faces)


async def paper(scene):
    """Not yet begun, and half copied from paper."""
    await scene.found("Paper Town", missions=9)
    await scene.do(CopySettlement(stores="Rifle, 2 Rations", fallen="Oda, 6 missions, Grit 1, martyr"))
    await scene.do(CopyMilestones(earned=["established"]))
    await scene.do(CopyPilot(pilot=scene.pilot("Elara"), injuries="Crushed Hand (Severe)", bargain=True))


async def _change_seats(scene):
    people = scene.hall.people
    await scene.gm("gm cogm", member=people["fay"].member)
    await scene.slash("gus", "pilot add", name="Sable")
    await scene.slash("gus", "campaign leave")
    await scene.gm("gm seat", player="dev", member=people["hal"].member)
    # A co-GM who moves to a player's seat leaves their first one behind.
    await scene.gm("gm cogm", member=people["ivy"].member)
    await scene.gm("pilot add", name="Iven", player=people["gus"].member)
    await scene.gm("gm seat", player="gus", member=people["ivy"].member)
    await scene.slash("ivy", "campaign leave")
    await scene.slash("cleo", "dms", on=False)


async def _correct_sheets(scene):
    await scene.gm("gm set", stat="Credits", value=900, reason="A miscount")
    await scene.gm("gm give", loot="Rifle, relic: Iron Halo, 2 Rations, 9 Scrap")
    await scene.gm("gm item", item="Rifle", damage=1)
    await scene.gm("gm injure", pilot="Thane", severity="minor")
    await scene.gm("gm add", list="Modifiers", entry="Breakthrough")
    await scene.gm("gm rename", pilot="Kael", name="Kael *the* Younger")
    await scene.gm("gm set", pilot="Elara", stat="Debt to the Exchange", value=40)
    await scene.do(PayExchange(pilot=scene.pilot("Elara"), amount=10), ADA)
    await scene.do(AllowBargains(pilot=scene.pilot("Thane"), offer=False), BEN)
    rifle = next(item for item in scene.state.settlement.items if item.name == "Rifle")
    await scene.do(HandleGear(pilot=scene.pilot("Elara"), option=f"take.{rifle.id}"), ADA)


async def _write_offers(scene):
    for name in ("Raid the Camp", "Hold the Ford", "A Bad Idea"):
        await scene.do(WriteOffer(name=name, consequence="lose 1d6 population, lose 30 income"))
    first, _, last = scene.state.offers
    await scene.do(AmendOffer(offer=first.id, reward='200 Credits, Loot Roll, "the ferryman remembers"'))
    await scene.do(RemoveOffer(offer=last.id))
    await scene.do(OpenVote())
    await scene.do(WithdrawOffers())
    await scene.do(OpenVote())
    await vote(scene, ADA)
    await scene.do(CloseVote(prompt=scene.state.blocker.id, option=str(first.id)))


async def homecoming(scene):
    """A long record, every change of seats, a report being drafted, and questions that hold nothing up."""
    gm = scene.hall.gm
    await scene.found("Ashen Rest", players=4)
    await scene.reach(Stage.SALVAGE)
    await scene.slash("dev", "salvage")
    await scene.after(gm.click("Reroll it", await gm.slash("undo")))
    await _correct_sheets(scene)
    await roll_event(scene, 30)
    await scene.do(Act(pilot=scene.pilot("Elara"), action="socialize", bond="The miller"), ADA)
    await scene.do(Act(pilot=scene.pilot("Thane"), action="build", target="farm"), BEN)
    await scene.do(Pass(pilot=scene.pilot("Marcus")), DEV)
    await scene.play(DEV, Act(pilot=scene.pilot("Marcus"), action="rest"), overriding=True)
    await _change_seats(scene)
    await scene.gm("gm hand", pilot="Sable", player=scene.hall.people["ada"].member)
    await scene.gm("gm retire", pilot="Iven")
    await scene.gm("deadline set", length="1 hour")
    await scene.hall.env.advance_time(3700)
    await scene.gm("deadline set", length="60 days")
    await scene.gm("gm reopen", step="Step 3")
    await scene.do(Event(), faces=[60, 2, 6])
    await scene.gm("gm skip")
    await scene.do(Care())
    await _write_offers(scene)
    await scene.do(Answer(prompt=scene.question("deploy").id, option="fly"), ADA)
    await scene.do(Reconsider(pilot=scene.pilot("Elara")), ADA)
    while scene.state.stage is Stage.DEPLOY:
        await scene.answer(scene.question("deploy"))
    await scene.gm("gm give", loot='"the bell in the well"')
    await scene.gm("gm add", list="Flesh Bargain", pilot="Elara", entry="offer")
    await scene.gm("gm retire", pilot="Marcus")
    await scene.gm("gm set", pilot="Sable", stat="Taint", value=10)
    panel = await scene.after(gm.pick("Did anyone die", "Thane", on=await gm.slash("return")))
    await scene.after(gm.fill(await gm.click("Loot", panel), loot="2 Scrap, Minor Loot"))


async def crossroads(scene):
    """House rules of every sort. Its undo data has each step paused, and the open vote holds every effect."""
    await scene.found("Crossroads", players=4, credits=600)
    await scene.add_pack(*written("brewery.toml"))
    await scene.add_pack(*written("scavenge.csv"))
    await scene.add_pack(*written("crossroads.toml"))
    await scene.gm("gm add", list="Buildings", entry="Brewery")
    await scene.gm("gm give", loot="Cask of Ale")
    await scene.gm("pack remove", name="The Brewery")
    switch = await scene.hall.gm.pick("", "Actions for each", on=await scene.hall.gm.slash("pack switches"))
    await scene.after(scene.hall.gm.fill(switch, value="1"))
    crew = {
        scene.pilot("Elara"): PilotReport(cards_left=1, injuries={"severe": 1}),
        scene.pilot("Thane"): PilotReport(cards_left=2),
        scene.pilot("Kael"): PilotReport(died=True),
        scene.pilot("Marcus"): PilotReport(died=True),
    }
    await scene.do(Return(report=MissionReport(pilots=crew, loot="2 Lore Discovery")), faces=[1])
    await scene.reach(Stage.SALVAGE)
    await scene.gm("gm set", stat="Lore", value=2)
    await scene.do(Salvage(), faces=[1])
    await roll_event(scene, 38)
    await scene.reach(Stage.CARE)
    await scene.do(Care(), faces=[1])
    await scene.reach(Stage.DEPLOY)
    await scene.answer(scene.question("deploy"))
    await scene.answer(scene.question("deploy"))
    await scene.do(Embark())
    await roll_event(scene, 33)
    await vote(scene, ADA)
    await vote(scene, BEN, 1)


async def hundred(scene):
    """Thirteen phases under the hundred events, and the vote on the mission under a deadline."""
    await scene.found("Hundredfold", events="hundred")
    await scene.do(BeginAtMission())
    scene.sensible = Autoplayer(seed=1, players=3)
    while scene.state.phase < 14 or scene.state.stage is not Stage.VOTE:
        await scene.play_sensibly()
    await scene.gm("deadline set", length="60 days")
    await vote(scene, ADA)


async def ruin(scene):
    await scene.found("Cinder Gate")
    await scene.gm("gm add", list="Buildings", entry="Chapel")
    await roll_event(scene, 3)
    await vote(scene, BEN)


async def merchant(scene):
    await scene.found("Mule Ford", credits=400)
    await roll_event(scene, 50)
    await vote(scene, CLEO, 1)


async def measure(scene):
    await scene.found("Lean Year")
    await roll_event(scene, 30)
    await scene.gm("gm set", stat="Credits", value=-600)
    await scene.do(MoveOn())


async def collapse(scene):
    await scene.found("Last Light", players=1)
    await scene.do(BeginAtMission())
    await scene.play_until(lambda: scene.state.stage is Stage.VOTE)
    await scene.gm("gm set", stat="Instability", value=30)
    await vote(scene, ADA, -1)


async def actions(scene):
    """Step 4 on real dice, with a held request of every kind."""
    await scene.found("Four Waits", credits=40)
    await scene.gm("gm cogm", member=scene.hall.people["fay"].member)
    await scene.gm("gm add", list="Buildings", entry="Market (Tier 1)")
    await scene.gm("gm give", loot="Rifle, Rations")
    await roll_event(scene, 30)
    await scene.gm("gm set", stat="Credits", value=-200)
    await scene.set_dice("the GM types them")
    await scene.hold(ADA, Act(pilot=scene.pilot("Elara"), action="scavenge"), "gm_dice")
    await scene.hold(BEN, Act(pilot=scene.pilot("Thane"), action="train", target="attack"), "override")
    co_gm = scene.campaign.desk.gms[-1]
    await scene.hold(co_gm, Act(pilot=scene.pilot("Kael"), action="scavenge"), "dice", faces=[6])
    await scene.hold(GM, MoveOn(), "confirmation")


async def bargains(scene):
    """`consider_a_bargain` finishes it."""
    await scene.found("Thin Flesh", players=2)
    for pilot in ("Elara", "Thane"):
        await scene.gm("gm set", pilot=pilot, stat="Grit", value=2)
    await scene.reach(Stage.CARE)


async def consider_a_bargain(scene):
    await scene.do(Care())
    await scene.hold(ADA, Answer(prompt=scene.question("bargain").id, option="shortening"), "confirmation")


async def deploy(scene):
    await scene.found("Open Gate")
    await scene.do(BeginAtMission())
    await scene.reach(Stage.DEPLOY)
    await scene.answer(scene.question("deploy"))


async def offers(scene):
    """The GM is drafting the offers."""
    await scene.found("Blank Slate", players=1)
    await scene.do(BeginAtMission())
    await scene.gm("mission", name="Raid the Camp", consequence="lose 2d6 population")
    await scene.gm("mission", name="Hold the Ford")
    await scene.gm("mission", name="A Bad Idea")
    await scene.gm("undo")


def waiting_at(stage):
    """A step that takes one press, saved for the sake of its button."""

    async def story(scene):
        await scene.found(f"At {stage}", players=1)
        await scene.reach(stage)

    story.__name__ = stage.value
    return story


async def ended(scene):
    await scene.found("Closed Book", players=1)
    await scene.reach(Stage.UPKEEP)
    await scene.gm("campaign end")


async def archived(scene):
    await scene.found("Put Away", players=2)
    await scene.reach(Stage.EVENT)
    await scene.gm("campaign archive")
    scene.campaign = await scene.service.by_id(scene.campaign.row.id)


STORIES = (
    *(paper, homecoming, crossroads, hundred, ruin, merchant, measure, collapse),
    *(actions, bargains, deploy, offers, ended, archived),
    *map(waiting_at, (Stage.SALVAGE, Stage.UPKEEP, Stage.EVENT, Stage.CARE)),
)
