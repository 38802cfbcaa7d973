"""A table of players that drives the engine the way the bot does: load, play, save."""

from engine.campaign.play import play
from engine.campaign.state import State, load_campaign_rules
from engine.core.dice.rolling import Dice
from engine.core.errors import NeedConfirmation, NeedDice
from engine.core.questions import Answer, CloseVote, options_of
from engine.core.report import Actor
from engine.core.saved import decode, encode
from engine.settlement.founding import Found, SetSheet, blank
from engine.settlement.gm.corrections import AddInjury, GiveLoot, SetPilotStat
from engine.settlement.pilots.gear import HandleGear
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.rules import Position
from engine.settlement.state import Stage
from engine.settlement.steps.actions import Act
from engine.settlement.steps.embark import Embark
from engine.settlement.steps.events import Event
from engine.settlement.steps.flow import MoveOn
from engine.settlement.steps.mission_report import MissionReport, PilotReport, Return
from engine.settlement.steps.offers import OpenVote, WriteOffer
from engine.settlement.steps.upkeep import Upkeep
from engine.settlement.systems.figures import figure

RULES = load_campaign_rules()
GM = Actor(seat=1, gm=True)
ADA, BRAM, CASS, DOV = (Actor(seat) for seat in range(2, 6))
PLAYERS = {"Ada": ADA, "Bram": BRAM, "Cass": CASS, "Dov": DOV}
TODAY = "2031-04-05"
QUIET_DAYS = 30


def text_of(*sections):
    return "\n".join(str(part) for s in sections for part in (s.title, s.flavour, *s.lines))


class Table:
    """A settlement standing at `stage`, with one pilot for each of the first `pilots` players.

    A command gets exactly the faces passed with it, so a missing or surplus roll fails the test.
    """

    def __init__(self, stage="return", pilots=2, buildings=None, faction=None, seed=b"test", **figures):
        self.rules, self.seed = RULES, seed
        self.state = State(home=blank(RULES).settlement)
        self.do(Found(name="Cinder Gate", faction=faction, figures=figures))
        if buildings is not None and buildings != self.town.buildings:
            self.do(SetSheet(buildings=buildings))
        for name, actor in list(PLAYERS.items())[:pilots]:
            self.do(AddPilot(name=name, seat=actor.seat), by=actor)
        self.skip_to(stage)

    def do(self, command, *faces, by=GM, confirm=True, seeded=False):
        """Play a command. `warnings` holds what had to be confirmed on the way."""
        saved = encode(self.state)
        self.warnings = []
        while True:
            state = decode(saved, State)
            dice = Dice(self.seed, typed=list(faces), ask=not seeded, roll_rest=seeded)
            try:
                self.report = play(state, command, dice, self.rules, by, self.warnings, TODAY)
            except NeedConfirmation as need:
                if not confirm:
                    raise
                self.warnings.append(need.warning)
            else:
                self.state = state
                return

    def skip_to(self, stage):
        self.state.stage = Stage(stage)

    @property
    def town(self):
        return self.state.settlement

    @property
    def position(self):
        return Position(self.state, self.rules)

    @property
    def said(self):
        return text_of(*self.report.sections)

    @property
    def ada(self):
        return self.pilot("Ada")

    @property
    def bram(self):
        return self.pilot("Bram")

    @property
    def purse(self):
        return self.town.credits, self.town.scrap

    @property
    def items(self):
        return [item.name for item in self.town.items]

    def pilot(self, name):
        return next(pilot for pilot in self.town.pilots if pilot.name == name)

    def each(self, stat):
        return [getattr(pilot, stat) for pilot in self.town.pilots]

    def injuries(self, name="Ada"):
        return [injury.severity for injury in self.pilot(name).injuries]

    def sheet(self, **figures):
        self.do(SetSheet(figures=figures))

    def set(self, name, **stats):
        for stat, value in stats.items():
            if figure(self.rules, self.pilot(name), stat) != value:
                self.do(SetPilotStat(pilot=self.pilot(name).id, stat=stat, value=value))

    def injure(self, name, severity):
        self.do(AddInjury(pilot=self.pilot(name).id, severity=severity))
        return self.pilot(name).injuries[-1].id

    def give(self, loot, to=None):
        self.do(GiveLoot(loot=loot, pilot=self.pilot(to).id if to else None))
        return self.town.items[-1].id if self.town.items else None

    def act(self, action, target="", *faces, who="Ada", bond="", **how):
        command = Act(pilot=self.pilot(who).id, action=action, target=str(target), bond=bond)
        self.do(command, *faces, **{"by": Actor(self.pilot(who).seat)} | how)

    def gear(self, option, *faces, who="Ada"):
        self.do(HandleGear(pilot=self.pilot(who).id, option=option), *faces, by=PLAYERS[who])

    def prompt(self, kind, about=None):
        subject = self.pilot(about).id if about else None
        return next(p for p in self.state.prompts_of(kind) if subject in (None, p.subject))

    def options(self, prompt):
        return [option.key for option in options_of(self.position, prompt) if not option.blocked]

    def answer(self, kind, option, *faces, about=None, **how):
        prompt = self.prompt(kind, about)
        by = Actor(prompt.seat) if prompt.seat else GM
        self.do(Answer(prompt=prompt.id, option=option), *faces, **{"by": by} | how)

    def vote(self, by, option):
        self.do(Answer(prompt=self.state.blocker.id, option=option), by=by)

    def decide(self, option, *faces, **how):
        """The GM closes the vote that the table is waiting on."""
        self.do(CloseVote(prompt=self.state.blocker.id, option=str(option)), *faces, **how)

    def come_home(self, *faces, crew=None, **details):
        """Report a mission. A keyword that is a pilot's name holds that pilot's part of the report."""
        names = [pilot.name for pilot in self.town.active] if crew is None else crew
        pilots = {self.pilot(name).id: PilotReport(**details.pop(name, {})) for name in names}
        self.do(Return(report=MissionReport(pilots=pilots, **details)), *faces)

    def offer(self, name, **details):
        self.do(WriteOffer(name=name, **details))
        return self.state.offers[-1].id

    def choose_mission(self, ignored="", **details):
        """Offer two missions and choose the first. The second has `ignored` as its consequence."""
        self.skip_to("offers")
        chosen = self.offer("Chosen", **details)
        self.offer("Ignored", consequence=ignored)
        self.do(OpenVote())
        self.decide(chosen)

    def embark(self, *faces, crew=None):
        """Answer for every pilot. The last answer embarks, unless something needs the GM's word."""
        for prompt in self.state.prompts_of("deploy"):
            name = self.state.name_of(prompt.subject)
            choice = "fly" if crew is None or name in crew else "stay"
            try:
                self.answer("deploy", choice, about=name)
            except NeedDice:
                self.answer("deploy", choice, *faces, about=name)
        if self.state.stage == "deploy" and not self.state.blocker:
            self.do(Embark(), *faces)

    def fly(self, *faces, crew=None, **mission):
        """Play all of Step 6, which ends the phase."""
        self.choose_mission(**mission)
        self.embark(*faces, crew=crew)

    def stay_home(self):
        self.skip_to("offers")
        self.offer("One")
        self.offer("Two")
        self.do(OpenVote())
        self.decide("home")

    def idle_phase(self):
        """From upkeep to the next phase's upkeep, with no event, action or mission."""
        self.do(Upkeep())
        self.do(Event(), QUIET_DAYS)
        self.do(MoveOn())
        self.stay_home()
