"""The phase board: where the table stands, whom it waits for, and a button for what comes next."""

from collections import Counter
from collections.abc import Callable

import discord
from discord import ButtonStyle

from bot.campaigns.snapshot import Snapshot
from bot.campaigns.waiting import waits
from bot.views.campaign.seats import claim_buttons, claims_line
from bot.views.common.embeds import BOARD_COLOUR
from bot.views.common.options import option_lines, option_rows
from bot.views.common.screen import PLAIN, PRIMARY, ROW_SIZE, Control, Row, Screen, button, gm_button, route
from bot.views.common.status import deadline_line
from bot.views.common.text import clip, escape
from bot.views.domains.month import domain_buttons, held_month, month_rows
from engine.core.names import counted, listing, number
from engine.core.questions import Option, leaders, options_of
from engine.core.state import Prompt
from engine.settlement.state import Stage
from engine.settlement.steps.actions import actions_left
from engine.settlement.steps.embark import crew, crew_needed, crew_problem
from engine.settlement.steps.flow import REOPENABLE
from engine.settlement.steps.recap import TRACKED
from engine.settlement.steps.stages import STEP_NAMES, step_of
from engine.settlement.steps.upkeep import budget

BOARD_TEXT = 2400

_NEXT: dict[Stage, tuple[str, list[tuple[Callable[[str, str, ButtonStyle], Control], str, str]]]] = {
    Stage.RETURN: (
        "When the mission is over, the GM reports it.",
        [(gm_button, "Report the mission", "report")],
    ),
    Stage.SALVAGE: ("See what was hauled back.", [(button, "Roll salvage", "salvage")]),
    Stage.UPKEEP: ("", [(button, "Pay upkeep", "upkeep")]),
    Stage.EVENT: ("See what the month brings.", [(button, "Roll the event", "event")]),
    Stage.ACTIONS: (
        "Players take their actions by DM, or here with **Open**.",
        [(button, "Open", "open"), (gm_button, "GM: move on", "move_on")],
    ),
    Stage.MONTH: (
        "Orders can still be given helpers or left standing. Then the GM resolves the month.",
        [(gm_button, "GM: resolve", "resolve")],
    ),
    Stage.CARE: (
        "Wounds mend and Grit is tested.",
        [(button, "Tend the pilots", "care")],
    ),
    Stage.BARGAINS: (
        "A Flesh Bargain is on offer, by DM or with **Open**.",
        [(button, "Open", "open"), (gm_button, "GM: move on", "move_on")],
    ),
    Stage.OFFERS: (
        "The GM prepares the missions on offer.",
        [(gm_button, "Generate offers", "generate"), (gm_button, "Write offers", "mission")],
    ),
    Stage.DEPLOY: (
        "",
        [(button, "Open", "open"), (gm_button, "GM: embark now", "embark"), (button, "The crew", "mission")],
    ),
}
_LONGER = {Stage.SALVAGE: "Salvage", Stage.UPKEEP: "Income and upkeep"}
STEPS = [
    Option(
        stage,
        f"Step {step_of(stage)}: {_LONGER.get(stage, STEP_NAMES[step_of(stage) - 1])}",
    )
    for stage in REOPENABLE
]
"""Those that the GM can reopen."""


def treasury(campaign: Snapshot) -> str:
    settlement, stats = campaign.state.settlement, campaign.rules.stats
    return "\u00a0· ".join(f"{stats[key].name}\u00a0{number(getattr(settlement, key))}" for key in TRACKED)


def waiting_for(campaign: Snapshot) -> str:
    holding = [wait for wait in waits(campaign) if wait.holds_phase]
    if all(wait.anyone for wait in holding):
        return "Anyone at the table can go on" if holding else ""
    seats = dict.fromkeys(seat for wait in holding for seat in wait.seats)
    names = [campaign.seat_name(seat) for seat in seats]
    if campaign.state.stage is Stage.ACTIONS and campaign.state.prompts_of("actions"):
        acting = {prompt.seat for prompt in campaign.state.prompts_of("actions")}
        left = (actions_left(campaign, seat) if seat in acting else 0 for seat in seats)
        names = [f"{name} ({count} left)" if count else name for name, count in zip(names, left, strict=True)]
    return f"Waiting for {listing(names, most=8)}" if names else ""


def _track(stage: Stage) -> str:
    now = step_of(stage)
    steps = []
    for step, name in enumerate(STEP_NAMES, 1):
        if step == now:
            steps.append(f"▶️\u00a0**{name}**")
        else:
            steps.append(f"{'✅' if step < now else '▫️'}\u00a0{name}")
    return f"{'  '.join(steps[:3])}\n{'  '.join(steps[3:])}"


def _guidance(campaign: Snapshot) -> str:
    state = campaign.state
    if not state.begun:
        pilots = listing((pilot.name for pilot in state.settlement.pilots), most=8) or "nobody yet"
        return (
            f"Players: **Join** with a pilot. So far: {escape(pilots)}.\n"
            "GM: **Set up** the faction, sheet and buildings, then report "
            "the mission you have just played. With none played yet, Set up can begin at Step 6."
        )
    if state.stage is Stage.UPKEEP:
        accounts = budget(campaign)
        return f"Income will be {accounts.income['credits']} Credits and upkeep {accounts.upkeep}."
    if state.stage is Stage.DEPLOY and state.mission:
        names = listing((pilot.name for pilot in crew(campaign)), most=8) or "nobody yet"
        needs = (
            "every able pilot" if state.mission.needs_everyone else counted(crew_needed(campaign), "pilot")
        )
        standing = escape(f"{state.mission.name} needs {needs}. Flying: {names}.")
        if state.prompts_of("deploy"):
            return f"{standing} Answer by DM or with **Open**. The crew embarks after the last answer."
        return f"{standing} {escape(crew_problem(campaign)) or 'The GM decides whether to go anyway.'}"
    if state.stage is Stage.ACTIONS and not state.prompts_of("actions"):
        return "No pilot is able to act. **Join** with a new one, or the GM moves on."
    if state.stage is Stage.MONTH and (held := held_month(campaign)):
        return held
    away = f"The crew is away on {escape(state.mission.name)}. " if state.mission else ""
    return away + _NEXT[state.stage][0]


def _vote(campaign: Snapshot, prompt: Prompt, page: int) -> tuple[list[str], list[Row]]:
    options = options_of(campaign, prompt)
    players = campaign.state.players
    voters = {
        key: listing((campaign.seat_name(s) for s, vote in prompt.votes.items() if vote == key), most=4)
        for key in Counter(prompt.votes.values())
    }
    if not players:
        rule = "With no players, the GM decides."
    elif not prompt.undecided(players) and not prompt.votes:
        rule = "Nobody voted in time, so the GM decides."
    elif not prompt.undecided(players):
        tied = len(leaders(prompt, options)) > 1
        rule = "The vote is a tie, which the GM breaks." if tied else "The votes are in, for the GM to close."
    else:
        rule = f"The vote closes at {counted(len(players) // 2 + 1, 'vote')} for one option."
    lines = [f"🗳️ **Vote: {escape(prompt.title)}**", escape(f"{prompt.text} {rule}".strip())]
    closing = [gm_button("GM: close the vote", route(campaign, "closing", prompt.id))]
    return [*lines, *option_lines(options, voters)], [*option_rows(campaign, prompt, options, page), closing]


def _side_buttons(campaign: Snapshot) -> Row:
    """Buttons for what is open but holds nothing up."""
    state, row = campaign.state, []
    seated = {pilot.seat for pilot in state.settlement.pilots}
    if not state.begun or not seated or not seated >= set(state.players):
        label = "Join" if not state.begun or not state.players else "New pilot"
        row.append(button(label, route(campaign, "join")))
    row += claim_buttons(campaign)
    if not state.begun:
        row.append(gm_button("Set up", route(campaign, "setup")))
    held = campaign.desk.rolls_for_gm
    row += [gm_button("GM: enter dice", route(campaign, "held", each.id), PRIMARY) for each in held[:1]]
    for prompt in state.prompts:
        if prompt.asks == "gm" and not prompt.blocking:
            row.append(gm_button(f"GM: {prompt.title}", route(campaign, "prompt", prompt.id)))
        elif prompt.asks == "anyone" and not prompt.blocking:
            row.append(button(prompt.title, route(campaign, "prompt", prompt.id)))
    return row[:ROW_SIZE]


def phase_rows(campaign: Snapshot) -> list[Row]:
    """The buttons, for when no vote is open."""
    state = campaign.state
    if state.stage is Stage.ENDED:
        return []
    blocker = state.blocker
    if blocker and blocker.asks == "seat":
        steps = [button("Open", route(campaign, "open"), PRIMARY)]
    elif blocker:
        steps = [gm_button(f"GM: {blocker.title}", route(campaign, "prompt", blocker.id), PRIMARY)]
    else:
        verbs = _NEXT[state.stage][1]
        if state.stage is Stage.DEPLOY and not state.prompts_of("deploy"):
            verbs = verbs[1:]
        steps = [
            make(label, route(campaign, verb), PLAIN if n else PRIMARY)
            for n, (make, label, verb) in enumerate(verbs)
        ]
    if state.mid_battle and not state.blocker:
        steps = month_rows(campaign)[0]
    return [
        steps,
        _side_buttons(campaign),
        domain_buttons(campaign) if state.domains and not state.mid_battle else [],
    ]


def phase_board(campaign: Snapshot, page: int = 0) -> Screen:
    state, blocker = campaign.state, campaign.state.blocker
    step = step_of(state.stage)
    title = f"{f'Phase {state.phase}' if state.phase else 'Prologue'} · Step {step}: {STEP_NAMES[step - 1]}"
    lines = [_track(state.stage), ""]
    rows: list[Row] = []
    if state.stage is Stage.ENDED:
        title = "The campaign has ended"
        rows = [claim_buttons(campaign)]
        lines = [escape(state.ending), "Its record is kept: see /settlement and /memorial."]
    elif blocker and blocker.asks == "vote":
        question, rows = _vote(campaign, blocker, page)
        lines += question
        rows.append(_side_buttons(campaign))
    elif blocker and blocker.asks == "seat":
        titles = [f"“{prompt.title}”" for prompt in state.prompts_of(blocker.kind)]
        who = "Players" if len(titles) > 1 else "A player"
        lines.append(f"{who} must choose, by DM or with **Open**: {escape(listing(titles, most=4))}")
        rows = phase_rows(campaign)
    else:
        lines.append(
            f"The GM must rule on this: {escape(blocker.title)}." if blocker else _guidance(campaign)
        )
        rows = phase_rows(campaign)
    if state.begun and (waiting := waiting_for(campaign)):
        lines.append(f"⏳ {escape(waiting)}")
    lines += filter(None, (claims_line(campaign), deadline_line(campaign)))
    embed = discord.Embed(title=title, description=clip("\n".join(lines), BOARD_TEXT), colour=BOARD_COLOUR)
    embed.set_author(name=state.settlement.name).set_footer(text=treasury(campaign))
    return Screen([embed], rows)
