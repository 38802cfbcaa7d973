"""From format 1 to format 2."""

from engine.upgrades.snapshots import Fields
from engine.upgrades.steps import Rewrite, Upgrade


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
        seat.update(name="A former player", left=True)


UPGRADE = Upgrade(Rewrite("Campaign", _erase_names_left_behind))
