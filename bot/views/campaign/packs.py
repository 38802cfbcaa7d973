"""A campaign's packs, and the menu of common switches."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import Screen, button, choice, route, select
from bot.views.rulebooks import views_of
from engine.core.names import number
from engine.core.report import Actor, Line, Note
from engine.packs.commands import switches_of
from engine.packs.document import parse


def packs_panel(campaign: Snapshot, viewer: Actor) -> Screen:
    """It may have to read each pack, which is too slow for the event loop."""
    state = campaign.state
    active = [pack for pack in state.packs if not pack.removed]
    about = (parse(state.shelf[pack.digest]).get("pack", {}).get("text", "")[:100] for pack in active)
    lines: list[Line | str] = [
        Note(text or "in force", pack.name) for pack, text in zip(active, about, strict=True)
    ]
    kept = dict.fromkeys(pack.name for pack in state.packs if pack.removed)
    if kept:
        lines.append(f"Kept only for what is still owned or under way: {', '.join(kept)}.")
    if viewer.gm:
        lines.append("/pack add takes a TOML or CSV file, and /pack export gives one to start from.")
    how = "Later packs are laid over earlier ones." if active else "This campaign plays the rules as printed."
    embed = card("House rules", *lines, flavour=how)
    if not viewer.gm:
        return Screen([embed])
    offers = [
        choice(name, name) for name in views_of(campaign).packs() if all(pack.name != name for pack in active)
    ]
    removals = [choice(pack.name, pack.digest) for pack in active]
    rows = [
        select("Add one of Keeper's own…", route(campaign, "pack_add"), offers),
        select("Remove a pack…", route(campaign, "pack_remove"), removals),
        [button("Switches", route(campaign, "switches"))],
    ]
    return Screen([embed], rows)


def switches_panel(campaign: Snapshot) -> Screen:
    values = {
        key: (switch.name, number(switch.value(campaign.rules)))
        for key, switch in switches_of(campaign.state)
    }
    starting = views_of(campaign).switches_note
    embed = card("Common house rules", *(Note(value, name) for name, value in values.values()), starting)
    choices = [choice(name, key, f"Now {value}") for key, (name, value) in values.items()]
    return Screen([embed], [select("Change…", route(campaign, "switch"), choices)])
