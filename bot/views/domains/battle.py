"""A commander's private panels: the next round of a battle, and the standing doctrine."""

from collections.abc import Mapping
from typing import Any

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import PLAIN, PRIMARY, Row, Screen, button, choice, paged, route, select
from bot.views.common.status import deadline_line
from engine.core.names import listing
from engine.core.report import Note
from engine.domains.planning.sight import Sight
from engine.domains.war.battle.command import FRONTS, HANDS, LIMITS, STANCES
from engine.domains.war.battle.rounds import front_line, strength

_STANCES = {
    "fortify": "dig in, for +2 AC. It takes a check if they manoeuvre",
    "manoeuvre": "press them. A check wins +2 to attack, or a free attack if they withdraw",
    "withdraw": "fall back to your Town. It takes a check if they manoeuvre",
}


def battle_panel(campaign: Snapshot, sight: Sight, page: int = 0) -> Screen:
    """The first battle that waits on this domain, or else the first that it is in."""
    battle, side = min(sight.battles, key=lambda each: each[1].stance is not None)
    foe, line = battle.facing(side), front_line(side)
    stances = {key: text for key, text in _STANCES.items() if key != "withdraw" or not side.cornered}
    embed = card(
        f"Battle at {battle.where}: round {battle.round + 1}",
        Note(strength(side), f"{side.name} (you)"),
        Note(strength(foe), foe.name),
        *(Note(text, key.title()) for key, text in stances.items()),
        "There is no withdrawing from your own Town." if side.cornered else "",
        Note(listing((troop.name for troop in line), "then", most=4), "Concentrated Damage falls on")
        if line[1:]
        else "",
        f"You have chosen {side.stance.title()}, and can change it until the round is fought."
        if side.stance
        else "",
        flavour="Both sides choose in secret.",
    )
    embed.description = f"{embed.description}\n{deadline_line(campaign)}".strip()
    address = (sight.own.id, battle.where, battle.round)
    buttons = [
        button(
            key.title(),
            route(campaign, "stance", *address, key),
            PLAIN if side.stance else PRIMARY,
            key == side.stance,
        )
        for key in stances
    ]
    troops = [
        choice(t.name, n, f"{t.hits} hits") for n, t in enumerate(side.troops) if t.hits and t is not line[0]
    ]
    shown, arrows = paged(troops, page, lambda to: route(campaign, "fronts", sight.own.id, to))
    front = select("Put a unit first to take damage…", route(campaign, "front", *address), list(shown))
    return Screen(
        [embed],
        [
            front,
            arrows,
            buttons,
            [button("Follow my doctrine from here", route(campaign, "stance", *address))],
        ],
    )


def doctrine_panel(campaign: Snapshot, sight: Sight) -> Screen:
    def menu(hint: str, field: str, labels: Mapping[Any, str]) -> Row:
        now = getattr(sight.own.doctrine, field)
        choices = [choice(label, key, chosen=key == now) for key, label in labels.items()]
        return select(hint, route(campaign, "doctrine", sight.own.id, field), choices)

    embed = card(
        f"The doctrine of {sight.own.name}",
        "Your units follow this when you say so, when time runs out, or in a month when you gave no orders.",
        flavour="Each change is saved at once.",
    )
    rows = [
        menu("Who decides", "by_hand", HANDS),
        menu("Stance", "stance", STANCES),
        menu("Withdrawing", "withdraw_below", LIMITS),
        menu("The front line", "front", FRONTS),
    ]
    return Screen([embed], [*rows, [button("Back", route(campaign, "tab", sight.own.id, "overview"))]])
