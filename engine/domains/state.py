"""The saved state of domain play.

A `Domain` holds only what its ruler knows, true or not. What is kept from them is in `Secrets`.
People, units and orders hold tuples where they can, since the cycle collector walks every list.
"""

from collections.abc import Iterator
from typing import Literal, Protocol

from msgspec import field

from engine.core.saved import Saved
from engine.core.state import Playable
from engine.domains.month.record import Record
from engine.domains.planning.order_sheets import Order, Sheet
from engine.domains.war.battle.state import Battle, Doctrine

Status = Literal["free", "lost", "captive", "dead"]
Route = Literal["wild", "trail", "road"]
Pact = Literal["alliance", "trade", "peace"]
Amounts = dict[str, float]
"""By resource, or `gp`. Halves are exact in a float."""


class Features(Saved):
    sight: str = ""
    lair: int = 0
    """The level of the monsters that live there."""
    dungeon: int = 0
    floors: int = 0


class Hex(Saved):
    terrain: str
    forest: bool = False
    route: Route = "wild"
    rock: str = "clay"
    level: int = 1
    resources: dict[str, int] = {}
    """How many units of each it can yield in a month."""
    features: Features = field(default_factory=Features)
    cleared: bool = False


class Survey(Saved):
    """What a domain believes of a hex. None is unknown."""

    level: int | None = None
    resources: dict[str, int] | None = None
    features: Features | None = None
    cleared: bool = False
    mapped: int = 0


class Body(Saved):
    hits: int
    status: Status = "free"
    injury: int = 0
    """The level of what maimed them."""
    worsened: int = 0
    """What bad treatment has added to the DC of tending it."""
    lost_in: str = ""
    hurt_in: int = 0
    """The last month in which they were hurt."""

    @property
    def able(self) -> bool:
        return self.status == "free" and self.hits > 0


class Item(Saved):
    id: int
    name: str
    level: int
    trait: str
    bonus: int
    powers: str = ""
    purpose: str = ""
    curse: str = ""


class Person(Body, kw_only=True):
    id: int
    name: str
    title: str
    ancestry: str = "human"
    level: int = 1
    wage: int = 0
    unpaid: int = 0
    hired_in: int = 0
    skills: dict[str, int] = {}
    powers: tuple[str, ...] = ()
    feats: tuple[str, ...] = ()
    researched: tuple[str, ...] = ()
    """Talents, such as `skill/heal` or `power/Ember Lash`, that they have studied and not yet taken up."""
    once_known: tuple[str, ...] = ()
    stats: dict[str, list[int]] = {}
    """For each stat, the tiers in which it was trained."""
    experience: int = 0
    adjustments: dict[str, int] = {}
    """What the GM has added to their hits, damage, Will or AC."""
    items: list[Item] = []
    planted_in: int | None = None


class Site(Saved):
    id: int
    kind: str
    name: str
    hex: str
    level: int
    hits: int = 0
    damaged: bool = False
    pace: int = 100
    """This month's output, in percent."""


class Journey(Saved):
    route: list[str]
    """The hexes still to be entered."""
    days: int = 0
    """Already spent on the next of them."""
    cargo: str = ""
    lots: int = 0
    to: int = 0


class Unit(Saved, kw_only=True):
    id: int
    name: str
    hex: str
    level: int = 1
    speed: int = 6
    soldiers: list[Body]
    unpaid: int = 0
    raised_in: int = 0
    gear: tuple[str, ...] = ("weapons", "drill")
    journey: Journey | None = None
    patrolling: tuple[str, ...] = ()
    moved_in: int = 0
    raided_in: int = 0
    """The last month that it spent raiding away from its hex."""
    fought_in: int = 0
    driven_off_in: int = 0

    @property
    def fit(self) -> bool:
        return any(soldier.able for soldier in self.soldiers)

    @property
    def present(self) -> list[Body]:
        """Its soldiers who are neither dead nor lost."""
        return [soldier for soldier in self.soldiers if soldier.status == "free"]


class Project(Saved):
    """Work that takes months. It keeps its people busy."""

    order: Order
    months_left: int


class Prisoner(Saved):
    id: int
    name: str
    level: int
    home: int
    """The domain among whose people they are listed."""
    master: int | None
    """Whom they are thought to have served."""
    immune: bool = False
    pacified: bool = False


class Informant(Saved):
    id: int
    name: str
    home: int
    fee: int = 0
    since: int = 0


class Dossier(Saved):
    """What a domain has heard of a rival's person, site or unit."""

    name: str
    owner: int
    what: Literal["person", "site", "unit"]
    facts: dict[str, str] = {}
    level: int | None = None
    wary: tuple[int, int] = (0, 0)
    """The month through which a botched attempt has put them on guard, and by how much."""


class Edge(Saved):
    """A bonus, or if negative a raised DC."""

    why: str
    amount: int
    until: int | None
    """The last month it counts in. None lasts until a Counter-Intel succeeds."""
    to: Literal["espionage", "intruders", "clearing"] = "espionage"
    rival: int | None = None
    asset: int | None = None
    """The spy who has it, or for `intruders` the target."""
    hex: str = ""


class Terms(Saved):
    give: str
    give_amount: int
    get: str
    get_amount: int

    def reversed(self) -> "Terms":
        return Terms(give=self.get, give_amount=self.get_amount, get=self.give, get_amount=self.give_amount)


class Relation(Saved):
    allied: bool = False
    dispute: Literal["", "grievance", "war"] = ""
    trade: Terms | None = None
    snubbed_until: int = 0
    peace_in: int = 0


class Proposal(Saved, kw_only=True):
    sender: int
    pact: Pact
    terms: Terms | None = None
    """As the receiver would give and get."""
    month: int


class Wrong(Saved):
    """An attack that a domain suffered in the last month."""

    kind: Literal["raid", "siege"]
    by: int
    worth: int = 0


class Domain(Saved):
    id: int
    name: str
    seat: str
    """The hex of its Town."""
    rulers: list[int] = []
    """The seats that give its orders. With none, the GM does."""
    shared: bool = False
    """It is the Penance settlement, whose treasury and people it shares."""
    lent_market: int | None = None
    """The site that is the settlement's own Market."""
    head: int = 0
    """The person who rules it in the story."""
    gp: int = 0
    population: int = 0
    trouble: int = 0
    troubled: bool = False
    """Whether Trouble has been added this month."""
    trouble_due: int = 0
    stocks: Amounts = {}
    sites: list[Site] = []
    people: list[Person] = []
    units: list[Unit] = []
    projects: list[Project] = []
    items: list[Item] = []
    prisoners: list[Prisoner] = []
    informants: list[Informant] = []
    surveys: dict[str, Survey] = {}
    dossiers: dict[int, Dossier] = {}
    relations: dict[int, Relation] = {}
    proposals: list[Proposal] = []
    edges: list[Edge] = []
    doctrine: Doctrine = field(default_factory=Doctrine)
    besieged_by: list[int] = []
    waylaid: dict[str, int] = {}
    """How much of each order or agreement raiders have taken this month."""
    wrongs: list[Wrong] = []

    def amount(self, key: str) -> float:
        return getattr(self, key) if key in FIGURES else self.stocks.get(key, 0)

    def set_amount(self, key: str, value: float) -> None:
        if key in FIGURES:
            setattr(self, key, int(value))
        elif value:
            self.stocks[key] = float(value)
        else:
            self.stocks.pop(key, None)

    def person(self, key: int | None) -> Person | None:
        return next((person for person in self.people if person.id == key), None)

    def site(self, key: int | None) -> Site | None:
        return next((site for site in self.sites if site.id == key), None)

    def unit(self, key: int | None) -> Unit | None:
        return next((unit for unit in self.units if unit.id == key), None)

    def asset(self, key: int | None) -> "Asset | None":
        return self.person(key) or self.site(key) or self.unit(key)

    def prisoner(self, key: int | None) -> Prisoner | None:
        return next((prisoner for prisoner in self.prisoners if prisoner.id == key), None)

    def project_of(self, person: int) -> Project | None:
        return next((each for each in self.projects if person in each.order.people), None)

    def relation(self, other: int) -> Relation:
        """For reading only: a missing relation comes as a default, and changes to that are lost."""
        return self.relations.get(other) or Relation()

    def survey(self, name: str) -> Survey:
        """For reading only, like `relation`."""
        return self.surveys.get(name) or Survey()

    def dossier_on(self, owner: "Domain", asset: "Asset") -> Dossier:
        """It opens one if it has none."""
        new = Dossier(name=asset.name, owner=owner.id, what=_SUBJECTS[type(asset)])
        return self.dossiers.setdefault(asset.id, new)

    @property
    def town(self) -> Site:
        return self.sites[0]

    @property
    def assets(self) -> "Iterator[Asset]":
        yield from self.people
        yield from self.sites
        yield from self.units

    @property
    def parts(self) -> "list[Asset | Item]":
        return [*self.assets, *self.every_item]

    @property
    def every_item(self) -> list[Item]:
        return [*self.items, *(item for person in self.people for item in person.items)]


Asset = Person | Site | Unit
_SUBJECTS: dict[type, Literal["person", "site", "unit"]] = {Person: "person", Site: "site", Unit: "unit"}
FIGURES = {"gp": "gp", "population": "Population", "trouble": "Trouble"}


class Secrets(Saved):
    """What is true of a domain, and kept from its ruler."""

    edges: list[Edge] = []
    shams: dict[int, str] = {}
    """What each false hire really is."""
    spares: dict[int, list[int]] = {}
    """The domains that each brainwashed person will not act against."""


class World(Saved):
    name: str
    seed: int
    month: int = 1
    reported: bool = False
    """Whether any month has been resolved. A settlement that is moved in begins at a later one."""
    reopened: int = 0
    """How often the GM has reopened orders. It is part of every die's key."""
    idle: int = 0
    """For how many months in a row no player has touched their orders."""
    hexes: dict[str, Hex] = {}
    domains: dict[int, Domain] = {}
    secrets: dict[int, Secrets] = {}
    last_domain: int = 0
    battles: list[Battle] = []
    """Those that wait on a commander. While there are any, the month is half resolved."""
    record: Record | None = None

    @property
    def rulers(self) -> list[int]:
        """Whom the channel calls to a battle: all of them, so that the call tells nobody who is in it."""
        return sorted({seat for domain in self.domains.values() for seat in domain.rulers})

    def ruled_by(self, seat: int | None) -> list[Domain]:
        return [domain for domain in self.domains.values() if seat in domain.rulers]


class DomainState(Playable, Protocol):
    """What the domain rules need of a campaign's `State`."""

    domains: World | None
    orders: dict[int, Sheet]

    @property
    def world(self) -> World: ...

    @property
    def locked(self) -> bool: ...

    def sheet(self, domain: int) -> Sheet: ...

    def lock_orders(self) -> None: ...

    def require_month_due(self) -> None:
        """Refuse if something else must happen before the month is resolved."""
