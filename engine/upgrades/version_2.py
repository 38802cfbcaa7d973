"""From format 1 to format 2."""

from engine.upgrades.snapshots import Fields
from engine.upgrades.steps import Rewrite, Upgrade

FORMER = "A former player"


def _erase_names_left_behind(campaign: Fields) -> None:
    """Format 1 left a name, with no id, in the seat that someone moved out of, where leaving missed it.

    It is tied to whoever has that name now. With nobody to tie it to, it goes if anyone has left.
    """
    seats, players = campaign["desk"]["seats"], campaign["state"]["players"]
    users = {seat["name"]: seat["user"] for seat in seats.values() if seat["user"] is not None}
    someone_left = any(seat["left"] for seat in seats.values())
    for number, seat in seats.items():
        if seat["user"] is not None or seat["left"] or int(number) in players:
            continue
        if seat["name"] in users:
            seat["earlier"] = [{"user": users[seat["name"]], "name": seat["name"]}]
        elif not someone_left:
            continue
        seat.update(name=FORMER, left=True)


def _erase_exported_names_left_behind(export: Fields) -> None:
    """The same in a file, which has no ids. A name that is still at the table is erased with its owner."""
    seats, players = export["seats"], export["game"]["players"]
    seated = {seat["name"] for number, seat in seats.items() if seat.get("gm") or int(number) in players}
    if any(seat["name"] == FORMER for seat in seats.values()):
        for seat in seats.values():
            if seat["name"] not in seated:
                seat["name"] = FORMER


def _mark_vote_for_recount(campaign: Fields) -> None:
    """Format 1 left a vote open, and without a deadline, when its last undecided voter had gone."""
    desk, prompts = campaign["desk"], campaign["state"]["prompts"]
    if any(seat["left"] for seat in desk["seats"].values()) and any(prompt["votes"] for prompt in prompts):
        desk["recount_due"] = True


UPGRADE = Upgrade(
    Rewrite("Campaign", _erase_names_left_behind),
    Rewrite("Export", _erase_exported_names_left_behind),
    Rewrite("Campaign", _mark_vote_for_recount),
)
