"""The saved state of a Penance campaign."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from engine.core.effects import AnyEffect
from engine.core.errors import Refusal
from engine.core.saved import Saved, SavedFrozen
from engine.core.state import Game

Severity = Literal["minor", "severe", "permanent"]
Fate = Literal["killed", "mercy", "lost", "repossessed", "retired"]
ItemKind = Literal["equipment", "relic", "supply"]
SETTLEMENT = 0
"""Stands for the settlement, or the whole crew, among the ids of pilots."""


class Stage(StrEnum):
    """Where the table stands. Some steps have several stages. Only a campaign with domains has a month."""

    RETURN = "return"
    SALVAGE = "salvage"
    UPKEEP = "upkeep"
    EVENT = "event"
    ACTIONS = "actions"
    MONTH = "month"
    CARE = "care"
    BARGAINS = "bargains"
    OFFERS = "offers"
    VOTE = "vote"
    DEPLOY = "deploy"
    ENDED = "ended"


class Injury(Saved):
    id: int
    name: str
    severity: Severity

    def __str__(self) -> str:
        return f"{self.name} ({self.severity.title()})"


class Item(SavedFrozen, frozen=True):
    """An owned item carries its own name and text, so it outlives the table it came from."""

    id: int
    key: str
    name: str
    kind: ItemKind
    text: str = ""
    cards: int = 0
    holder: int | None = None
    broken: bool = False
    damage: int = 0
    defense: int = 0

    def __str__(self) -> str:
        bonuses = (("damage", self.damage), ("Defense", self.defense))
        notes = [f"+{bonus} {name}" for name, bonus in bonuses if bonus]
        if self.broken:
            notes.append("broken")
        return f"{self.name} ({', '.join(notes)})" if notes else self.name


class Pilot(Saved):
    id: int
    name: str
    seat: int
    faction: str
    morale: int = 0
    grit: int = 0
    taint: int = 0
    energy: int = 0
    attack: int = 0
    defense: int = 0
    willpower: int = 0
    piloting: int = 0
    trauma: int = 0
    threads: int = 0
    lost_cards: int = 0
    downtime: int = 0
    owed: int = 0
    survived: int = 0
    veteran: int = 0
    corrupted: bool = False
    injuries: list[Injury] = []
    loans: list[str] = []
    bonds: list[str] = []
    mutations: dict[str, int] = {}
    bargain: str | None = None
    refuses_bargains: bool = False
    grit_triggers: list[str] = []
    """Waiting for the next Pilot Care."""
    flew: bool = False
    """Flew this phase's mission."""
    deploy: Literal["fly", "unpaid", "stay"] | None = None
    """`unpaid` flies without paying a bargain's toll."""
    figures: dict[str, int] = {}
    """Those that packs have added, once they have changed."""
    entries: list[str] = []
    """Of all the lasting lists, oldest first."""

    @property
    def flying(self) -> bool:
        return self.deploy in ("fly", "unpaid")


class Grave(SavedFrozen, frozen=True, kw_only=True):
    """A pilot who has left the roster for good."""

    id: int
    name: str
    seat: int
    faction: str
    fate: Fate
    date: str
    phase: int
    mission: str = ""
    survived: int
    grit: int
    honoured: bool = False
    martyr: bool = False
    figures: dict[str, int] = {}
    entries: list[str] = []


class Modifier(Saved):
    name: str
    text: str
    stat: str = ""
    amount: int = 0
    pilot: int | None = None
    until: Literal["return", "spent"] | int = "return"
    """The next return, its use, or the end of this phase number."""


class Delayed(Saved):
    """Something that an earlier event has left to come."""

    due: int
    effect: AnyEffect
    subject: int | None = None


class Offer(Saved):
    id: int
    name: str
    type: str
    difficulty: str
    faction: str
    terrain: str
    crew: int
    reward: list[AnyEffect]
    consequence: list[AnyEffect]
    needs_everyone: bool = False
    """Its consequence also strikes when it is chosen but an able pilot stays home."""


class Settlement(Saved):
    name: str
    faction: str
    credits: int = 0
    scrap: int = 0
    population: int = 0
    food: int = 0
    instability: int = 0
    stability: int = 0
    salvage: int = 0
    lore: int = 0
    shard_t1: int = 0
    shard_t2: int = 0
    shard_t3: int = 0
    shard_t4: int = 0
    missions: int = 0
    conscripts: int = 0
    conscription: int = 0
    territory: int = 0
    technician: int = 0
    lost_gear_costs: int = 0
    buildings: list[str] = []
    rising: dict[str, int] = {}
    """Buildings under construction, with the phase in which each opens."""
    pilots: list[Pilot] = []
    graves: list[Grave] = []
    items: list[Item] = []
    modifiers: list[Modifier] = []
    delayed_effects: list[Delayed] = field(name="omens", default_factory=list)
    tactics: list[str] = []
    milestones: list[str] = []
    besieged: list[str] = []
    """The kinds of building that a siege has stopped."""
    debt_charged: int = 0
    """How many steps of the present debt have already cost Instability."""
    solvent_phases: int = 0
    figures: dict[str, int] = {}
    entries: list[str] = []
    fired: dict[int, dict[str, int]] = {}
    """For each sheet, the count of missions at which each `once` or `every` trigger last ran."""
    watched: dict[int, dict[str, bool]] = {}
    """For each sheet, whether the condition of each `crossing` trigger held at the last look."""
    crossed: dict[int, list[str]] = {}
    """For each sheet, the `crossing` triggers that have yet to run, oldest first."""

    @property
    def active(self) -> list[Pilot]:
        return [pilot for pilot in self.pilots if not pilot.corrupted]

    def pilot(self, pilot_id: int | None) -> Pilot | None:
        for pilot in self.pilots:
            if pilot.id == pilot_id:
                return pilot
        return None

    def grave(self, pilot_id: int | None) -> Grave | None:
        return next((grave for grave in self.graves if grave.id == pilot_id), None)

    def record(self, pilot_id: int | None) -> Pilot | Grave | None:
        """A pilot's sheet, or what is kept of it."""
        if pilot_id is None:
            return None
        return self.pilot(pilot_id) or self.grave(pilot_id)

    def alter(self, item: Item, **changes: object) -> Item:
        """Items and graves are frozen, so that copies of a state can share them."""
        altered = replace(item, **changes)
        self.items = [altered if each.id == item.id else each for each in self.items]
        return altered

    def discard(self, item: Item) -> None:
        self.items = [each for each in self.items if each.id != item.id]

    def inscribe(self, grave_id: int | None, **changes: object) -> None:
        self.graves = [replace(g, **changes) if g.id == grave_id else g for g in self.graves]

    def held_by(self, pilot_id: int | None) -> list[Item]:
        return [item for item in self.items if item.holder == pilot_id]

    def drop_modifiers_before(self, phase: int) -> None:
        self.modifiers = [m for m in self.modifiers if isinstance(m.until, str) or m.until >= phase]

    def modifiers_of(self, stat: str, pilot_id: int | None = None) -> list[Modifier]:
        return [m for m in self.modifiers if m.stat == stat and m.pilot in (None, pilot_id)]


class ThisPhase(Saved):
    """What is forgotten when the next phase begins."""

    opening: dict[str, int] = {}
    """The figures on which the phase began."""
    upkeep_paid: int = 0
    solvency_counted: bool = False
    debt_found: bool = False
    measure_taken: bool = False
    reprieved: bool = False
    siege_broken: bool = False
    """A mission has broken the siege, and the besiegers have yet to be sent home."""
    offers_closed: bool = False
    """The table has set out or stayed home, so any offer made since is for the next phase."""
    actions_taken: dict[int, int] = {}
    once_used: list[str] = []
    spoils: list[AnyEffect] = []
    """Reward and loot, handed out after the Salvage roll."""
    mission_won: bool = False
    boss_defeated: bool = False
    answers: dict[int, dict[str, int]] = {}
    """To the report's questions, for each pilot and for the crew."""


class SettlementState(Game):
    home: Settlement | None = field(default=None, name="settlement")
    """None in a campaign that plays only domains."""
    stage: Stage = Stage.RETURN
    begun: bool = False
    """False while the campaign is still being set up."""
    this_phase: ThisPhase = field(default_factory=ThisPhase)
    offers: list[Offer] = []
    mission: Offer | None = None
    """Chosen, or under way."""
    conscripts_away: int = 0
    from_trouble: Annotated[int, Meta(ge=0)] = 0
    """How much of the Instability is the domain's Trouble, and will pass with it."""

    @property
    def settlement(self) -> Settlement:
        if self.home is None:
            raise Refusal("This campaign plays domains, and has no settlement. /month shows where it stands.")
        return self.home

    @property
    def after_actions(self) -> Stage:
        return Stage.CARE

    @property
    def moment(self) -> object:
        """Where the table stands. The board is shown again when this changes."""
        return self.phase, self.stage

    def name_of(self, subject: int | None) -> str:
        if subject is None or self.home is None:
            return ""
        found = self.settlement.record(subject)
        return found.name if found else ""
