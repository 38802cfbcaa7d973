"""The shape of `tables/domains`."""

from fractions import Fraction
from typing import Any, Literal

from engine.core import turn
from engine.core.effects import AnyEffect
from engine.core.names import number
from engine.core.pages import Ruling
from engine.core.tables import Table
from engine.core.tagged import Frozen
from engine.domains.grades import Grade
from engine.domains.state import FIGURES, Amounts, Realm, Route

Stage = Literal["diplomacy", "guard", "espionage", "war", "production", "trade", "venture"]


class Numbers(Frozen):
    margin: int
    aid_dc: int
    aid_bonus: int
    most_helpers: int
    attack_bonus: int
    opposed_dc: int
    dungeon_response_dc: int
    locate_dc: int
    tier_dc: int
    tier_dc_step: int
    tier_dc_levels: int
    levels_per_tier: int
    will: int
    ac: int
    hits: int
    hits_per_level: int
    damage_die: int
    damage: int
    slots: int
    levels_per_slot: int
    levels_per_skill_point: int
    levels_per_item_bonus: int
    injury_penalty: int
    recovery_parts: int
    head_tax: int
    growth_percent: int
    most_growth: int
    market_lots: int
    market_stock: int
    sell_percent: int
    buy_percent: int
    repair_percent: int
    most_trouble_bonus: int
    unpaid_months: int
    snub_months: int
    idle_months: int
    bribe: int
    retainer: int
    reach: int
    mapped_bonus: int
    unit_size: int
    unit_pay: int
    unit_food: float
    settlers_worth: int


class Treasure(Frozen):
    prices: list[int]
    repeat_levels: int
    repeat_factor: int
    parcel_die: int
    parcel_parts: int

    def price(self, level: int) -> int:
        if level <= len(self.prices):
            return self.prices[level - 1]
        return self.repeat_factor * self.price(level - self.repeat_levels)


class Retainer(Frozen):
    title: str
    level: int
    skills: dict[str, int]
    wage: int


class Start(Frozen):
    gp: int
    population: int
    stocks: Amounts
    sites: list[str]
    land: dict[str, int]
    nearby: dict[str, int]
    units: list[str]
    people: list[Retainer]


class Resource(Frozen):
    name: str
    value: int
    level: int
    inputs: Amounts
    weight: str


class SiteType(Frozen):
    name: str
    text: str = ""
    makes: str = ""
    batch: int = 0
    level: int = 1
    workers: int = 0
    hits: int = 0
    route: Route | None = None
    """Set for what improves a hex, and is no site once it is done."""
    months: int = 0
    engineer: bool = False
    cost: Amounts = {}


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
    weight: int
    forest_percent: int
    offers: list[str]
    days: tuple[int, int, int]
    patrol: tuple[int, int, int]
    raid: int
    rocks: list[str]


class Wilds(Frozen):
    forest_offers: str
    most_yield: int
    lair_percent: int
    sight_percent: int
    most_floors: int
    sights: list[str]


class Enchantment(Frozen):
    months: int
    components: int
    powers: str = ""


class ItemType(Frozen):
    name: str
    trait: str
    base: str


class Levy(Frozen):
    name: str
    gear: list[str]
    cost: Amounts


class Gear(Frozen):
    name: str
    text: str
    cost: Amounts
    arms: bool = False
    skill: int = 0
    ac: int = 0
    speed: int = 0
    siege: int = 0


class War(Frozen):
    days_per_month: int
    most_lots: int
    raid_dc: int
    raid_forest: int
    sap_dc: int
    unexplored_penalty: int
    restore_dcs: list[int]
    patients: int
    salves: float
    worsening: int
    bonus: int
    cover: int
    darkness: int
    most_rounds: int
    overwhelming: int
    bombardments: int
    monsters: int
    command_skills: list[str]
    high_ground: list[str]
    damage_percent: dict[Grade, int]
    forest_days: tuple[int, int, int]
    forest_patrol: tuple[int, int, int]
    patrols: dict[int, list[Fraction]]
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
    dc: str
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
    family: str
    stage: Stage
    text: str
    by: Literal["person", "producer", "market", "unit", "gm"] = "person"
    skills: list[str] = []
    trained: bool = False
    intrudes: bool = False
    asks: list[str] = []
    words: dict[str, str] = {}
    cost: str = ""
    partial: bool = False
    """It does what the stores allow, so its effects take the cost themselves."""
    parcels: int = 0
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


class Book(Frozen):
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

    def checks_of(self, kind: OrderType) -> list[str]:
        """Every check that an order can come to."""
        found = [*kind.checks, *kind.reactions]
        for key in found:
            rows = (self.checks[key].failure, self.checks[key].moderate, self.checks[key].hard)
            found += dict.fromkeys(row.then for row in rows if row.then and row.then not in found)
        return found


Position = turn.Position[Realm, Book]
Turn = turn.Turn[Realm, Book]


class DomainCommand(turn.Command):
    def run(self, playing: turn.Turn[Realm, Any]) -> None:
        self.act(playing.under(playing.rules.domains))

    def act(self, turn: Turn) -> None:
        """As `run`, under the domain rules."""
