"""A table of plain, sensible players, for the simulator, the benchmark and the sample campaign."""

from itertools import count
from typing import TypeVar

from engine.core.dice.rolling import Dice
from engine.core.questions import Answer, CloseVote, Option, each_option, leaders
from engine.core.report import Actor
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.founding import Found
from engine.settlement.pilots.pilots import AddPilot
from engine.settlement.rules import Position
from engine.settlement.state import SettlementState, Stage
from engine.settlement.steps.actions import Act, closed, targets
from engine.settlement.steps.embark import Embark, able, crew_problem
from engine.settlement.steps.events import SettleStory
from engine.settlement.steps.flow import ONE_PRESS, MoveOn
from engine.settlement.steps.mission_report import MissionReport, Return, uneventful
from engine.settlement.steps.offers import GenerateOffers, WithdrawOffers
from engine.settlement.systems.reporting import questions_for

T = TypeVar("T")
GM = Actor(seat=1, gm=True)
Move = tuple[Actor, Command]

_NAMES = "Elara Thane Kael Marcus Oda Brannoch Sable Iven Maud Corvin Yrsa Tobit Wren Halloran Petra Osk"
_STEPS: dict[Stage, Command] = ONE_PRESS | {
    Stage.ACTIONS: MoveOn(),
    Stage.OFFERS: GenerateOffers(),
    Stage.DEPLOY: Embark(),
}
# The chance in 100 of winning, and of each pilot dying, at each difficulty.
_RISKS = {"easy": (90, 1), "medium": (80, 3), "hard": (65, 5), "very_hard": (55, 8), "nightmare": (40, 12)}
_PRIORITIES = ("treat", "build", "sell_loot", "field_repair", "threads", "prayer", "train")
_RESERVE = 60
_MOST_ANSWERED = 5


class _EveryWarning:
    def __contains__(self, warning: object) -> bool:
        return True


EVERY_WARNING = _EveryWarning()


class Autoplayer:
    """Chooses the next command for whoever the table is waiting on. Its own luck is apart from the dice."""

    def __init__(self, seed: int, players: int = 4) -> None:
        self._luck = Dice(f"luck {seed}".encode()[:64])
        self._draws = count()
        self._seats = range(2, 2 + players)
        self._grounded: int | None = None

    def _d(self, sides: int) -> int:
        return self._luck.draw(str(next(self._draws)), sides)

    def _any(self, candidates: list[T]) -> T:
        return candidates[self._d(len(candidates)) - 1]

    def next_move(self, position: Position) -> Move:
        state = position.state
        if not state.settlement.name:
            return GM, Found(name="Ashen Rest")
        seated = {pilot.seat for pilot in state.settlement.pilots}
        for seat in (*self._seats, *state.players):
            if seat not in seated:
                return Actor(seat), AddPilot(name=_next_name(state), seat=seat)
        if state.prompts:
            return self._answer(position, state.blocker or state.prompts[0])
        if state.stage is Stage.RETURN:
            return GM, Return(report=self._fight(position))
        if state.stage is Stage.DEPLOY and crew_problem(position):
            self._grounded = state.phase
            return GM, WithdrawOffers()
        return GM, _STEPS[state.stage]

    def _answer(self, position: Position, prompt: Prompt) -> Move:
        if prompt.kind == "story":
            return GM, SettleStory(prompt=prompt.id)
        if prompt.kind == "actions":
            return Actor(prompt.seat), self._act(position, prompt.seat)
        possible = (option for option in each_option(position, prompt) if not option.blocked)
        if prompt.asks != "vote":
            player = prompt.seat in position.state.players
            torn = prompt.kind in ("bargain" if player else "fate", "player_choice")
            option = self._any(list(possible)) if torn else next(possible)
            return (Actor(prompt.seat) if player else GM), Answer(prompt=prompt.id, option=option.key)
        voter = next(iter(prompt.undecided(position.state.players)), None)
        if voter is None:
            return GM, CloseVote(prompt=prompt.id, option=leaders(prompt, possible)[0].key)
        options = []
        for option in possible:
            if option.key in prompt.votes.values():
                return Actor(voter), Answer(prompt=prompt.id, option=option.key)
            options.append(option)
        return Actor(voter), Answer(prompt=prompt.id, option=self._propose(position, prompt, options).key)

    def _propose(self, position: Position, prompt: Prompt, options: list[Option]) -> Option:
        if prompt.kind == "mission":
            if not able(position) or self._grounded == position.state.phase:
                return options[-1]
            pressing = [str(offer.id) for offer in position.state.offers if offer.consequence]
            return self._any(
                [option for option in options if option.key in pressing] + options[:-1] or options
            )
        return self._any([option for option in options if not option.warning] or options)

    def _act(self, position: Position, seat: int | None) -> Act:
        settlement = position.state.settlement
        pilot = next(pilot for pilot in settlement.active if pilot.seat == seat)
        wanted = _PRIORITIES if settlement.credits > _RESERVE else ("sell_loot", "sell_scrap")
        for key in wanted:
            if key in position.rules.actions and self._d(2) == 1 and not closed(position, key):
                options = [o for o in targets(position, pilot, key) if not o.blocked and not o.warning]
                if options:
                    return Act(pilot=pilot.id, action=key, target=self._any(options).key)
        return Act(pilot=pilot.id, action=self._any(["scavenge", "scavenge", "rest", "socialize"]))

    def _fight(self, position: Position) -> MissionReport:
        mission, report = position.state.mission, uneventful(position)
        win, death = _RISKS.get(mission.difficulty if mission else "easy", _RISKS["medium"])
        report.success = self._d(100) <= win
        report.boss = report.success and mission is not None and mission.type == "boss"
        report.conscripts_died = self._d(position.state.conscripts_away + 1) - 1
        for entry in report.pilots.values():
            entry.died = self._d(100) <= death
            entry.cards_left = min(self._d(25), position.rules.numbers.largest_deck)
            entry.taint_gained = min(int(self._d(6) == 1), position.rules.pilot_stats["taint"].max)
            harm = self._d(20)
            if harm <= 5:
                entry.injuries = {"severe" if harm == 1 else "minor": 1}
        if position.rules.report_questions:
            report.answers = self._answers(position, "crew")
            for entry in report.pilots.values():
                entry.answers = self._answers(position, "pilot")
        return report

    def _answers(self, position: Position, of: str) -> dict[str, int]:
        asked = questions_for(position.rules, of)
        return {key: self._d(min(question.max, _MOST_ANSWERED) + 1) - 1 for key, question in asked.items()}


def _next_name(state: SettlementState) -> str:
    names = _NAMES.split()
    used = {pilot.name for pilot in state.settlement.pilots} | {
        grave.name for grave in state.settlement.graves
    }
    laps = (f"{name} {lap}" if lap > 1 else name for lap in count(1) for name in names)
    return next(name for name in laps if name not in used)
