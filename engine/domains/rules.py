"""The shape of `tables/domains`."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from engine.core import turn
from engine.core.effects import AnyEffect, Effect
from engine.core.names import number
from engine.core.pages import Ruling
from engine.core.tables import Table, TableRules
from engine.core.tagged import Count, Few, Frozen, Positive
from engine.domains.month.grades import GRADES, Grade
from engine.domains.state import FIGURES, Amounts, DomainState, Route

Stage = Literal["diplomacy", "guard", "espionage", "war", "production", "trade", "venture"]


STAGES: tuple[Stage, ...] = get_args(Stage)
Halves = Annotated[float, Field(ge=0, multiple_of=0.5)]
Stock = dict[str, Halves]


class Numbers(Frozen):
    margin: Positive
    aid_dc: Count
    aid_bonus: Count
    most_helpers: Annotated[int, Field(ge=1, le=4)]
    attack_bonus: Count
    opposed_dc: Count
    dungeon_response_dc: Count
    locate_dc: Count
    tier_dc: Count
    tier_dc_step: Count
    tier_dc_levels: Positive
    levels_per_tier: Annotated[int, Field(ge=10, le=30)]
    will: Count
    ac: Count
    hits: Count
    hits_per_level: Positive
    damage_die: Positive
    damage: Count
    slots: Count
    levels_per_slot: Positive
    levels_per_skill_point: Positive
    levels_per_item_bonus: Positive
    injury_penalty: Count
    recovery_parts: Positive
    head_tax: Count
    growth_percent: Count
    most_growth: Count
    market_lots: Few
    market_stock: Few
    sell_percent: Count
    buy_percent: Count
    repair_percent: Count
    most_trouble_bonus: Count
    unpaid_months: Positive
    snub_months: Count
    idle_months: Positive
    bribe: Count
    retainer: Count
    reach: Annotated[int, Field(ge=1, le=6)]
    mapped_bonus: Count
    unit_size: Few
    unit_pay: Count
    unit_food: Halves
    settlers_worth: Positive


class Treasure(Frozen):
    prices: list[Positive] = Field(min_length=5)
    repeat_levels: Annotated[int, Field(ge=1, le=5)]
    repeat_factor: Annotated[int, Field(ge=1, le=10)]
    parcel_die: Positive
    parcel_parts: Positive

    def price(self, level: int) -> int:
        if level <= len(self.prices):
            return self.prices[level - 1]
        return self.repeat_factor * self.price(level - self.repeat_levels)


class Retainer(Frozen):
    title: str
    level: Annotated[int, Field(ge=1, le=30)]
    skills: dict[str, int]
    wage: Count


class Start(Frozen):
    gp: Count
    population: Count
    stocks: Stock
    sites: list[str]
    land: dict[str, int]
    nearby: dict[str, int]
    units: list[str]
    people: list[Retainer]


class Resource(Frozen):
    name: str
    value: Positive
    level: Positive
    inputs: Stock
    weight: str


class SiteType(Frozen):
    name: str
    text: str = ""
    makes: str = ""
    batch: Annotated[int, Field(ge=0, le=100)] = 0
    level: Annotated[int, Field(ge=1, le=30)] = 1
    workers: Count = 0
    hits: Count = 0
    route: Route | None = None
    """Set for work that gives a hex a route, and leaves no site behind."""
    months: Count = 0
    engineer: bool = False
    cost: Stock = {}


class Skill(Frozen):
    name: str
    stat: str
    rarity: str
    trade: str
    place: str = ""
    power: str = ""


class Defences(Frozen):
    watching: list[str]
    hiding: list[str]
    fleeing: list[str]
    secrecy: list[str]


class Feat(Frozen):
    name: str
    trait: str
    bonus: int


class Modifier(Frozen):
    name: str
    dc: int
    skill: int = 0
    gp: int = 0


class Recruiting(Frozen):
    rarities: dict[str, Modifier]
    ranks: dict[str, Modifier]
    methods: dict[str, Modifier]
    steps: dict[Literal["level", "population"], list[tuple[int, int]]]


class Sham(Frozen):
    name: str
    text: str
    skill: int = 0
    trouble: int = 0
    steals: int = 0
    absconds: int = 0
    spies: bool = False


class Terrain(Frozen):
    name: str
    weight: Few
    forest_percent: Count
    offers: list[str]
    days: tuple[Positive, Positive, Positive]
    patrol: tuple[Positive, Positive, Positive]
    raid: int
    rocks: list[str]


class Wilds(Frozen):
    forest_offers: str
    most_yield: Few
    lair_percent: Count
    sight_percent: Count
    most_floors: Few
    sights: list[str]


class Enchantment(Frozen):
    months: Positive
    components: Count
    powers: str = ""


class ItemType(Frozen):
    name: str
    trait: str
    base: str


class Levy(Frozen):
    name: str
    gear: list[str]
    cost: Stock


class Gear(Frozen):
    name: str
    text: str
    cost: Stock
    arms: bool = False
    skill: int = 0
    ac: int = 0
    speed: int = 0
    siege: int = 0


class War(Frozen):
    days_per_month: Positive
    most_lots: Few
    raid_dc: Count
    raid_forest: int
    sap_dc: Count
    unexplored_penalty: Count
    restore_dcs: list[int] = Field(min_length=3)
    patients: Few
    salves: Halves
    worsening: Count
    bonus: Count
    cover: Count
    darkness: Count
    most_rounds: Few
    overwhelming: Count
    bombardments: Count
    monsters: Few
    command_skills: list[str]
    high_ground: list[str]
    damage_percent: dict[Grade, Count]
    forest_days: tuple[Count, Count, Count]
    forest_patrol: tuple[Count, Count, Count]
    patrols: dict[int, Annotated[list[Annotated[Fraction, Field(gt=0)]], Field(min_length=1)]]
    rocks: dict[str, Modifier]
    levies: dict[str, Levy]
    gear: dict[str, Gear]


class Outcome(Frozen):
    text: str
    effects: list[AnyEffect] = []
    then: str = ""
    bonus: int = 0
    stops: bool = False


class Check(Frozen):
    name: str
    dc: str = "fixed"
    fixed_dc: int = 10
    rolls: Literal["lead", "best", "worst", "attack"] = "lead"
    hidden: Literal["", "dice", "all"] = ""
    only_with_gm: bool = False
    """A player answers for their own domain instead."""
    only_if_guarded: bool = False
    failure: Outcome
    easy: Outcome
    moderate: Outcome
    hard: Outcome

    def outcome(self, grade: Grade) -> Outcome:
        found: Outcome = getattr(self, grade)
        return found


class OrderType(Frozen):
    name: str
    family: str = "House rules"
    """The heading that it is listed under."""
    counts_as: Literal["espionage", "military", "diplomacy", "other"] = "other"
    """Which bonuses bear on it, and what it is taken to be up against."""
    stage: Stage = "venture"
    text: str
    by: Literal["person", "producer", "market", "unit", "gm"] = "person"
    skills: list[str] = []
    trained: bool = False
    intrudes: bool = False
    asks: list[str] = []
    words: dict[str, str] = {}
    cost: str = ""
    price: Stock = {}
    """A fixed cost, for an order that has no `cost` worked out from its picks."""
    partial: bool = False
    """It does what the stores allow, so its effects take the cost themselves."""
    parcels: Annotated[int, Field(ge=0, le=10)] = 0
    paid_in: str = "gp"
    per_resource: bool = False
    """Its lead can have one such order for each resource."""
    repeats: bool = True
    stands: bool = False
    """It is left standing unless the ruler says otherwise."""
    aim: str = ""
    """The function that finds what it is really up against, when the usual one will not do."""
    checks: list[str] = []
    reactions: list[str] = []
    """Checks that are rolled only when something calls for them."""
    effects: list[AnyEffect] = []

    @property
    def takes_helpers(self) -> bool:
        """A unit's helpers are its officers."""
        return (
            bool(self.checks or self.reactions) if self.by == "person" else self.by == "unit" and self.trained
        )


class DomainRules(TableRules):
    numbers: Numbers
    treasure: Treasure
    start: Start
    resources: dict[str, Resource]
    sites: dict[str, SiteType]
    stats: list[str]
    skills: dict[str, Skill]
    defences: Defences
    feats: dict[str, Feat]
    recruiting: Recruiting
    shams: dict[str, Sham]
    names: dict[Literal["given", "family", "ancestry", "domain_first", "domain_last"], list[str]]
    terrains: dict[str, Terrain]
    wilds: Wilds
    war: War
    crafting: list[Enchantment]
    items: dict[str, ItemType]
    curses: list[str]
    desires: list[str]
    tables: dict[str, Table]
    orders: dict[str, OrderType]
    checks: dict[str, Check]
    rulings: list[Ruling]

    def tier_dc(self, level: int) -> int:
        numbers = self.numbers
        return numbers.tier_dc + (level - 1) // numbers.tier_dc_levels * numbers.tier_dc_step

    def name_of(self, key: str) -> str:
        return FIGURES.get(key) or self.resources[key].name

    def value(self, key: str) -> int:
        return 1 if key in FIGURES else self.resources[key].value

    def amounts(self, amounts: Amounts) -> str:
        """Such as `140 gp, 1½ Food`."""
        return ", ".join(f"{number(n)} {self.name_of(key)}" for key, n in amounts.items() if n)

    def is_holding(self, kind: str) -> bool:
        makes = self.sites[kind].makes
        return bool(makes) and self.resources[makes].level == 1

    def checks_of(self, kind: OrderType) -> list[str]:
        """Every check that an order can come to."""
        return list(self.checks_from([*kind.checks, *kind.reactions]))

    def checks_from(self, keys: Iterable[str]) -> Iterator[str]:
        """These checks, and once each those that can follow. Lazy, since a pack's chain may be very long."""
        found = list(keys)
        seen = set(found)
        for key in found:
            yield key
            for row in map(self.checks[key].outcome, GRADES):
                if row.then and row.then not in seen:
                    seen.add(row.then)
                    found.append(row.then)


Position = turn.Position[DomainState, DomainRules]
Turn = turn.Turn[DomainState, DomainRules]


class DomainCommand(turn.Command):
    discreet = True

    def run(self, playing: turn.Turn[DomainState, Any]) -> None:
        self.act(playing.under(playing.rules.domains))

    def act(self, turn: Turn) -> None:
        """As `run`, under the domain rules."""


class DomainEffect(Effect):
    rulebook = "domains"
