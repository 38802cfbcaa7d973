"""Step 6, first half: the missions on offer and the vote between them."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Literal

from engine.core.effects import Call, Effect, Task, describe, later, procedure
from engine.core.errors import OutOfTurn, Refusal
from engine.core.names import clean
from engine.core.questions import QUESTIONS, Option
from engine.core.report import Heading, Line, Note
from engine.core.saved import copied
from engine.core.state import Prompt
from engine.core.turn import Command
from engine.settlement.effects.basic import describe_with_odds
from engine.settlement.effects.loot_lists import read_effects
from engine.settlement.rules import MissionType, Position, SettlementRules, Turn
from engine.settlement.state import Offer, Stage
from engine.settlement.steps.progress import pacing
from engine.settlement.steps.stages import require_stage

MAX_CREW = 20
BALLOT_TEXT = 80


def locked(position: Position, kind: MissionType) -> str:
    if kind.milestone and kind.milestone not in position.state.settlement.milestones:
        return f"needs the {position.rules.milestones[kind.milestone].name} milestone"
    return ""


def offer_lines(position: Position, offer: Offer, stakes: bool = True) -> list[Line]:
    rules = position.rules
    kind, difficulty = rules.mission_types[offer.type].name, rules.difficulties[offer.difficulty].name
    crew = "every able pilot" if offer.needs_everyone else f"{offer.crew} or more"
    lines: list[Line] = [
        Heading(offer.name),
        Note(f"{difficulty} {kind} · {offer.terrain} · against {rules.factions[offer.faction].name}"),
        Note(describe_with_odds(offer.reward, rules) or "none", "Reward"),
    ]
    if stakes:
        lines += [
            Note(describe_with_odds(offer.consequence, rules) or "nothing", "If ignored"),
            Note(crew, "Crew"),
        ]
    return lines


def gm_offers(position: Position) -> list[Offer]:
    """The offers that count towards the GM's two or three."""
    return [offer for offer in position.state.offers if not offer.needs_everyone]


@procedure("threaten_settlement", anywhere=True)
def threaten_settlement(turn: Turn, task: Task) -> None:
    threat = turn.rules.threat
    # An ignored threat can bring more, which would otherwise multiply from phase to phase.
    if sum(offer.needs_everyone for offer in turn.state.offers) >= turn.rules.numbers.most_offers:
        turn.say("is already on offer.", threat.name)
        return
    offer = add_offer(turn, threat.name, threat.type, threat.difficulty)
    offer.terrain, offer.consequence, offer.needs_everyone = threat.terrain, list(threat.consequence), True
    loss = describe(threat.consequence, turn.rules)
    turn.say(f"will be offered in Step 6. Unless every able pilot flies it: {loss}.", threat.name)


def _enemies(position: Position) -> list[str]:
    return [key for key in position.rules.factions if key != position.state.settlement.faction]


def add_offer(turn: Turn, name: str, type_key: str, difficulty: str) -> Offer:
    """An offer with its difficulty's usual reward, any enemy and terrain, and no consequence."""
    rules, kind = turn.rules, turn.rules.mission_types[type_key]
    offer = Offer(
        id=turn.state.new_id(),
        name=name,
        type=type_key,
        difficulty=difficulty,
        faction=turn.pick("enemy", _enemies(turn)),
        terrain=kind.terrain or turn.pick("terrain", rules.terrains),
        crew=kind.crew or rules.numbers.minimum_crew,
        reward=list(rules.difficulties[difficulty].reward),
        consequence=[],
    )
    turn.state.offers.append(offer)
    return offer


def _require_drafting(turn: Turn) -> None:
    turn.require_gm("prepare the mission offers")
    require_stage(turn, Stage.OFFERS)


class GenerateOffers(Command):
    """Fill the offers up to the most allowed, and put them to the vote."""

    do: Literal["generate_offers"] = "generate_offers"
    draws = True
    log_group = "missions"

    def run(self, turn: Turn) -> None:
        _require_drafting(turn)
        rules, written = turn.rules, gm_offers(turn)
        count = rules.numbers.most_offers - len(written)
        has_stakes = any(offer.consequence for offer in written)
        stakes_on = turn.pick("stakes", range(count)) if count > 0 and not has_stakes else None
        open_types = [key for key, kind in rules.mission_types.items() if not locked(turn, kind)]
        for index in range(count):
            used = {offer.type for offer in turn.state.offers}
            key = turn.pick("offer type", [key for key in open_types if key not in used] or open_types)
            kind, difficulty = rules.mission_types[key], turn.pick("difficulty", pacing(turn).difficulties)
            offer = add_offer(turn, turn.pick("offer name", kind.titles), key, difficulty)
            offer.reward += kind.bonus
            offer.consequence = list(kind.consequence) if index == stakes_on else []
        OpenVote().run(turn)


class WriteOffer(Command):
    """Add an offer. What the GM leaves out is filled in."""

    do: Literal["write_offer"] = "write_offer"
    log_group = "missions"
    name: str
    type: str = "skirmish"
    difficulty: str = "medium"
    faction: str = ""
    terrain: str = ""
    reward: str = ""
    consequence: str = ""
    crew: int | None = None

    def run(self, turn: Turn) -> None:
        _require_drafting(turn)
        rules = turn.rules
        kind, difficulty = rules.mission_types.get(self.type), rules.difficulties.get(self.difficulty)
        if kind is None or difficulty is None or (self.faction and self.faction not in rules.factions):
            raise Refusal("That type, difficulty or faction does not exist.")
        if reason := locked(turn, kind):
            turn.forbid(f"{kind.name} {reason}. See /settlement for how close it is.")
        if len(gm_offers(turn)) >= rules.numbers.most_offers:
            raise Refusal(f"There are already {rules.numbers.most_offers} offers. Remove one first.")
        offer = add_offer(turn, clean(self.name, "mission's name"), self.type, self.difficulty)
        offer.faction = self.faction or offer.faction
        details = self.model_dump(include={"terrain", "reward", "consequence", "crew"})
        AmendOffer(offer=offer.id, **details).run(turn)


class AmendOffer(Command):
    """Change the parts that are given. `none` empties a reward or a consequence."""

    do: Literal["amend_offer"] = "amend_offer"
    log_group = "missions"
    offer: int
    terrain: str = ""
    reward: str = ""
    consequence: str = ""
    crew: int | None = None

    def run(self, turn: Turn) -> None:
        _require_drafting(turn)
        offer = find_offer(turn, self.offer)
        if self.crew is not None:
            if not 1 <= self.crew <= MAX_CREW:
                raise Refusal(f"The smallest crew must be from 1 to {MAX_CREW}.")
            offer.crew = self.crew
        if self.terrain.strip():
            offer.terrain = clean(self.terrain, "terrain")
        if self.reward.strip():
            offer.reward = read_effects(turn.rules, self.reward)
        if self.consequence.strip():
            offer.consequence = read_effects(turn.rules, self.consequence, harmful=True)
        turn.section(f"Offer drafted: {offer.name}", audience="gm", quiet=True)


def find_offer(position: Position, offer_id: int) -> Offer:
    for offer in position.state.offers:
        if offer.id == offer_id:
            return offer
    raise OutOfTurn("That offer is out of date: it has been removed.")


class RemoveOffer(Command):
    do: Literal["remove_offer"] = "remove_offer"
    log_group = "missions"
    offer: int

    def run(self, turn: Turn) -> None:
        _require_drafting(turn)
        offer = find_offer(turn, self.offer)
        if offer.needs_everyone:
            raise Refusal("The Catastrophe put that mission on offer, so it stays.")
        turn.state.offers.remove(offer)
        turn.section(f"Offer removed: {offer.name}", audience="gm", quiet=True)


class OpenVote(Command):
    do: Literal["open_vote"] = "open_vote"
    log_group = "missions"

    def run(self, turn: Turn) -> None:
        _require_drafting(turn)
        fewest = turn.rules.numbers.fewest_offers
        if len(turn.state.offers) < fewest:
            turn.forbid(f"The table needs at least {fewest} offers. Write another, or generate the rest.")
        stage = pacing(turn)
        turn.section(
            f"Mission {turn.state.settlement.missions + 1}: the offers", f"{stage.name}. {stage.text}"
        )
        for offer in turn.state.offers if turn.narrated else ():
            turn.add(*offer_lines(turn, offer))
        turn.state.stage = Stage.VOTE
        turn.ask("mission", "Next mission", asks="vote", blocking=True)


class WithdrawOffers(Command):
    """Go back from the vote or the crew to the GM's draft."""

    do: Literal["withdraw_offers"] = "withdraw_offers"
    log_group = "missions"

    def run(self, turn: Turn) -> None:
        turn.require_gm("withdraw the offers")
        state = turn.state
        state.drop_prompts("mission", "deploy")
        require_stage(turn, Stage.VOTE, Stage.DEPLOY)
        state.stage, state.mission = Stage.OFFERS, None
        for pilot in state.settlement.pilots:
            pilot.deploy = None
        turn.section("The GM takes the offers back")
        turn.say("Votes and crew choices are cleared.")


_STAY_HOME = (Task(Call(name="stay_home")),)


def _gist(rules: SettlementRules, effects: list[Effect]) -> str:
    text = describe(effects, rules)
    return text if len(text) <= BALLOT_TEXT else shorten(text, BALLOT_TEXT, placeholder=" …")


@QUESTIONS.register("mission")
def _ballot(position: Position, prompt: Prompt) -> Iterator[Option]:
    rules = position.rules
    for offer in position.state.offers:
        terms = (
            f"{rules.difficulties[offer.difficulty].name} {rules.mission_types[offer.type].name}",
            _gist(rules, offer.reward),
            f"if ignored, {_gist(rules, offer.consequence)}" if offer.consequence else "",
        )
        yield Option(
            str(offer.id), offer.name, [later(take_offer, offer.id)], " · ".join(filter(None, terms))
        )
    yield Option("home", "Stay home", _STAY_HOME, "Ignores every offer")


@procedure("take_offer")
def take_offer(turn: Turn, task: Task, offer_id: int) -> None:
    turn.state.mission = copied(find_offer(turn, offer_id))
    turn.state.stage = Stage.DEPLOY
