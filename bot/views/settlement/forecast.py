"""The forecast and the history: their words, and what their charts show."""

from collections.abc import Sequence
from statistics import quantiles
from typing import Any

import discord

from bot.views.common.embeds import card
from engine.core.dice.odds import percent
from engine.core.effects import describe
from engine.core.names import number
from engine.core.report import Heading, Line, Note
from engine.settlement.costs import cost_text
from engine.settlement.forecast import FUTURES, PHASES, SUCCESS_PERCENT, Future, next_budget
from engine.settlement.rules import Position, SettlementRules
from engine.settlement.systems.figures import added

CHART = "chart.png"
ASSUMPTIONS = (
    f"It assumes that every able pilot flies each mission, {SUCCESS_PERCENT}% of missions succeed and nobody "
    "is hurt. Offers are generated, and the table takes the one with a consequence. Actions are not used, "
    "the merchant is sent away, and a bankrupt table takes the Dark Bargain. It uses its own dice."
)
SETTLEMENT_ALONE = (
    "This covers the settlement alone: no domain orders or wages, and only a mission ends a siege."
)


def accounts_card(plans: dict[str, Position]) -> discord.Embed:
    """The first plan's accounts in full, and each other's in a line."""
    (_, present), *others = plans.items()
    phase, accounts = next_budget(present)
    lines: list[Line] = [
        *accounts.lines,
        Heading(f"Net: {number(accounts.income['credits'] - accounts.upkeep)} Credits"),
    ]
    for trigger in present.rules.triggers.values():
        if trigger.when == "upkeep":
            effect = describe(trigger.effects, present.rules)
            lines.append(Note(f"not counted above: {effect}. See /rules for when.", trigger.name))
    for name, position in others:
        opens, other = next_budget(position, once_built=True)
        now, then = present.state.settlement, position.state.settlement
        cost = cost_text(
            position.rules, {"credits": now.credits - then.credits, "scrap": now.scrap - then.scrap}
        )
        lines.append(
            Note(
                f"{cost} now; {other.income['credits']} in and {other.upkeep} out in phase {opens}",
                name,
            )
        )
    return card(
        f"Income and upkeep in phase {phase}", *lines, flavour="Exact, if nothing changes before then."
    )


def banded(name: str, paths: Sequence[Sequence[float]]) -> dict[str, Any]:
    deciles = [quantiles(values, n=10, method="inclusive") for values in zip(*paths, strict=True)]
    return {
        "name": name,
        "line": [d[4] for d in deciles],
        "band": [[d[0] for d in deciles], [d[8] for d in deciles]],
    }


def forecast_chart(futures: dict[str, list[Future]]) -> dict[str, Any]:
    panels = [
        {
            "title": key.title(),
            "series": [banded(n, [getattr(f, key) for f in each]) for n, each in futures.items()],
        }
        for key in ("credits", "population")
    ]
    return {"x": list(range(PHASES + 1)), "x_label": "Phases from now", "panels": panels}


def _ending(name: str, values: list[int]) -> Note:
    ending = banded(name, [[value] for value in values])
    middle, low, high = (number(round(v[0])) for v in (ending["line"], *ending["band"]))
    return Note(f"{middle}, and 8 in 10 are {low} to {high}", f"{name} at the end")


def forecast_card(futures: dict[str, list[Future]], rules: SettlementRules, joined: bool) -> discord.Embed:
    lines: list[Line | str] = [SETTLEMENT_ALONE] if joined else []
    for name, each in futures.items():
        risks = {"Debt": "debt", "Bankruptcy": "bankrupt", "Collapse": "collapsed"}
        chances = (
            f"{label} {percent(sum(getattr(f, key) for f in each) / len(each))}"
            for label, key in risks.items()
        )
        lines += [
            Heading(name),
            " · ".join(chances),
            _ending("Credits", [future.credits[-1] for future in each]),
        ]
        for key, stat in added(rules.stats).items():
            lines.append(_ending(stat.name, [future.figures[key] for future in each]))
    embed = card(f"{FUTURES:,} futures of the next {PHASES} phases", *lines)
    return embed.set_image(url=f"attachment://{CHART}").set_footer(
        text=f"The line is the middle future, and the band holds 8 in 10. {ASSUMPTIONS}"
    )


def history_chart(closings: list[dict[str, int]]) -> dict[str, Any]:
    def series(*keys: str) -> list[dict[str, Any]]:
        return [{"name": key.title(), "line": [closing.get(key, 0) for closing in closings]} for key in keys]

    panels = [
        {"title": "Credits", "series": series("credits")},
        {"title": "Population and Scrap", "series": series("population", "scrap")},
        {"title": "Order", "series": series("instability", "stability")},
    ]
    return {
        "x": [closing.get("phase", 0) for closing in closings],
        "x_label": "End of phase",
        "panels": panels,
    }
