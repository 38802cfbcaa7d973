"""Taking a change back, or rerolling it."""

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.formats.saving import json_size, load
from bot.campaigns.snapshot import LARGE_JSON, are_long
from bot.campaigns.undo import Undoable
from engine.campaign.state import State
from engine.core.errors import Refusal
from engine.core.names import number
from engine.core.report import Actor, Changed, Line, Note, Section
from engine.domains.planning.undoing import lock_again, orders_before
from engine.settlement.pilots.roster import Leave
from engine.settlement.steps.mission_report import Return


def take_back(draft: Draft, last: Undoable, reroll: bool = False) -> None:
    """Restore the state from before a change. With `reroll`, play it again at once on new dice."""
    desk, actor, request = draft.desk, draft.actor, last.replay.request
    last.check(actor, draft.before.rulebook)
    if are_long([last.entry]) or json_size(last.state_before) > LARGE_JSON:
        draft.take_time()
    unrolled = [held.text for held in desk.rolls_for_gm]
    if unrolled and not actor.gm:
        raise Refusal("A roll that followed your action is waiting for the GM's dice. Ask the GM.")
    sections = [_undone(s, reroll) for s in last.report.sections[last.report.rerolled :]]
    if last.report.month:
        # The GM's dice for each domain would each come back as an empty card.
        sections = [each for each in sections if each.lines or each.audience != "gm"] or sections
    taken_back = len(sections)
    if unrolled:
        sections.append(
            Section("Rolls withdrawn", lines=[Note(f"{text}: choose it again.") for text in unrolled])
        )

    restored = _restored(draft.state, last, reroll)
    if restored.packs != draft.state.packs:
        draft.take_time()
    draft.set_state(restored, last.state_before)
    if last.report.month and not reroll and not draft.state.mid_battle:
        locked = (
            f"They stay as they were, unless the GM unlocks them with /gm reopen. {last.dice_note}".strip()
        )
        sections.append(Section(f"The orders for month {last.report.month} are locked", lines=[Note(locked)]))
    if not last.discreet:
        desk.epoch += 1
        desk.held.clear()
    if actor.gm and not last.discreet:
        # Only the GM's undo gives a fresh deadline, so that a player's cannot buy time.
        desk.deadline = None
    # Leaving is not part of the game, so it outlasts an undo.
    for seat in [seat for seat in draft.state.players if desk.seats[seat].left]:
        draft.play_as(Actor(gm=True), Request(command=Leave(seat=seat), roll_rest=True))
        sections += draft.report.sections[1:]
    draft.report.sections, draft.kind = [], "undo"
    if isinstance(request.command, Return):
        desk.draft = request.command.report
    if reroll:
        draft.require_gm("order a reroll")
        for key in last.replay.drawn:
            desk.rerolls[key] = desk.rerolls.get(key, 0) + 1
        again = Request(command=request.command, roll_rest=True, accepted=list(request.accepted))
        draft.play_as(last.replay.actor, again)
        _credit_roller(draft, last)
        draft.report.rerolled = taken_back
    draft.act_as(actor.seat)
    draft.undoes = last.entry.revision
    draft.report.sections[:0] = sections
    draft.report.show_board = not last.discreet
    for subject in last.report.subjects:
        draft.report.concerns(subject)
    if not last.discreet:
        draft.close_decided_vote()


def _credit_roller(draft: Draft, last: Undoable) -> None:
    """A reroll is the GM's, made for whoever the roll was for."""
    report, earlier = draft.report, last.report
    if earlier.month:
        # It may have been a commander's choice that brought the month's news, and who fought is a secret.
        return
    if earlier.on_behalf_of is not None:
        report.on_behalf_of, report.for_holder = earlier.on_behalf_of, earlier.for_holder
    elif last.entry.seat not in (None, draft.actor.seat):
        report.on_behalf_of, report.for_holder = last.entry.seat, earlier.by_holder or 0


def _restored(now: State, last: Undoable, reroll: bool) -> State:
    state = load(last.state_before)
    state.shelf = now.shelf
    if any(pack.digest not in now.shelf for pack in state.packs):
        raise Refusal("That is too many changes of pack ago to undo. /pack add can bring the old rules back.")
    orders = orders_before(now, last.replay.orders, last.replay.order_keys)
    if last.report.month:
        lock_again(orders, state, now, reroll)
    state.keep_orders(orders)
    return state


def _put_back(section: Section) -> list[Line]:
    """One line for each figure that ended up different, however often it changed."""
    runs: dict[tuple[str, int | None], list[Changed]] = {}
    for line in section.lines:
        if isinstance(line, Changed):
            runs.setdefault((line.label, line.subject), []).append(line)
    return [
        Note(f"{label} {number(run[-1].after)} → {number(run[0].before)}")
        for (label, _), run in runs.items()
        if run[-1].after != run[0].before
    ]


def _undone(section: Section, reroll: bool) -> Section:
    title = f"{'The GM orders a reroll' if reroll else 'Undone'}: {section.title}"
    return Section(
        title,
        "",
        _put_back(section),
        "neutral",
        section.audience,
        section.quiet and section.audience != "table",
        section.seat,
        section.holder,
    )
