"""/gm: the GM's corrections to the sheets."""

from collections.abc import Iterable

from discord import app_commands

from bot.campaigns.snapshot import Snapshot
from bot.commands.domains.lookups import any_domain, domain_in
from bot.commands.gm import targets
from bot.commands.gm.targets import OF, any_target
from bot.commands.settlement.lookups import any_pilot, pilot_named
from bot.interactions.context import Context
from bot.interactions.guard import slash_command
from bot.interactions.lookups import (
    FACES_HELP,
    Asking,
    Count,
    Faces,
    Figure,
    Name,
    Text,
    find_option,
    key_of,
    names_in,
    playable_factions,
    suggests,
)
from bot.views.common.embeds import card
from bot.views.common.screen import Screen
from engine.core.errors import Refusal
from engine.core.names import number
from engine.core.questions import Option
from engine.domains.gm.edits import Grant, Rename
from engine.settlement.founding import SetSheet, sample
from engine.settlement.gm.corrections import AddInjury, GiveLoot, SetItem, SetPilotStat
from engine.settlement.pilots.gear import describe_item, distinct
from engine.settlement.pilots.roster import Recast
from engine.settlement.rules import SettlementRules, Stat
from engine.settlement.state import Severity
from engine.settlement.systems.figures import stats_on

Reason = app_commands.Range[str, 1, 200]
WHY = "Why, for the table and the record"


def _settable(campaign: Snapshot | None, rules: SettlementRules, pilot: str | None) -> dict[str, Stat]:
    """With those that a removed pack has left on the sheets."""
    settlement = (campaign.state if campaign else sample(rules)).settlement
    found = {} if pilot else stats_on(rules, settlement)
    found |= rules.pilot_stats
    for each in settlement.pilots:
        found |= stats_on(rules, each)
    return found


def _stats(asking: Asking) -> Iterable[str]:
    if targets.in_world(asking.found, asking.options.of):
        return targets.figure_names(asking)
    return [stat.name for stat in _settable(asking.found, asking.rules, asking.options.pilot).values()]


@slash_command(name="set", description="GM: set any number on any sheet")
@app_commands.describe(
    stat="Which number", value="Its new value", pilot="Whose, for a pilot's number", of=OF, reason=WHY
)
@app_commands.autocomplete(stat=suggests(_stats), pilot=any_pilot, of=any_target)
async def set_(
    context: Context,
    stat: Name,
    value: Figure,
    pilot: Name | None = None,
    of: Name | None = None,
    reason: Reason = "",
) -> None:
    context.require_gm("change a sheet")
    if targets.in_world(context.campaign, of):
        await targets.set_figure(context, of, stat, value, reason)
        return
    rules = context.rules
    key = key_of(stat, _settable(context.campaign, rules, pilot), "number on that sheet")
    if key in rules.stats:
        # Before play begins the table is not told, so the GM sees the new figure alone.
        saved = Screen([card("Saved", f"{rules.stats[key].name}: {number(value)}")])
        then = None if context.campaign.state.begun else lambda _: saved
        await context.play(SetSheet(figures={key: value}, reason=reason), then=then)
    else:
        whose = pilot_named(context, pilot).id
        await context.play(SetPilotStat(pilot=whose, stat=key, value=value, reason=reason))


@slash_command(description="GM: hand out gear, loot or Credits, or give a domain gp and resources")
@app_commands.describe(
    loot="Such as: Greatsword, 2 T1 Shards, 50 Credits, Loot Roll, relic: Iron Halo",
    pilot="Who takes the gear, if anyone",
    of="In domain play: which domain gets it, such as 50 gp, 2 food, lose 1 stone",
    reason=WHY,
    dice=FACES_HELP,
)
@app_commands.autocomplete(loot=names_in(lambda rules: rules.items), pilot=any_pilot, of=any_domain)
async def give(
    context: Context,
    loot: Text,
    pilot: Name | None = None,
    of: Name | None = None,
    reason: Reason = "",
    dice: Faces | None = None,
) -> None:
    context.require_gm("hand out loot")
    if targets.in_world(context.campaign, of):
        if not of:
            raise Refusal("Say which domain gets it, with the of option.")
        await context.play(Grant(thing=f"d{domain_in(context.campaign, of)}", amounts=loot, reason=reason))
        return
    holder = pilot_named(context, pilot).id if pilot else None
    await context.play(GiveLoot(loot=loot, pilot=holder, reason=reason), dice)


@slash_command(description="GM: give a pilot an injury")
@app_commands.describe(pilot="Who", severity="How bad", name="What it is called", reason=WHY)
@app_commands.autocomplete(pilot=any_pilot)
async def injure(
    context: Context, pilot: Name, severity: Severity, name: Name | None = None, reason: Reason = ""
) -> None:
    context.require_gm("change a sheet")
    whose = pilot_named(context, pilot).id
    await context.play(AddInjury(pilot=whose, severity=severity, name=name or "", reason=reason))


def _equipment(campaign: Snapshot) -> Iterable[Option]:
    items = distinct(campaign.state.settlement.items)
    return [Option(str(i.id), describe_item(campaign, i)) for i in items if i.kind == "equipment"]


@slash_command(description="GM: set a piece of equipment's upgrades, or break or mend it")
@app_commands.describe(
    item="Which",
    damage="Its damage bonus",
    defense="Its Defense bonus",
    broken="Whether it is broken",
    reason=WHY,
)
@app_commands.autocomplete(item=suggests(lambda asking: _equipment(asking.campaign)))
async def item(
    context: Context,
    item: Name,
    damage: Count | None = None,
    defense: Count | None = None,
    broken: bool | None = None,
    reason: Reason = "",
) -> None:
    context.require_gm("change an item")
    key = int(find_option(item, _equipment(context.campaign), "equipment").key)
    await context.play(SetItem(item=key, damage=damage, defense=defense, broken=broken, reason=reason))


@slash_command(description="GM: change any name, or the faction of the settlement or a pilot")
@app_commands.describe(
    name="The new name", faction="The new faction", pilot="Whose, if a pilot's", of=OF, reason=WHY
)
@app_commands.autocomplete(faction=playable_factions, pilot=any_pilot, of=any_target)
async def rename(
    context: Context,
    name: Name | None = None,
    faction: Name | None = None,
    pilot: Name | None = None,
    of: Name | None = None,
    reason: Reason = "",
) -> None:
    context.require_gm("change a sheet")
    if targets.in_world(context.campaign, of):
        target = await targets.target_named(context, of) if of else None
        await context.play(Rename(thing=target, name=name or "", reason=reason))
        return
    key = key_of(faction, context.rules.playable, "faction") if faction else None
    if pilot:
        await context.play(
            Recast(pilot=pilot_named(context, pilot).id, name=name, faction=key, reason=reason)
        )
    else:
        await context.play(SetSheet(name=name, faction=key, reason=reason))
