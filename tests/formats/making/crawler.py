"""Finding the buttons that a saved campaign offers, and choosing which to keep."""

from collections import Counter
from contextlib import closing

from bot.views.common.screen import Route, route
from engine.settlement.steps.actions import actions_left
from tests.bot.server import replies
from tests.formats.making.scene import ADA
from tests.formats.playing.buttons import buttons_on, press

LOOKS = {
    "gwen": [
        *("phase", "month", "me", "return", "mission", "undo", "log", "help", "rules", "settlement"),
        *("order", "domain", "battle", "pack list", "pack switches", "gm override", "gm story"),
        *("campaign setup", "campaign archive", "campaign delete"),
    ],
    "ada": ["me", "action", "gear", "pilot show", "order", "domain", "map", "battle", "campaign leave"],
    "ben": ["order", "battle", "log", "action"],
    "olaf": ["phase", "domain"],
}
"""Commands that change nothing, and answer with something to press."""
COSTLY = (
    *("fortunes", "fight", "map", "pan", "pack_add", "move", "archive", "delete", "vacate"),
    *("dice", "joining", "faction", "buildings", "doctrine", "hurt", "outcome"),
)
"""Verbs that are slow, or on offer everywhere. Once one has worked, its sort is left alone."""
WORDY = ("tab", "affair", "affairs", "act", "hurt", "outcome", "dice", "stance", "doctrine", "log", "page")
"""Verbs whose work depends on a word that they carry, so that each word is a sort of its own."""
TRIES = 3
"""How often one person presses one sort in one campaign, to see where it leads."""


def sort_of(button, stamp):
    route = Route.parse(button["custom_id"])
    args = [*route.args, button["value"]] if "value" in button else route.args
    words = tuple(arg for arg in args if route.verb in WORDY and arg.replace("_", "").isalpha())
    return route.verb, len(args), words, bool(route.for_seat), button["where"] == "dm", route.stamp == stamp


def _looks_with_options(hall, campaign):
    if campaign.row.channel_id is None:
        yield "campaign restore", {"name": campaign.state.name}
    else:
        yield "campaign move", {"channel": hall.channels["free"]}
    if campaign.state.home is None:
        yield "forecast", {}
    if campaign.state.mid_battle:
        yield "battle", {"attackers": "5 spearmen", "defenders": "5 militia", "estimate": True}
    if campaign.state.players:
        yield "gm act", {"player": campaign.seat_name(campaign.state.players[0])}


def _overflowing(name, campaign):
    """Buttons that appear only beside a longer list than any of these campaigns has."""
    state, targets = campaign.state, []
    if name == "crowded":
        pilot = state.settlement.pilots[0]
        targets = [("page", "settlement", 1), ("amount", pilot.id, actions_left(campaign, ADA), "sell_scrap")]
    elif name == "battle":
        own, other = state.world.domains
        order = next(order for order in state.sheet(own).orders if order.helpers)
        targets = [("fronts", own, 1), ("o_order", own, order.key, 1), ("affairs", 1, own, "dismiss")]
        targets.append(("stranger", other, 1))
    place = {"who": "ada", "where": name, "private": True, "embeds": [], "label": "More"}
    return [place | {"custom_id": route(campaign, *target)} for target in targets]


async def _shown(hall, name, campaign):
    looks = [(who, command, {}) for who, commands in LOOKS.items() for command in commands]
    looks += [("gwen", *look) for look in _looks_with_options(hall, campaign)]
    found = _overflowing(name, campaign)
    for who, command, options in looks:
        for message in replies(await hall.people[who].member.slash(hall.channel, command, **options)):
            found += buttons_on(message, who, name)
    for command, options in (("me", {}), ("event", {"dice": "10"})):
        answer = await hall.people["ada"].member.user.slash(command, **options)
        found += buttons_on(answer.response, "ada", "dm")
    return found


class Crawler:
    """Presses what was posted and what commands show, then what those presses show, and so on."""

    def __init__(self, hall):
        self.hall, self.seen = hall, set()
        self.spent = set()

    async def crawl(self, name, key, posted):
        """Each campaign keeps the buttons that stand in its channel and DMs, and any of a new sort."""
        hall, found = self.hall, []
        hall.go_to(name)
        campaign = await hall.service.by_id(key)
        standing = [each for each in posted if Route.parse(each["custom_id"]).stamp == campaign.stamp]
        tried, seen_here = Counter(), set()
        with closing(await hall.copy()) as copy:
            waiting = [*posted, *await _shown(hall, name, campaign)]
            await hall.put_back(copy)
            for button in waiting:
                # A DM's agenda leads to other campaigns too.
                if Route.parse(button["custom_id"]).campaign not in (0, key):
                    continue
                sort = sort_of(button, campaign.stamp)
                tried[sort, button["who"]] += 1
                if tried[sort, button["who"]] > TRIES or (sort in self.spent and button not in standing):
                    continue
                outcome, result = await press(hall, copy, key, button)
                kind = sort, outcome["did"], bool(outcome.get("changed"))
                if outcome["did"] == "refused":
                    # One that is out of date and one that is not, whatever their verbs.
                    kind = sort[-1], name
                if kind not in (seen_here if button in standing else self.seen):
                    seen_here.add(kind)
                    self.seen.add(kind)
                    found.append(button | {"outcome": outcome})
                if sort[0] in COSTLY and outcome["did"] != "refused":
                    self.spent.add(sort)
                if outcome["did"] == "showed a panel":
                    for message in replies(result):
                        waiting += buttons_on(message, button["who"], button["where"])
        return found
