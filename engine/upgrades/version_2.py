"""From format 1 to format 2."""

from itertools import takewhile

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


def _is_envoy(story: Fields) -> bool:
    """Format 1 knew an envoy by its title."""
    return str(story.get("title")).startswith("Faction Envoy")


def _tag_envoy(story: Fields) -> None:
    if _is_envoy(story):
        story.setdefault("envoy", True)


def _tag_waiting_envoy(prompt: Fields) -> None:
    if prompt["kind"] == "story" and _is_envoy(prompt):
        prompt["origin"] = {"do": "story", "title": prompt["title"], "envoy": True}


def _count_rerolled(report: Fields) -> None:
    """Format 1 knew what a reroll took back by its titles."""
    titles = (section["title"] for section in report.get("sections", []))
    if rerolled := list(takewhile(lambda title: title.startswith("The GM orders a reroll:"), titles)):
        report["rerolled"] = len(rerolled)


def _say_what_order_counts_as(order: Fields) -> None:
    """In format 1 its family decided. A pack that names no family changes neither."""
    if order.get("family") in ("Espionage", "Military", "Diplomacy"):
        order.setdefault("counts_as", order["family"].lower())
    elif "family" in order:
        order.setdefault("counts_as", "other")


UPGRADE = Upgrade(
    Rewrite("Campaign", _erase_names_left_behind),
    Rewrite("Export", _erase_exported_names_left_behind),
    Rewrite("Campaign", _mark_vote_for_recount),
    Rewrite("effect:story", _tag_envoy),
    Rewrite("Prompt", _tag_waiting_envoy),
    Rewrite("Report", _count_rerolled),
    Rewrite("domains.OrderType", _say_what_order_counts_as),
)
