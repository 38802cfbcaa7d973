"""A small world that takes orders through the real commands, and resolves them on typed dice."""

from functools import cache

import pytest
from msgspec.structs import replace

from engine.campaign.integrity import first_problem
from engine.campaign.play import play
from engine.campaign.state import Position, State, load_campaign_rules
from engine.core import turn
from engine.core.dice.rolling import Dice
from engine.core.report import Actor
from engine.core.saved import decode, encode
from engine.domains.founding import FoundDomain, FoundWorld
from engine.domains.gm.lists import EditWorldList
from engine.domains.map.hexes import around
from engine.domains.month.resolution import ResolveMonth
from engine.domains.planning.difficulty import odds_line
from engine.domains.planning.ordering import GiveOrder
from engine.domains.planning.plan import Plan
from engine.domains.planning.sight import Sight
from engine.domains.state import Features
from engine.settlement.autoplay import EVERY_WARNING

RULES = load_campaign_rules()
GM = Actor(seat=1, gm=True)
SEATS = range(1, 6)
TAX = 300
PURSE = 500
EDGES = [(-6, "failure"), (-5, "easy"), (-1, "easy"), (0, "moderate"), (4, "moderate"), (5, "hard")]
"""How far from the DC each band begins and ends."""
at_each_edge = pytest.mark.parametrize(("by", "grade"), EDGES)
SUCCESS = ("moderate", "hard")


def face(dc, by=0, modifier=5):
    """The face that lands this far from the DC. The starting specialists all have +5."""
    return dc + by - modifier


def text_of(sections):
    return "\n".join(str(part) for s in sections for part in (s.title, s.flavour, *s.lines))


@cache
def _founded():
    state = State()
    commands = [(FoundWorld(name="The Marches", seed=7), GM)]
    commands += [(FoundDomain(name=n, seat=s), Actor(s)) for s, n in enumerate(("Ash", "Birch", "Cedar"), 2)]
    for command, actor in commands:
        play(state, command, Dice(b"test"), RULES, actor)
    return encode(state)


class Side:
    """A domain, with what it starts with by name."""

    def __init__(self, domain):
        self.own, self.id = domain, domain.id
        self.actor = Actor(domain.rulers[0]) if domain.rulers else GM
        self.ruler, self.spy, self.warden, self.scout, self.engineer = domain.people
        self.town, self.farm, self.camp, self.market = domain.sites

    @property
    def spent(self):
        """What the first month cost in gp, the head tax aside."""
        return PURSE + TAX - self.own.gp


class WorldTable:
    """The GM's domain `g`, then the players' `a`, `b` and `c`, in the order that they were founded.

    Nobody has a feat, and there are no wages or units unless `upkeep` keeps them. A command gets exactly
    the faces passed with it, so a missing or surplus roll fails the test.
    """

    def __init__(self, upkeep=False, seed=b"test"):
        self.state, self.seed = decode(_founded(), State), seed
        self.world = self.state.world
        self.g, self.a, self.b, self.c = self.sides = [Side(each) for each in self.world.domains.values()]
        for domain in self.world.domains.values():
            domain.units = domain.units if upkeep else []
            for person in domain.people:
                person.feats, person.hits, person.wage = (), 10 + 5 * person.level, person.wage * upkeep

    def do(self, command, *faces, by=GM, seeded=False):
        dice = Dice(self.seed, list(faces), ask=not seeded, roll_rest=seeded)
        self.report = play(self.state, command, dice, RULES, by, EVERY_WARNING)
        return self.report

    def side_of(self, asset):
        return next(side for side in self.sides if side.own.asset(asset.id))

    def order(self, lead, kind, *picks, helpers=(), standing=False, **words):
        side = self.side_of(lead)
        command = GiveOrder(
            domain=side.id,
            kind=kind,
            lead=lead.id,
            picks=[str(getattr(pick, "id", pick)) for pick in picks],
            helpers=[helper.id for helper in helpers],
            standing=standing,
            words=words,
        )
        self.do(command, by=side.actor)

    def resolve(self, *faces, seeded=False):
        self.do(ResolveMonth(), *faces, seeded=seeded)
        assert first_problem(Position(self.state, RULES), SEATS) == ""

    def told(self, side):
        return text_of(self.report.seen_by(side.actor))

    def sight(self, side):
        return Sight(self.position, side.id)

    def odds(self, lead):
        """What the menu says of the order that this person or unit has."""
        sight = self.sight(self.side_of(lead))
        return odds_line(Plan.of(sight, sight.sheet.order(str(lead.id))))

    @property
    def position(self):
        return turn.Position(self.state, RULES.domains)

    def key(self, thing):
        """As the GM's commands name it."""
        return f"d{thing.id}" if isinstance(thing, Side) else f"a{self.side_of(thing).id}.{thing.id}"

    def edit(self, thing, listing, entry, adding=True):
        entry = str(getattr(entry, "id", entry))
        self.do(EditWorldList(thing=self.key(thing), list=listing, adding=adding, entry=entry))

    def give(self, side, listing, stranger):
        """Make another domain's person this one's prisoner or informant, or give it intel on them."""
        self.edit(side, listing, self.key(stranger)[1:])

    def site(self, side, kind):
        self.edit(side, "sites", kind)
        return side.own.sites[-1]

    def wilds(self, side, level=1, dungeon=0):
        """A hex beside the Town, with 3 Ore and a well in it. The domain knows only of its dungeon."""
        name = around(side.own.seat)[1]
        land = self.world.hexes[name]
        land.level, land.resources = level, {"ore": 3}
        land.features = Features(sight="A well", dungeon=dungeon, floors=3 * bool(dungeon))
        if dungeon:
            side.own.surveys[name].features = replace(land.features)
        return name

    def secret_edges(self, side):
        secrets = self.world.secrets.get(side.id)
        return [(edge.amount, edge.until) for edge in secrets.edges] if secrets else []
