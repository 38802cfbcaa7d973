"""The shape of the data in `tables/settlement`."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from engine.core import turn
from engine.core.content import effects_in
from engine.core.dice.rolling import Bonus
from engine.core.effects import AnyEffect, Effect
from engine.core.pages import Ruling
from engine.core.report import Tone
from engine.core.tables import Table, TableRules
from engine.core.tagged import Count, Frozen, Positive
from engine.settlement.state import ItemKind, SettlementState, Severity
from engine.settlement.systems.bonuses import bonuses_to, pooled_bonuses
from engine.settlement.systems.declarations import LastingList, ListEntry, ReportQuestion, Trigger

Cost = dict[str, Count]
"""Amounts of settlement stats."""


class Start(Frozen):
    faction: str
    buildings: list[str]
    settlement: dict[str, int]
    pilot: dict[str, int]


class Numbers(Frozen):
    actions_per_player: Annotated[int, Field(ge=1, le=20)]
    base_upkeep: Count
    upkeep_per_block: Count
    population_block: Positive
    upkeep_per_pilot: Count
    food_saves: Count
    debt_step: Positive
    debt_limit: Count
    building_sale_percent: Count
    collapse_at: Positive
    market_markup: Count
    market_scrap_price: Count
    merchant_markup: Count
    merchant_scrap_price: Count
    repair_percent: Count
    cards_per_field_repair: Positive
    days_per_thread: Count
    days_per_phase: Positive
    near_death_cards: Count
    taint_brink: Count
    veteran_missions: Count
    bargain_grit: Count
    hardened_grit: Count
    base_deck: Count
    smallest_deck: Count
    largest_deck: Count
    minimum_crew: Annotated[int, Field(ge=1, le=20)]
    fewest_offers: Annotated[int, Field(ge=1, le=10)]
    most_offers: Annotated[int, Field(ge=1, le=10)]
    lost_income_phases: Positive
    conscript_hp: Count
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
    start: int = 0
    """For a figure that a pack adds. The built-in ones have theirs under `start`."""
    text: str = ""


class Building(Frozen):
    name: str
    cost: Cost
    text: str = ""
    time: Count = 0
    site: str = ""
    needs: str = ""
    milestone: str = ""
    faction: str = ""
    income: Cost = {}
    territorial: bool = False
    upkeep: Count = 0
    salvage: int = 0


class ItemType(Frozen):
    name: str
    kind: ItemKind = "supply"
    text: str = ""
    cards: Count = 0
    cost: Cost = {}
    on_loan: bool = False
    worth: Count = 0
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
    energy: Count
    taint: int
    days: Count
    cost: Cost = {}


class Choice(Frozen):
    key: str
    label: str
    cost: Cost = {}
    effects: list[AnyEffect] = []


class Faction(Frozen):
    name: str
    tactic: str = "Nothing is known of how they fight."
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
    from_mission: Count
    text: str
    difficulties: list[str] = Field(min_length=1)


class Difficulty(Frozen):
    name: str
    reward: list[AnyEffect]


class MissionType(Frozen):
    name: str
    titles: list[str] = Field(min_length=1)
    consequence: list[AnyEffect] = []
    bonus: list[AnyEffect] = []
    milestone: str = ""
    crew: Positive | None = None
    terrain: str = ""


class Threat(Frozen):
    name: str
    type: str
    difficulty: str
    terrain: str
    consequence: list[AnyEffect]


Sequence = Literal["death", "near_death", "witness", "boss", "brink", "veteran"]


class SettlementRules(TableRules):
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
    terms: dict[str, Ruling]
    """What the words on the sheets mean."""
    lists: dict[str, LastingList]
    entries: dict[str, ListEntry]
    triggers: dict[str, Trigger]
    report_questions: dict[str, ReportQuestion]

    @property
    def asks_players(self) -> bool:
        """Whether anything in them can put a question to one player."""
        return self._asks_players

    @cached_property
    def _asks_players(self) -> bool:
        """Under a public name, it would be listed among the parts of the rules."""
        return any(effect.do == "ask" for effect in effects_in(self))

    def lasting_bonuses(self, state: SettlementState, table: str, subject: int | None) -> list[Bonus]:
        if subject is None:
            return pooled_bonuses(self.entries, state.settlement, "rolls", table)
        return bonuses_to(self.entries, state.settlement, "rolls", table, subject)

    def stat(self, key: str) -> Stat:
        return self.stats.get(key) or self.pilot_stats[key]

    def item(self, key: str) -> ItemType:
        """An item that has left the tables is still promised or owned, so it becomes a plain supply."""
        return self.items.get(key) or ItemType(name=key.replace("_", " ").title())

    def site(self, building: str) -> str:
        return self.buildings[building].site or building

    def rises_from(self, building: str, lower: str) -> bool:
        needs = self.buildings[building].needs
        return bool(needs) and (needs == lower or self.rises_from(needs, lower))

    def counts_as(self, building: str, wanted: str) -> bool:
        """Whether it is that building, stands on the site named for it, or is a higher tier of it."""
        site = self.site(building)
        return wanted in (building, site) or (site == self.site(wanted) and self.rises_from(building, wanted))

    @property
    def playable(self) -> dict[str, Faction]:
        return {key: faction for key, faction in self.factions.items() if faction.playable}


Position = turn.Position[SettlementState, SettlementRules]
Turn = turn.Turn[SettlementState, SettlementRules]


class SettlementEffect(Effect):
    rulebook = "settlement"
