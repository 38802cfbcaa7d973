"""The shape of the data in `tables/settlement`."""

from typing import Literal

from engine.core import turn
from engine.core.effects import AnyEffect
from engine.core.pages import Ruling
from engine.core.report import Tone
from engine.core.tables import Table
from engine.core.tagged import Frozen
from engine.settlement.state import Campaign, ItemKind, Severity

Cost = dict[str, int]
"""Amounts of settlement stats."""


class Start(Frozen):
    faction: str
    buildings: list[str]
    settlement: dict[str, int]
    pilot: dict[str, int]


class Numbers(Frozen):
    actions_per_player: int
    base_upkeep: int
    upkeep_per_block: int
    population_block: int
    upkeep_per_pilot: int
    food_saves: int
    debt_step: int
    debt_limit: int
    building_sale_percent: int
    collapse_at: int
    market_markup: int
    market_scrap_price: int
    merchant_markup: int
    merchant_scrap_price: int
    repair_percent: int
    cards_per_field_repair: int
    days_per_thread: int
    days_per_phase: int
    near_death_cards: int
    taint_brink: int
    veteran_missions: int
    bargain_grit: int
    hardened_grit: int
    base_deck: int
    smallest_deck: int
    largest_deck: int
    minimum_crew: int
    fewest_offers: int
    most_offers: int
    lost_income_phases: int
    conscript_hp: int
    severe_injury_sp: int
    permanent_injury_rolls: int


class Stat(Frozen):
    name: str
    min: int = 0
    max: int = 1_000_000_000
    more: Tone = "good"
    aliases: list[str] = []
    trainable: bool = False
    worth: int = 0


class Building(Frozen):
    name: str
    cost: Cost
    text: str = ""
    time: int = 0
    site: str = ""
    needs: str = ""
    milestone: str = ""
    faction: str = ""
    income: Cost = {}
    territorial: bool = False
    upkeep: int = 0
    salvage: int = 0


class ItemType(Frozen):
    name: str
    kind: ItemKind = "supply"
    text: str = ""
    cards: int = 0
    cost: Cost = {}
    on_loan: bool = False
    worth: int = 0
    use: list[AnyEffect] = []


class Action(Frozen):
    name: str
    text: str
    building: str = ""
    cost: Cost = {}
    menu: str = ""
    empty: str = "there is nothing to choose"
    effects: list[AnyEffect] = []
    target_effects: list[AnyEffect] = []
    quick: bool = False
    bond: bool = False
    once_a_phase: bool = False


class Refinement(Frozen):
    name: str
    energy: int
    taint: int
    days: int
    cost: Cost = {}


class Choice(Frozen):
    key: str
    label: str
    cost: Cost = {}
    effects: list[AnyEffect] = []


class Faction(Frozen):
    name: str
    tactic: str
    playable: bool = True


class Bargain(Frozen):
    name: str
    faction: str
    price: str
    in_mission: str
    taint_immune: bool = False
    taken: list[AnyEffect] = []
    before_mission: list[AnyEffect] = []
    after_mission: list[AnyEffect] = []
    toll: Choice | None = None


class Milestone(Frozen):
    name: str
    at_least: dict[str, int]
    unlocks: str
    effects: list[AnyEffect] = []
    pilot_effects: list[AnyEffect] = []


class Pacing(Frozen):
    name: str
    from_mission: int
    text: str
    difficulties: list[str]


class Difficulty(Frozen):
    name: str
    reward: list[AnyEffect]


class MissionType(Frozen):
    name: str
    titles: list[str]
    consequence: list[AnyEffect]
    bonus: list[AnyEffect] = []
    milestone: str = ""
    crew: int | None = None
    terrain: str = ""


class Threat(Frozen):
    name: str
    type: str
    difficulty: str
    terrain: str
    consequence: list[AnyEffect]


Sequence = Literal["death", "near_death", "witness", "boss", "brink", "veteran"]


class Rules(Frozen):
    start: Start
    numbers: Numbers
    stats: dict[str, Stat]
    pilot_stats: dict[str, Stat]
    tables: dict[str, Table]
    sequences: dict[Sequence, list[AnyEffect]]
    buildings: dict[str, Building]
    items: dict[str, ItemType]
    actions: dict[str, Action]
    refinements: dict[str, Refinement]
    desperate_measures: list[Choice]
    fates: list[Choice]
    injury_names: dict[Severity, list[str]]
    factions: dict[str, Faction]
    bargains: dict[str, Bargain]
    milestones: dict[str, Milestone]
    pacing: list[Pacing]
    terrains: list[str]
    difficulties: dict[str, Difficulty]
    mission_types: dict[str, MissionType]
    threat: Threat
    reprisals: dict[Literal["raid", "siege"], Threat]
    """The offers that an attack by another domain becomes. A name may hold `{}` for that domain."""
    besieged: list[str]
    """The kinds of building that a siege stops."""
    besieged_without_portal: list[str]
    rulings: list[Ruling]

    def stat(self, key: str) -> Stat:
        return self.stats.get(key) or self.pilot_stats[key]

    def item(self, key: str) -> ItemType:
        """An item that has left the tables is still promised or owned, so it becomes a plain supply."""
        return self.items.get(key) or ItemType(name=key.replace("_", " ").title())

    def site(self, building: str) -> str:
        return self.buildings[building].site or building

    @property
    def playable(self) -> dict[str, Faction]:
        return {key: faction for key, faction in self.factions.items() if faction.playable}


Position = turn.Position[Campaign, Rules]
Turn = turn.Turn[Campaign, Rules]
