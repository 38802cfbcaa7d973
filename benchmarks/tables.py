"""Settlement campaigns for the benchmarks, and their players' moves, worked out before any clock starts."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count

from bot.campaigns.changing import Edit
from bot.campaigns.desk import Desk, Request, Seat
from bot.campaigns.draft import Caller
from bot.campaigns.formats.importing import Imported
from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot
from engine.campaign.play import play
from engine.campaign.state import Position, State, load_campaign_rules
from engine.core.dice.rolling import Dice
from engine.core.questions import Answer
from engine.core.saved import copied
from engine.settlement.autoplay import EVERY_WARNING, GM, Autoplayer, Move
from engine.settlement.founding import Found, SetSheet, blank
from engine.settlement.gm.corrections import GiveLoot
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.state import Stage
from engine.settlement.steps.embark import Embark, crew, crew_problem

GUILD = 1
GM_SEAT = 1
SEATS = range(2, 6)
"""The players'. A user's id is their seat's number."""
PILOTS = FULL_CREW = 8
# The baseline's campaign has 8 pilots, 10 buildings and 40 items. The rules allow 9 buildings.
BUILDINGS = "forge infirmary chapel workshop library farm mine trading_post market_2"
ITEMS = "10 Rifle, 10 Longsword, 10 Charm, 10 Coolant"
_interactions = count(1)


def caller(seat: int | None) -> Caller:
    return Caller(seat or 0, f"Player {seat}", datetime.now(UTC), next(_interactions))


def playing(request: Request) -> Edit:
    return lambda draft: draft.play(request)


class LastingTable(Autoplayer):
    """Simulated players whose GM keeps the settlement alive and its roster full, for any number of phases."""

    def __init__(self, seed: int, pilots: int = PILOTS) -> None:
        super().__init__(seed, len(SEATS))
        self._pilots = pilots

    def next_move(self, position: Position) -> Move:  # type: ignore[override]
        state, home = position.state, position.state.settlement
        if state.blocker and state.blocker.kind == "collapse":
            return GM, Answer(prompt=state.blocker.id, option="reprieve")
        if state.stage is Stage.RETURN and len(home.pilots) < self._pilots:
            seat = min(SEATS, key=[pilot.seat for pilot in home.pilots].count)
            return GM, AddPilot(name=f"Pilot {state.last_id}", seat=seat)
        floors = {"credits": 25 * self._pilots, "population": 20, "stability": home.instability // 2}
        short = {key: least for key, least in floors.items() if getattr(home, key) < least}
        if state.stage is Stage.RETURN and short:
            return GM, SetSheet(figures=short)
        deploying = state.stage is Stage.DEPLOY and not state.blocker
        if deploying and len(crew(position)) >= FULL_CREW and not crew_problem(position):
            return GM, Embark()
        return super().next_move(position)


def moves(state: State, dice_seed: bytes, seed: int) -> Iterator[Move]:
    """Plays on in `state` without end. Dice are keyed, so a campaign with this seed can repeat the moves."""
    table, rules = LastingTable(seed), load_campaign_rules()
    while True:
        actor, command = table.next_move(Position(state, rules))
        yield actor, command
        play(state, command, Dice(dice_seed), rules, actor, EVERY_WARNING)


def at_phase(phase: int, seed: int, stage: Stage = Stage.RETURN) -> State:
    """A settlement that began with the baseline's possessions, and has been played up to this moment."""
    rules = load_campaign_rules()
    state, dice_seed = State(home=blank(rules).settlement), f"dice {seed}".encode()
    for command in (Found(name="Ashen Rest"), SetSheet(buildings=BUILDINGS.split()), GiveLoot(loot=ITEMS)):
        play(state, command, Dice(dice_seed), rules, GM, EVERY_WARNING)
    for _ in moves(state, dice_seed, seed):
        ready = state.stage is stage and not state.blocker and len(state.settlement.pilots) == PILOTS
        if state.phase >= phase and ready:
            break
    return state


def script(campaign: Snapshot, seed: int, phases: int) -> list[Move]:
    state, found = copied(campaign.state), []
    for move in moves(state, campaign.row.seed, seed):
        if state.phase >= campaign.state.phase + phases:
            break
        found.append(move)
    return found


async def adopt(service: Campaigns, channel: int, state: State) -> Snapshot:
    """Store it as the campaign of this channel, with everyone seated."""
    desk = Desk(seats={seat: Seat(user=seat, name=f"Player {seat}") for seat in (GM_SEAT, *SEATS)})
    outcome = await service.adopt(GUILD, channel, caller(GM_SEAT), Imported(state, desk, GM_SEAT, []))
    for owed in outcome.owed:
        service.store.writer.settle_soon(owed)
    return outcome.campaign
