"""Making a world from a seed, and founding domains in it."""

from collections.abc import Iterator
from itertools import count
from math import isqrt
from typing import Literal

from engine.core.errors import Refusal
from engine.core.names import clean, clean_reason, counted, fold
from engine.domains.map.hexes import around, distance, line
from engine.domains.map.terrain import Luck, heart_of, make_hex, plot_at, plot_hexes
from engine.domains.month.reports import changed
from engine.domains.orders.building import raise_site
from engine.domains.people import Taken, make_person, make_unit, unused
from engine.domains.planning.order_sheets import Sheet
from engine.domains.planning.ordering import audience_of
from engine.domains.rules import DomainCommand, DomainRules, Turn
from engine.domains.state import Domain, Features, Survey, World

MAX_DOMAINS = 100
MAX_RULERS = 25
LEAST_PLOTS = 4
ELBOW_ROOM = 3
MAX_FOUNDED = 20_000
"""People, their skills, sites and soldiers that a world's domains can start with between them."""


def _grow(rules: DomainRules, world: World, plots: int) -> None:
    """Draw the map out to a rectangle that holds this many plots."""
    side = isqrt(plots - 1) + 1
    for index in range(side * side if plots > side * (side - 1) else side * (side - 1)):
        names = plot_hexes(plot_at(index))
        if names[0] not in world.hexes:
            world.hexes |= {name: make_hex(rules, world.seed, name) for name in names}


def _free_heart(rules: DomainRules, world: World) -> str:
    crowded = {name for domain in world.domains.values() for name in around(domain.seat, ELBOW_ROOM - 1)}
    index = next(n for n in count() if heart_of(world.seed, plot_at(n)) not in crowded)
    _grow(rules, world, max(index + 1, LEAST_PLOTS))
    return heart_of(world.seed, plot_at(index))


def _make_habitable(rules: DomainRules, world: World, domain: Domain) -> None:
    home = world.hexes[domain.seat]
    home.terrain, home.forest, home.level, home.features = "plains", False, 1, Features()
    home.resources, home.route = dict(rules.start.land), "road"
    for name in around(domain.seat):
        if land := world.hexes.get(name):
            land.cleared, land.features.lair = True, 0
            domain.surveys[name] = Survey(cleared=True)
    ring = [name for name in around(domain.seat)[1:] if name in world.hexes]
    for key, least in rules.start.nearby.items():
        if all(world.hexes[name].resources.get(key, 0) < least for name in ring):
            world.hexes[Luck(world.seed, domain.seat).pick(key, ring)].resources[key] = least
    domain.surveys[domain.seat] = Survey(
        level=1, resources=dict(home.resources), features=Features(), cleared=True
    )
    seats = [other.seat for other in world.domains.values() if other is not domain]
    for name in line(domain.seat, min(seats, key=lambda seat: distance(seat, domain.seat))) if seats else ():
        if (land := world.hexes.get(name)) and land.route == "wild":
            land.route = "trail"


def unused_domain_name(world: World, typed: str, own: Domain | None = None) -> str:
    name = clean(typed, "domain's name")
    if any(fold(each.name) == fold(name) for each in world.domains.values() if each is not own):
        raise Refusal(f"There is already a domain called {name}. Choose another name.")
    return name


def _require_room(rules: DomainRules, domains: int) -> None:
    start = rules.start
    size = sum(1 + len(each.skills) for each in start.people) + len(start.sites)
    size += len(start.units) * rules.numbers.unit_size
    if domains * size > MAX_FOUNDED:
        most = f"{MAX_FOUNDED:,}, which is {counted(MAX_FOUNDED // size, 'domain')}"
        raise Refusal(
            f"Under this campaign's house rules a domain starts with {size:,} people, skills, sites and "
            f"soldiers. A world's limit is {most}. The GM can change or remove that pack with /pack."
        )


def found_domain(
    turn: Turn, name: str, rulers: list[int], seat: str | None = None, shared: bool = False
) -> Domain:
    rules, world, start = turn.rules, turn.state.world, turn.rules.start
    if len(world.domains) >= MAX_DOMAINS:
        raise Refusal(f"The world is full: the limit is {MAX_DOMAINS} domains.")
    if seat and (seat not in world.hexes or any(d.seat == seat for d in world.domains.values())):
        raise Refusal(f"{seat} is off the map, or already has a Town. /map shows what is free.")
    _require_room(rules, len(world.domains) + 1)
    turn.take_time()
    world.last_domain += 1
    domain = Domain(id=world.last_domain, name=name, seat=seat or _free_heart(rules, world), rulers=rulers)
    world.domains[domain.id] = domain
    _make_habitable(rules, world, domain)
    taken = Taken(domain)
    for key in (key for key in start.sites if not (shared and key == "market")):
        raise_site(turn, domain, key, domain.seat, "founding", taken)
    for each in start.people:
        wage = 0 if shared else each.wage
        make_person(turn, domain, "founding", each.title, each.level, each.skills, wage, taken)
    domain.head, domain.shared = domain.people[0].id, shared
    if shared:
        # It brings its own treasury, people and Market, and nothing that would add to its upkeep.
        return domain
    for unit in start.units:
        make_unit(turn, domain, "founding", unit, taken=taken)
    turn.section(f"{name}: the starting sheet", audience=audience_of(domain), quiet=True)
    for key, amount in {"gp": start.gp, "population": start.population, **start.stocks}.items():
        turn.add(changed(rules, domain, key, amount, "to start with"))
    return domain


def _rival_names(rules: DomainRules, world: World) -> Iterator[str]:
    for number in count():
        luck = Luck(world.seed, f"rival {number}")
        name = luck.pick("first", rules.names["domain_first"]) + luck.pick("last", rules.names["domain_last"])
        yield unused(name, (domain.name for domain in world.domains.values()))


def draw_world(turn: Turn, name: str, seed: int | None, rivals: int, settlement: str = "") -> World:
    """Make the map and the GM's domains. Players' domains that were there start afresh in it."""
    state, old = turn.state, turn.state.domains
    before = list(old.domains.values()) if old else []
    kept = [(domain.name, domain.rulers) for domain in before if domain.rulers or domain.shared]
    shared = settlement or next((domain.name for domain in before if domain.shared), "")
    if settlement:
        kept.append((settlement, []))
    if not 0 <= rivals <= MAX_DOMAINS - len(kept):
        raise Refusal(f"A world can hold at most {MAX_DOMAINS} domains, the players' included.")
    if kept or rivals:
        _require_room(turn.rules, len(kept) + rivals)
    turn.take_time()
    world = state.domains = World(name=name, seed=turn.pick("world", range(10**9)) if seed is None else seed)
    if old:
        world.month, world.last_domain = old.month, old.last_domain
    _grow(turn.rules, world, max(len(kept) + rivals, LEAST_PLOTS))
    for domain_name, rulers in kept:
        found_domain(turn, domain_name, rulers, shared=domain_name == shared)
    names = _rival_names(turn.rules, world)
    for _ in range(rivals):
        found_domain(turn, next(names), [])
    turn.section("The world's seed", audience="gm", quiet=True)
    turn.say(f"{world.seed}. /gm world makes the same map from it. It also gives away what the map hides.")
    return world


class FoundWorld(DomainCommand):
    do: Literal["found_world"] = "found_world"
    undoable = False
    log_group = "rulings"
    name: str
    seed: int | None = None
    rivals: int = 1

    def act(self, turn: Turn) -> None:
        turn.require_gm("make a world")
        if turn.state.domains:
            raise Refusal("This campaign already has a world. /gm world makes a new one.")
        name = clean(self.name, "campaign's name")
        draw_world(turn, name, self.seed, self.rivals)
        turn.section(
            f"{name} is mapped", "Land enough for everyone, as everyone will agree at first.", "good"
        )


class RemakeWorld(DomainCommand):
    do: Literal["remake_world"] = "remake_world"
    log_group = "rulings"
    seed: int | None = None
    rivals: int = 1
    reason: str = ""

    def act(self, turn: Turn) -> None:
        turn.require_gm("make a world")
        old = turn.state.world
        if any(domain.trouble for domain in old.domains.values() if domain.shared) or old.battles:
            raise Refusal(
                "Finish the battles, and let the settlement's Trouble pass or /gm set it to 0, first."
            )
        if old.month > 1 or any(domain.rulers for domain in old.domains.values()):
            turn.confirm(
                "This replaces the map and the GM's domains, and every player's domain starts afresh."
            )
        world = draw_world(turn, old.name, self.seed, self.rivals)
        turn.section("The GM draws a new world", clean_reason(self.reason), "neutral")
        turn.say(f"{len(world.hexes)} hexes and {counted(len(world.domains), 'domain')}. /map shows them.")
        paid = sum(turn.state.sheet(key).paid for key in old.domains)
        for domain in (domain for domain in world.domains.values() if domain.shared and paid):
            turn.state.orders[domain.id] = Sheet(paid=paid)
            turn.say(f"The actions spent this month still pay for {counted(paid, 'new order')}.")
        turn.report.show_board = True


def _require_apart(world: World) -> None:
    if any(domain.shared for domain in world.domains.values()):
        raise Refusal(
            "Here the players share the settlement's domain, and the GM rules the rest. /pilot add joins."
        )


def _enrol(turn: Turn, seat: int) -> None:
    if seat not in turn.state.players:
        turn.state.players.append(seat)


class FoundDomain(DomainCommand):
    do: Literal["found_domain"] = "found_domain"
    log_group = "roster"
    joins = True
    name: str
    seat: int | None = None
    """Its ruler, or None for the GM."""
    hex: str | None = None

    def act(self, turn: Turn) -> None:
        world = turn.state.world
        if self.hex or self.seat is None or self.seat != turn.actor.seat:
            turn.require_gm("found a domain for someone else")
        if self.seat is not None:
            _require_apart(world)
        if not turn.actor.gm and world.ruled_by(self.seat):
            raise Refusal("You already rule a domain. /domain shows it, and the GM can give you another.")
        rulers = [] if self.seat is None else [self.seat]
        domain = found_domain(turn, unused_domain_name(world, self.name), rulers, self.hex)
        turn.section(f"{domain.name} is founded", tone="good")
        turn.say(f"{domain.people[0].name} rules it, from a Town at {domain.seat}.")
        for seat in rulers:
            _enrol(turn, seat)
        turn.report.show_board = True


class SetRuler(DomainCommand):
    """Let a player give a domain's orders, alone or with others, or take that away."""

    do: Literal["set_ruler"] = "set_ruler"
    log_group = "roster"
    domain: int
    seat: int
    rules: bool = True

    def act(self, turn: Turn) -> None:
        turn.require_gm("choose who rules")
        domain = turn.state.world.domains[self.domain]
        _require_apart(turn.state.world)
        if (self.seat in domain.rulers) == self.rules:
            raise Refusal(f"They {'already rule' if self.rules else 'do not rule'} {domain.name}.")
        if self.rules and len(domain.rulers) >= MAX_RULERS:
            raise Refusal(f"A domain can have at most {MAX_RULERS} rulers.")
        domain.rulers = [seat for seat in domain.rulers if seat != self.seat]
        if self.rules:
            domain.rulers.append(self.seat)
            _enrol(turn, self.seat)
        turn.section(f"{domain.name} is {'now' if self.rules else 'no longer'} ruled by", seat=self.seat)
        turn.report.show_board = True
