"""/gm: the GM's corrections to the sheets."""

from collections.abc import Iterable

from discord import app_commands

from bot.campaigns.snapshot import Snapshot
from bot.commands.context import Context
from bot.commands.guard import answered
from bot.commands.lookups import (
    FACES_HELP,
    Asking,
    Faces,
    Figure,
    Name,
    Text,
    any_pilot,
    find_option,
    key_of,
    names_in,
    pilot_for,
    pilot_named,
    suggests,
)
from engine.core.questions import Option
from engine.settlement.founding import SetSheet
from engine.settlement.gear import describe_item, distinct
from engine.settlement.rulings import AddInjury, GiveLoot, RemoveInjury, RemoveItem, SetPilotStat
from engine.settlement.state import Pilot, Severity

Reason = app_commands.Range[str, 1, 200]
WHY = "Why, for the table and the record"

group = app_commands.Group(name="gm", description="The GM's corrections and rulings")


def _stats(asking: Asking) -> list[str]:
    stats = (
        asking.rules.pilot_stats if asking.options.pilot else asking.rules.stats | asking.rules.pilot_stats
    )
    return [stat.name for stat in stats.values()]


@group.command(name="set", description="GM: set a number on the settlement's sheet, or on a pilot's")
@app_commands.describe(
    stat="Which number", value="Its new value", pilot="Whose, for a pilot's number", reason=WHY
)
@app_commands.autocomplete(stat=suggests(_stats), pilot=any_pilot)
@answered
async def set_(
    context: Context, stat: Name, value: Figure, pilot: Name | None = None, reason: Reason | None = None
) -> None:
    context.require_gm("change a sheet")
    rules = context.rules
    key = key_of(
        stat, rules.pilot_stats if pilot else rules.stats | rules.pilot_stats, "number on that sheet"
    )
    if key in rules.stats:
        await context.play(SetSheet(figures={key: value}, reason=reason or ""))
    else:
        whose = pilot_named(context, pilot).id
        await context.play(SetPilotStat(pilot=whose, stat=key, value=value, reason=reason or ""))


@group.command(description="GM: hand out gear, loot or Credits")
@app_commands.describe(
    loot="Such as: Greatsword, 2 T1 Shards, 50 Credits, Loot Roll, relic: Iron Halo",
    pilot="Who takes the gear, if anyone",
    reason=WHY,
    dice=FACES_HELP,
)
@app_commands.autocomplete(loot=names_in(lambda rules: rules.items), pilot=any_pilot)
@answered
async def give(
    context: Context,
    loot: Text,
    pilot: Name | None = None,
    reason: Reason | None = None,
    dice: Faces | None = None,
) -> None:
    context.require_gm("hand out loot")
    holder = pilot_named(context, pilot).id if pilot else None
    await context.play(GiveLoot(loot=loot, pilot=holder, reason=reason or ""), dice)


def _items(campaign: Snapshot | None) -> Iterable[Option]:
    if campaign is None:
        return ()
    return [Option(str(i.id), describe_item(campaign, i)) for i in distinct(campaign.state.settlement.items)]


@group.command(description="GM: remove an item")
@app_commands.describe(item="Which", reason=WHY)
@app_commands.autocomplete(item=suggests(lambda asking: _items(asking.campaign)))
@answered
async def take(context: Context, item: Name, reason: Reason | None = None) -> None:
    context.require_gm("remove an item")
    key = find_option(item, _items(context.campaign), "item").key
    await context.play(RemoveItem(item=int(key), reason=reason or ""))


@group.command(description="GM: give a pilot an injury")
@app_commands.describe(pilot="Who", severity="How bad", name="What it is called", reason=WHY)
@app_commands.autocomplete(pilot=any_pilot)
@answered
async def injure(
    context: Context, pilot: Name, severity: Severity, name: Name | None = None, reason: Reason | None = None
) -> None:
    context.require_gm("change a sheet")
    whose = pilot_named(context, pilot).id
    await context.play(AddInjury(pilot=whose, severity=severity, name=name or "", reason=reason or ""))


def _injuries(pilot: Pilot) -> list[Option]:
    return [Option(str(injury.id), str(injury)) for injury in pilot.injuries]


@group.command(description="GM: remove an injury")
@app_commands.describe(pilot="Whose", injury="Which", reason=WHY)
@app_commands.autocomplete(
    pilot=any_pilot,
    injury=suggests(lambda asking: _injuries(pilot_for(asking.campaign, asking.actor, asking.options.pilot))),
)
@answered
async def heal(context: Context, pilot: Name, injury: Name, reason: Reason | None = None) -> None:
    context.require_gm("change a sheet")
    patient = pilot_named(context, pilot)
    key = find_option(injury, _injuries(patient), "injury").key
    await context.play(RemoveInjury(pilot=patient.id, injury=int(key), reason=reason or ""))
