"""From what people type to what the engine needs, and the suggestions that help them type it."""

import logging
import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from typing import Any, NamedTuple, Protocol

import discord
from discord import app_commands

from bot.campaigns.service import Campaigns
from bot.campaigns.snapshot import Snapshot
from bot.interactions.context import Context, KeeperClient, NoCampaign
from bot.views.campaign.seats import seat_summary
from bot.views.common.text import clip
from bot.views.rulebooks import views_of
from engine.campaign.state import CampaignRules
from engine.core.errors import Refusal
from engine.core.names import fold, match, search
from engine.core.questions import Option
from engine.core.report import ONLOOKER, Actor

Name = app_commands.Range[str, 1, 100]
Faces = app_commands.Range[str, 1, 400]
Text = app_commands.Range[str, 1, 500]
Figure = app_commands.Range[int, -1_000_000, 1_000_000]
Count = app_commands.Range[int, 0, 1_000_000]

FACES_HELP = "Faces of real dice, in the order rolled, such as: 3 4"
IN_ONE_WORLD: dict[Any, Any] = {"in_one_world": True}
"""The `extras` of a command that, in a DM, is about the only world in which the user rules."""
PICKED = "#"
"""Starts the value of a picked suggestion, to tell its key from typed words."""
log = logging.getLogger(__name__)


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Asking(NamedTuple):
    """What a suggestion can depend on."""

    found: Snapshot | None
    rules: CampaignRules
    actor: Actor
    options: app_commands.Namespace

    @property
    def campaign(self) -> Snapshot:
        """With none, nothing is suggested."""
        if self.found is None:
            raise NoCampaign
        return self.found


Suggester = Callable[[discord.Interaction[Any], str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]


def _best(typed: str, listed: Iterable[str | Option]) -> list[str | Option]:
    matches = search(typed[:100], listed, lambda each: each if isinstance(each, str) else each.label)
    matches.sort(key=lambda each: isinstance(each, Option) and bool(each.blocked))
    return matches[:25]


def suggester(
    listing: Callable[[discord.Interaction[KeeperClient], str], Awaitable[Iterable[str | Option]]],
) -> Suggester:
    """Suggests what matches the typed text. An error in the listing gives no suggestions, never no answer."""

    async def suggest(interaction: discord.Interaction[Any], typed: str) -> list[app_commands.Choice[str]]:
        try:
            found = list(await listing(interaction, typed))
        except Refusal:
            return []
        except Exception:
            log.exception("Autocomplete failed")
            return []
        return [_suggestion(each) for each in _best(typed, found)]

    return suggest


async def worlds_of(campaigns: Campaigns, user: int) -> list[Snapshot]:
    """The domain campaigns that a command in this user's DMs could be about."""
    playing = [
        each for each in await campaigns.seated_in(user) if views_of(each).letters and each.row.channel_id
    ]
    return [each for each in playing if not each.state.ending] or playing


def suggests(source: Callable[[Asking], Iterable[str | Option]]) -> Suggester:
    """An autocomplete callback over what `source` lists for the channel's campaign."""

    async def list_them(interaction: discord.Interaction[KeeperClient], typed: str) -> Iterable[str | Option]:
        campaigns = interaction.client.campaigns
        campaign = await campaigns.in_channel(interaction.channel_id or 0)
        if (
            interaction.guild_id is None
            and len(worlds := await worlds_of(campaigns, interaction.user.id)) == 1
        ):
            campaign = (
                worlds[0] if interaction.command and interaction.command.extras == IN_ONE_WORLD else None
            )
        actor = campaign.desk.actor(interaction.user.id) if campaign else ONLOOKER
        asking = Asking(
            campaign, campaign.rules if campaign else campaigns.rules, actor, interaction.namespace
        )
        if campaign and campaign.large:
            queue = interaction.client.workshop.play
            return await queue.run(campaign.row.guild_id, lambda: _best(typed, source(asking)))
        return source(asking)

    return suggester(list_them)


def _suggestion(each: str | Option) -> app_commands.Choice[str]:
    if isinstance(each, str):
        return app_commands.Choice(name=clip(each, 100), value=each[:100])
    label = f"🚫 {each.label}: {each.blocked}" if each.blocked else f"{each.label} · {each.detail}"
    return app_commands.Choice(name=clip(label.removesuffix(" · "), 100), value=PICKED + each.key)


def find_option(typed: str, options: Iterable[Option], what: str) -> Option:
    options = list(options)
    picked = next((option for option in options if typed == PICKED + option.key), None)
    # On some clients a picked suggestion that is then edited arrives as the text that was shown.
    shown = next((option for option in options if typed == _suggestion(option).name), None)
    return picked or shown or match(typed.removeprefix(PICKED), options, lambda option: option.label, what)


def key_of(typed: str, catalogue: Mapping[str, Named], what: str) -> str:
    return match(typed, catalogue, lambda key: catalogue[key].name, what)


def names_in(catalogue: Callable[[CampaignRules], Mapping[str, Named]]) -> Suggester:
    return suggests(lambda asking: [entry.name for entry in catalogue(asking.rules).values()])


playable_factions = names_in(lambda rules: rules.playable)


def campaign_options(campaigns: Iterable[Snapshot]) -> list[Option]:
    return [
        Option(
            f"{each.row.id:x}",
            each.state.name,
            detail=f"{each.state.period} {each.state.phase}{'' if each.row.channel_id else ', archived'}",
        )
        for each in campaigns
    ]


def seat_options(campaign: Snapshot) -> list[Option]:
    """Each player, with their pilots and domains, and any other seat but a GM's that was never claimed."""
    unclaimed = set(campaign.unclaimed)
    return [
        Option(str(number), seat.name, detail=seat_summary(campaign, number))
        for number, seat in campaign.desk.seats.items()
        if number in campaign.state.players
        or (seat.user and (seat.claimed or not seat.gm))
        or number in unclaimed
    ]


def mentioned(typed: str) -> int | None:
    mention = re.fullmatch(r"<@!?(\d{1,20})>", typed.strip())
    return int(mention[1]) if mention else None


def seat_named(context: Context, typed: str) -> int:
    """By a mention, a name, or the name of one of their pilots or domains."""
    campaign, name = context.campaign, typed.strip().removeprefix("@")
    if (user := mentioned(name)) and (seat := campaign.desk.seat_of(user)):
        return seat
    seats = seat_options(campaign)
    if all(fold(name) != fold(seat.label) for seat in seats):
        for number in campaign.desk.seats:
            if fold(name) in map(fold, campaign.rulebook.played_by(number)):
                return number
    return int(find_option(name, seats, "player").key)


def require_person(user: discord.abc.User) -> None:
    if user.bot:
        raise Refusal("A bot cannot sit at the table. Choose a person.")


any_seat = suggests(lambda asking: seat_options(asking.campaign))


def read_number(text: str, label: str) -> int | None:
    """A whole number from a form, or None for a blank."""
    plain = text.strip().replace("−", "-").replace("–", "-")
    if not plain:
        return None
    if not re.fullmatch(r"[-+]? ?(\d{1,9}|\d{1,3}([,'\s]\d{3}){1,2})", plain):
        raise Refusal(f"{label} must be a whole number, such as 3, but is “{text.strip()[:20]}”.")
    return int(re.sub(r"[,'\s]", "", plain))


async def download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except discord.HTTPException:
        raise Refusal("Discord would not hand that file over. Upload it again.") from None
