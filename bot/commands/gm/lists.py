"""/gm add and /gm remove: the lists on a settlement's sheets, and in the world."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from discord import app_commands

from bot.campaigns.snapshot import Snapshot
from bot.commands.gm.sheets import WHY, Reason
from bot.commands.gm.targets import OF, any_target, has_world, in_world, target_key
from bot.commands.settlement.lookups import any_pilot, pilot_for, pilot_named
from bot.interactions.context import Context
from bot.interactions.guard import SlashCommand, slash_command
from bot.interactions.lookups import Asking, Name, Suggester, find_option, key_of, suggests
from engine.core.questions import Option
from engine.core.turn import Command
from engine.domains.gm.editable import find_target
from engine.domains.gm.lists import LISTS as WORLD_LISTS
from engine.domains.gm.lists import EditWorldList
from engine.settlement.gm.lists import LISTS, EditList, lists_in
from engine.settlement.state import Pilot


class Listed(NamedTuple):
    """A list of either rulebook, on one sheet."""

    name: str
    entries: dict[str, str] | None
    """What can be added or removed, or None where any words will do."""
    edit: Callable[..., Command]


def _in_world(campaign: Snapshot, name: str, of: str | None, adding: bool) -> Listed:
    target, key = target_key(campaign, of), key_of(name, WORLD_LISTS, "list")
    entries = WORLD_LISTS[key].choices(
        campaign.domain_position, find_target(campaign.state.world, target), adding
    )
    return Listed(WORLD_LISTS[key].name, entries, partial(EditWorldList, thing=target, list=key))


def _at_home(campaign: Snapshot, name: str, pilot: Pilot | None, adding: bool) -> Listed:
    lists = lists_in(campaign)
    key = key_of(name, lists, "list")
    edit = partial(EditList, list=key, pilot=pilot.id if pilot else None)
    return Listed(lists[key].name, lists[key].choices(campaign, pilot, adding), edit)


def _suggest_entries(adding: bool) -> Suggester:
    def source(asking: Asking) -> Iterable[Option]:
        campaign, typed = asking.campaign, asking.options
        if not asking.actor.gm:
            return ()
        if in_world(campaign, typed.of):
            listed = _in_world(campaign, typed.list or "", typed.of, adding)
        else:
            pilot = pilot_for(campaign, asking.actor, typed.pilot) if typed.pilot else None
            listed = _at_home(campaign, typed.list or "", pilot, adding)
        return [Option(*each) for each in (listed.entries or {}).items()]

    return suggests(source)


def _lists(asking: Asking) -> list[str]:
    campaign = asking.found
    world = [each.name for each in WORLD_LISTS.values()] if has_world(campaign) else []
    if in_world(campaign, asking.options.of):
        return world
    at_home = lists_in(campaign) if campaign else LISTS
    return [*(each.name for each in at_home.values()), *world]


def _list_command(name: str, description: str, adding: bool) -> SlashCommand:
    @slash_command(name=name, description=description)
    @app_commands.describe(
        list="Which list", entry="What", pilot="Whose, for a pilot's list", of=OF, reason=WHY
    )
    @app_commands.autocomplete(
        list=suggests(_lists), entry=_suggest_entries(adding), pilot=any_pilot, of=any_target
    )
    async def edit_list(
        context: Context,
        list: Name,
        entry: Reason,
        pilot: Name | None = None,
        of: Name | None = None,
        reason: Reason = "",
    ) -> None:
        context.require_gm("change a sheet")

        def command() -> Command:
            if in_world(context.campaign, of):
                listed = _in_world(context.campaign, list, of, adding)
            else:
                listed = _at_home(
                    context.campaign, list, pilot_named(context, pilot) if pilot else None, adding
                )
            key = entry
            if listed.entries is not None:
                options = [Option(*each) for each in listed.entries.items()]
                key = find_option(entry, options, f"entry for {listed.name}").key
            return listed.edit(adding=adding, entry=key, reason=reason)

        await context.play(await context.work_out(command))

    return edit_list


add = _list_command(
    "add", "GM: add to any list: buildings, modifiers, the memorial, specialists, sites and more", adding=True
)
remove = _list_command(
    "remove", "GM: remove from any list: items, injuries, buildings, modifiers and more", adding=False
)
