"""Taking a change back, or rerolling it."""

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.undo import Undoable
from engine.core.errors import Refusal
from engine.core.names import number
from engine.core.report import Actor, Changed, Line, Note, Section
from engine.settlement.homecoming import Return
from engine.settlement.roster import Leave
from engine.settlement.state import Campaign

REROLL = "The GM orders a reroll"


def take_back(draft: Draft, last: Undoable, reroll: bool = False) -> None:
    """Restore the state from before a change. With `reroll`, play it again at once on new dice."""
    desk, actor, request = draft.desk, draft.actor, last.replay.request
    last.check(actor, draft.before.rules)
    unrolled = [held.text for held in desk.rolls_for_gm]
    if unrolled and not actor.gm:
        raise Refusal("A roll that followed your action is waiting for the GM's dice. Ask the GM.")
    sections = [_undone(s, reroll) for s in last.report.sections if not s.title.startswith(f"{REROLL}:")]
    if unrolled:
        sections.append(
            Section("Rolls withdrawn", lines=[Note(f"{text}: choose it again.") for text in unrolled])
        )

    draft.set_state(Campaign.model_validate_json(last.state_before), last.state_before)
    desk.epoch += 1
    desk.held.clear()
    if actor.gm:
        # Only the GM's undo gives a fresh deadline, so that a player's cannot buy time.
        desk.deadline = None
    # Leaving is not part of the game, so it outlasts an undo.
    for seat in [seat for seat in draft.state.players if desk.seats[seat].left]:
        draft.play_as(Actor(gm=True), Request(command=Leave(seat=seat), roll_rest=True))
        sections += draft.report.sections[1:]
    draft.report.sections, draft.kind, draft.seat = [], "undo", actor.seat
    if isinstance(request.command, Return):
        desk.draft = request.command.report
    if reroll:
        draft.require_gm("order a reroll")
        for key in last.replay.drawn:
            desk.rerolls[key] = desk.rerolls.get(key, 0) + 1
        again = Request(command=request.command, roll_rest=True, accepted=request.accepted)
        draft.play_as(last.replay.actor, again)
    draft.undoes = last.entry.revision
    draft.report.sections[:0] = sections
    draft.report.show_board = True
    for subject in last.report.subjects:
        draft.report.concerns(subject)


def _undone(section: Section, reroll: bool) -> Section:
    changes = [line for line in reversed(section.lines) if isinstance(line, Changed)]
    lines: list[Line] = [Note(f"{c.label} {number(c.after)} → {number(c.before)}") for c in changes]
    title = f"{REROLL if reroll else 'Undone'}: {section.title}"
    return Section(title, "", lines, "neutral", section.audience, seat=section.seat)
