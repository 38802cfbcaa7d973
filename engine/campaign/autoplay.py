"""Whole campaigns, played through the real engine by simulated people."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from engine.campaign.crossings import OpenDiplomacy, is_envoy
from engine.campaign.joining import TurnOnDomains
from engine.campaign.play import play
from engine.campaign.state import CampaignRules, RulebookChoice, State
from engine.core.dice.rolling import Dice
from engine.core.errors import Refusal
from engine.core.report import Actor, Report
from engine.core.turn import Command, Position
from engine.domains import rules as domain_rules
from engine.domains.autoplay import AutoRuler
from engine.domains.founding import FoundDomain, FoundWorld
from engine.domains.month.resolution import ResolveMonth
from engine.domains.planning.ordering import SetReady
from engine.domains.planning.steward import CallSteward
from engine.settlement.autoplay import EVERY_WARNING, GM, Autoplayer
from engine.settlement.founding import blank
from engine.settlement.state import Stage
from engine.settlement.steps.actions import Act, Pass
from engine.settlement.steps.events import SettleStory

RULERS = {2: "Ashvale", 3: "Brindle", 4: "Carrow"}


Played = Iterator[tuple[State, Report]]


class Simulation:
    def __init__(self, rules: CampaignRules, seed: int, state: State, careful: bool = True) -> None:
        self.rules = rules
        self.state = state
        self.ruler = AutoRuler(seed, careful)
        self._careful = careful
        self._dice_seed = f"dice {seed}".encode()[:64]

    @property
    def domain_position(self) -> domain_rules.Position:
        return Position(self.state, self.rules.domains)

    def play(self, actor: Actor, command: Command) -> tuple[State, Report]:
        today = f"month {self.state.phase}"
        return self.state, play(
            self.state, command, Dice(self._dice_seed), self.rules, actor, EVERY_WARNING, today
        )

    def give_orders(self, actor: Actor, domain: int) -> Played:
        for command in self.ruler.month(self.domain_position, domain, sites_too=not self._careful):
            if isinstance(command, SetReady):
                with suppress(Refusal):
                    yield self.play(actor, CallSteward(domain=domain))
            yield self.play(actor, command)

    def resolve(self) -> Played:
        yield self.play(GM, ResolveMonth())
        while battles := self.state.world.battles:
            domain = self.state.world.domains[battles[0].undecided[0].commander or 0]
            yield self.play(Actor(domain.rulers[0]), self.ruler.command(battles[0], domain.id))


def simulate_settlement(rules: CampaignRules, seed: int, phases: int) -> Played:
    """Four players, until `phases` have ended or the campaign has."""
    table, players = Simulation(rules, seed, State(home=blank(rules).settlement)), Autoplayer(seed)
    while table.state.phase <= phases and table.state.stage is not Stage.ENDED:
        yield table.play(*players.next_move(Position(table.state, rules)))


def simulate_domains(rules: CampaignRules, seed: int, months: int, careful: bool = True) -> Played:
    """Three rulers, and one domain that the GM leaves to its steward."""
    table = Simulation(rules, seed, State(), careful)
    yield table.play(GM, FoundWorld(name="The Marches", seed=seed))
    for seat, name in RULERS.items():
        yield table.play(Actor(seat), FoundDomain(name=name, seat=seat))
    for _ in range(months):
        for seat in RULERS:
            yield from table.give_orders(Actor(seat), table.state.world.ruled_by(seat)[0].id)
        yield from table.resolve()


def _joined_move(table: Simulation, move: tuple[Actor, Command]) -> tuple[Actor, Command]:
    """Now and then a player spends an action on an order, and the GM has an envoy open diplomacy."""
    (actor, command), own = move, table.state.shared
    assert own is not None
    prompt = table.state.prompt(command.prompt) if isinstance(command, SettleStory) else None
    if prompt and is_envoy(prompt):
        sender = table.ruler.any([key for key in table.state.world.domains if key != own.id])
        return actor, OpenDiplomacy(prompt=prompt.id, sender=sender)
    if isinstance(command, Act | Pass) and table.ruler.any((True, False, False)):
        wanted = next(table.ruler.month(table.domain_position, own.id, sites_too=True))
        return move if isinstance(wanted, SetReady) else (actor, wanted)
    return move


def simulate_both(rules: CampaignRules, seed: int, phases: int) -> Played:
    """A settlement's four players, and a GM who plays two rival domains."""
    table, players = Simulation(rules, seed, State(home=blank(rules).settlement)), Autoplayer(seed)
    state = table.state
    yield table.play(*players.next_move(Position(state, rules)))
    yield table.play(GM, TurnOnDomains(seed=seed, rivals=2))
    while state.phase <= phases and not state.ending:
        if state.stage is Stage.MONTH and not state.blocker:
            for domain in [domain for domain in state.world.domains.values() if not domain.shared]:
                yield from table.give_orders(GM, domain.id)
            yield from table.resolve()
        else:
            yield table.play(*_joined_move(table, players.next_move(Position(state, rules))))


def simulate(rules: CampaignRules, seed: int, phases: int, rulebook_choice: RulebookChoice) -> Played:
    simulators: dict[RulebookChoice, Callable[[CampaignRules, int, int], Played]] = {
        "settlement": simulate_settlement,
        "domains": simulate_domains,
        "both": simulate_both,
    }
    return simulators[rulebook_choice](rules, seed, phases)
