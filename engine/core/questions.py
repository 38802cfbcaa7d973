"""The options of a prompt, and answering it alone or by vote."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from engine.core.effects import Task
from engine.core.errors import OutOfTurn, Refusal
from engine.core.names import listing
from engine.core.registry import Registry
from engine.core.state import Game, Playable, Prompt
from engine.core.turn import Command, Position, Turn


@dataclass(slots=True)
class Option:
    key: str
    label: str
    tasks: Sequence[Task] = ()
    detail: str = ""
    blocked: str = ""
    """Why it cannot be chosen now."""
    final: bool = False
    """Whether that reason is one that not even the GM can override."""
    warning: str = ""
    """What the chooser must confirm."""
    personal: bool = False
    """Nobody may choose it on the player's behalf."""


QUESTIONS: Registry[Callable[[Any, Prompt], Iterable[Option]]] = Registry()
"""What lists the options of each kind of prompt."""


def no_options(position: Position[Game, Any], prompt: Prompt) -> Iterable[Option]:
    """For a kind that has a command of its own in place of `Answer`."""
    return ()


def each_option(position: Position[Game, Any], prompt: Prompt) -> Iterable[Option]:
    lister = QUESTIONS.get(prompt.kind)
    return lister(position, prompt) if lister else ()


def options_of(position: Position[Game, Any], prompt: Prompt) -> list[Option]:
    return list(each_option(position, prompt))


def choose(turn: Turn[Playable, Any], options: Iterable[Option], key: str, final: bool = False) -> Option:
    """The option with this key, once it is known to be allowed and confirmed."""
    option = next((option for option in options if option.key == key), None)
    if option is None:
        raise Refusal("That option is no longer on offer. Choose again.")
    if option.blocked and (final or option.final or option.personal):
        raise Refusal(f"{option.label}: {option.blocked}.")
    if option.blocked:
        turn.forbid(f"{option.label}: {option.blocked}.")
    if option.personal and turn.report.on_behalf_of is not None:
        raise Refusal("Only the pilot's own player can agree to that. Not even the GM can do it for them.")
    if option.warning:
        turn.confirm(option.warning)
    return option


def open_prompt(position: Position[Game, Any], prompt_id: int, kind: str | None = None) -> Prompt:
    prompt = position.state.prompt(prompt_id)
    if prompt is None or kind not in (None, prompt.kind):
        raise OutOfTurn("That question is out of date: it has been answered or withdrawn.")
    return prompt


def leaders(prompt: Prompt, options: Iterable[Option]) -> list[Option]:
    """The possible options with the most votes. Before any vote, that is all of them."""
    tally = Counter(prompt.votes.values())
    possible = [option for option in options if not option.blocked]
    most = max((tally[option.key] for option in possible), default=0)
    return [option for option in possible if tally[option.key] == most]


def resolve(turn: Turn[Game, Any], prompt: Prompt, option: Option, closer: str = "") -> None:
    turn.state.prompts = [each for each in turn.state.prompts if each.id != prompt.id]
    turn.dice.ask |= prompt.real_dice
    turn.section(f"{prompt.title}: {option.label}")
    if prompt.asks == "vote":
        votes = sum(key == option.key for key in prompt.votes.values())
        players = len(turn.state.players)
        tally = f"{votes} of {players} players voted for this." if votes else "Nobody voted."
        turn.say(f"{tally} {closer}".strip())
    turn.run([*option.tasks, *prompt.then])


def _voted_for(position: Position[Game, Any], prompt: Prompt) -> Iterator[Option]:
    """Stops at the last of them, since a merchant can have hundreds of options."""
    wanted = set(prompt.votes.values())
    return islice((option for option in each_option(position, prompt) if option.key in wanted), len(wanted))


def winner(position: Position[Game, Any], prompt: Prompt) -> Option | None:
    """What has a majority, or leads alone once nobody is undecided. A tie is left to the GM."""
    players = position.state.players
    ahead = leaders(prompt, _voted_for(position, prompt))
    votes = sum(key == ahead[0].key for key in prompt.votes.values()) if len(ahead) == 1 else 0
    return ahead[0] if votes * 2 > len(players) or (votes and not prompt.undecided(players)) else None


def count_votes(turn: Turn[Game, Any], prompt: Prompt) -> None:
    if option := winner(turn, prompt):
        resolve(turn, prompt, option)


def apply_default(turn: Turn[Game, Any], prompt: Prompt) -> None:
    """What a passed deadline does to a question. With no harmless option, it stays open for the GM."""
    if prompt.asks == "vote":
        prompt.lapsed = True
        if prompt.votes:
            count_votes(turn, prompt)
            return
    for option in options_of(turn, prompt):
        if option.key == prompt.default and not option.blocked:
            resolve(turn, prompt, option)


class Answer(Command):
    """Choose an option, or vote for it."""

    do: Literal["answer"] = "answer"
    log_group = "answers"
    prompt: int
    option: str
    voter: int | None = None
    """The absent player whose vote the GM is casting."""

    def run(self, turn: Turn[Game, Any]) -> None:
        prompt = open_prompt(turn, self.prompt)
        if prompt.asks == "vote":
            self._vote(turn, prompt)
            return
        if prompt.asks == "seat":
            turn.act_for(prompt.seat, "another player")
        else:
            turn.require_gm("answer that")
        resolve(turn, prompt, choose(turn, each_option(turn, prompt), self.option))

    def _vote(self, turn: Turn[Game, Any], prompt: Prompt) -> None:
        seat, players = turn.actor.seat, turn.state.players
        if self.voter is not None:
            seat = self.voter
            turn.act_for(seat, "another player")
            if seat not in players:
                raise Refusal("That person is not a player in this campaign.")
        if seat is None or seat not in players:
            if not turn.actor.gm:
                raise Refusal("Only players vote. Join with /pilot add.")
            CloseVote(prompt=self.prompt, option=self.option, sure=not players).run(turn)
            return
        if prompt.votes.get(seat) == self.option:
            raise Refusal("That vote is already counted.")
        option = choose(turn, each_option(turn, prompt), self.option, final=True)
        # A late vote reopens the count, so that one voice cannot close it alone.
        prompt.votes[seat], prompt.lapsed = option.key, False
        turn.section(f"{prompt.title}: a vote for {option.label}", quiet=seat == turn.actor.seat)
        count_votes(turn, prompt)


class Recount(Command):
    """Close the open vote if it is decided, as it can be once a voter has gone."""

    do: Literal["recount"] = "recount"
    undoable = False
    log_group = "answers"

    def run(self, turn: Turn[Game, Any]) -> None:
        turn.require_gm("count the votes")
        if vote := turn.state.blocker:
            count_votes(turn, vote)


class CloseVote(Command):
    """The GM closes a vote early on its leader, or breaks a tie."""

    do: Literal["close_vote"] = "close_vote"
    log_group = "answers"
    prompt: int
    option: str
    sure: bool = True

    def run(self, turn: Turn[Game, Any]) -> None:
        turn.require_gm("close a vote")
        prompt = open_prompt(turn, self.prompt)
        if prompt.asks != "vote":
            raise Refusal("That question is not a vote.")
        options = options_of(turn, prompt)
        option = choose(turn, options, self.option, final=True)
        ahead = leaders(prompt, options)
        if option not in ahead:
            names = listing((leader.label for leader in ahead), "or", most=4)
            raise Refusal(f"The vote can only close on what leads it: {names}.")
        if not self.sure:
            turn.confirm(f"You have no vote, but as GM you can close this one now on “{option.label}”.")
        resolve(turn, prompt, option, "The GM closed the vote.")
