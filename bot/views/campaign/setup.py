"""What the GM's set-up panel has in every campaign."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.screen import PRIMARY, Row, button, choice, route, select
from engine.core.report import Note

SAVED = "Each change is saved at once."
DICE_MODES = {
    "keeper": ("Keeper rolls; GM may type dice", False, False),
    "keeper_players": ("Keeper rolls; anyone may type dice", False, True),
    "real": ("Real dice; the GM types them", True, False),
    "real_players": ("Real dice; players type their own", True, True),
}


def table_rows(campaign: Snapshot, modes: dict[str, tuple[str, bool, bool]]) -> list[Row]:
    desk = campaign.desk
    now = [desk.ask_for_dice, desk.players_type_dice]
    dice = [choice(label, key, chosen=flags == now) for key, (label, *flags) in modes.items()]
    joining = button(
        "Close joining" if desk.open_to_join else "Open joining",
        route(campaign, "joining", int(not desk.open_to_join)),
    )
    return [
        select("Dice", route(campaign, "dice"), dice),
        [
            joining,
            button("House rules", route(campaign, "packs")),
            button("Done", route(campaign, "board"), PRIMARY),
        ],
    ]


def who_joins(campaign: Snapshot) -> Note:
    return Note(
        "anyone in the channel" if campaign.desk.open_to_join else "only those the GM adds", "Who can join"
    )
