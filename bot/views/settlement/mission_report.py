"""The GM's draft of the mission report."""

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.screen import (
    MENU_SIZE,
    PRIMARY,
    ROW_SIZE,
    Screen,
    button,
    choice,
    fingerprint,
    paged,
    route,
    select,
)
from bot.views.settlement.report_questions import question_lines, question_rows
from engine.core.effects import describe
from engine.core.names import listing
from engine.core.report import Line, Note
from engine.core.saved import copied
from engine.settlement.effects.loot_lists import read_effects
from engine.settlement.state import Pilot
from engine.settlement.steps.mission_report import (
    MAX_NEW_INJURIES,
    MissionReport,
    PilotReport,
    report_ranges,
    uneventful,
)
from engine.settlement.systems.reporting import answers_text, questions_for, still_asked

OUTCOMES = {
    "success": ("Success", True, False),
    "success_boss": ("Success, and a boss defeated", True, True),
    "failure": ("Failure", False, False),
    "failure_boss": ("Failure, but a boss defeated", False, True),
}
START_OVER = "start_over"


def current_draft(campaign: Snapshot) -> MissionReport:
    """A copy of the saved draft, or an uneventful one, without anyone who has since left the roster."""
    if campaign.desk.draft:
        draft = copied(campaign.desk.draft)
    else:
        draft, mission = uneventful(campaign), campaign.state.mission
        draft.boss = mission is not None and mission.type == "boss"
    draft.pilots = {
        p.id: draft.pilots[p.id] for p in campaign.state.settlement.pilots if p.id in draft.pilots
    }
    draft.answers = still_asked(campaign.rules, "crew", draft.answers)
    for entry in draft.pilots.values():
        entry.answers = still_asked(campaign.rules, "pilot", entry.answers)
    return draft


def draft_shown(campaign: Snapshot) -> str:
    return fingerprint(current_draft(campaign), campaign.state.mission, campaign.state.conscripts_away)


def roster_page(campaign: Snapshot, page: int) -> list[Pilot]:
    return list(paged(campaign.state.settlement.pilots, page, str)[0])


def _story(campaign: Snapshot, pilot_id: int, entry: PilotReport) -> str:
    parts = ["killed"] if entry.died else []
    parts += [
        f"{count} {severity.title()} {'Injury' if count == 1 else 'Injuries'}"
        for severity, count in entry.injuries.items()
        if count
    ]
    for key, (label, _) in report_ranges(campaign).items():
        if (value := getattr(entry, key)) != getattr(PilotReport(), key):
            parts.append(f"{label}: {value}")
    held = campaign.state.settlement.held_by(pilot_id)
    if broken := listing((item.name for item in held if item.id in entry.broken), most=4):
        parts.append(f"broken or used up: {broken}")
    if entry.answers:
        parts.append(answers_text(campaign.rules, entry.answers))
    return " · ".join(parts)


def draft_panel(campaign: Snapshot, page: int = 0) -> Screen:
    state, draft, rules = campaign.state, current_draft(campaign), campaign.rules
    outcome = next(key for key, (_, *flags) in OUTCOMES.items() if flags == [draft.success, draft.boss])
    stories = {pilot_id: _story(campaign, pilot_id, entry) for pilot_id, entry in draft.pilots.items()}
    unharmed = [state.name_of(pilot_id) for pilot_id, story in stories.items() if not story]
    lines: list[Line | str] = [Note(OUTCOMES[outcome][0], "Outcome")]
    if state.mission:
        reward = describe(state.mission.reward, rules) if draft.success else ""
        lines.append(Note(reward or "none", "Reward"))
    elif not draft.loot:
        lines.append(Note("not known to Keeper, so enter it under Loot", "Reward"))
    lines.append(Note(describe(read_effects(rules, draft.loot), rules) or "none", "Loot"))
    if state.conscripts_away:
        lines.append(
            Note(f"{draft.conscripts_died} of {state.conscripts_away} died (under Loot)", "Conscripts")
        )
    lines.append(Note(listing(unharmed, most=12), "Back safe") if unharmed else "")
    lines += [Note(story, state.name_of(pilot_id)) for pilot_id, story in stories.items() if story]
    lines += question_lines(campaign, draft.answers)
    pilots, arrows = paged(state.settlement.pilots, page, lambda to: route(campaign, "draft", to))
    flew = [pilot for pilot in pilots if pilot.id in draft.pilots]
    shown = draft_shown(campaign)
    buttons = [
        button("Confirm", route(campaign, "send_report", "", shown), PRIMARY),
        button("Loot", route(campaign, "loot", page)),
    ]
    if questions_for(rules, "crew"):
        buttons.append(button("The crew", route(campaign, "crew_report", page)))
    may_roll = any(trigger.when in ("return", "crossing") for trigger in rules.triggers.values())
    if may_roll or any(entry.died for entry in draft.pilots.values()):
        buttons.append(button("Confirm with real dice", route(campaign, "send_report", "real", shown)))
    outcomes = [choice(label, key, chosen=key == outcome) for key, (label, *_) in OUTCOMES.items()]
    if campaign.desk.draft and len(buttons) + len(arrows[-1:]) < ROW_SIZE:
        buttons.append(button("Start over", route(campaign, "discard")))
    elif campaign.desk.draft:
        # The message has no room for another button.
        outcomes.append(choice("Start over", START_OVER, "Discard this draft"))
        lines.append("Start over is in the first menu.")
    crew = [choice(f"{pilot.name} flew", pilot.id, chosen=pilot in flew) for pilot in pilots]
    dead = [choice(f"{pilot.name} died", pilot.id, chosen=draft.pilots[pilot.id].died) for pilot in flew]
    details = [choice(pilot.name, pilot.id) for pilot in flew]
    rows = [
        select("Outcome", route(campaign, "outcome", page), outcomes),
        select("Who flew?", route(campaign, "flew", page), crew, many=True),
        select("Did anyone die?", route(campaign, "died", page), dead, many=True),
        select("Injuries, cards, Taint, gear…", route(campaign, "entry", page), details),
        [*buttons, *arrows[-1:]],
    ]
    embed = card(
        f"Report: {state.mission.name if state.mission else 'the last mission'}",
        *lines,
        flavour="A saved draft. Change what you need, then Confirm.",
    )
    return Screen([embed], rows)


def entry_panel(campaign: Snapshot, pilot: Pilot, entry: PilotReport, page: int) -> Screen:
    story = _story(campaign, pilot.id, entry) or "Nothing to report yet."
    hurt = []
    for severity in campaign.rules.injury_names:
        # The button names the count that it leads to, so a double click adds one injury.
        count = entry.injuries.get(severity, 0) + 1
        target = route(campaign, "hurt", page, pilot.id, severity, count)
        hurt.append(button(f"Add {severity.title()} Injury", target, disabled=count > MAX_NEW_INJURIES))
    breakable = [i for i in campaign.state.settlement.held_by(pilot.id) if i.kind != "relic" and not i.broken]
    gear = [choice(str(item), item.id, chosen=item.id in entry.broken) for item in breakable[:MENU_SIZE]]
    rows = [
        hurt,
        select("Gear broken or used up…", route(campaign, "broke", page, pilot.id), gear, many=True),
        *question_rows(campaign, pilot.id, entry.answers, page),
        [
            button("Back to the report", route(campaign, "draft", page), PRIMARY),
            button("Cards, Taint, Energy, threads", route(campaign, "numbers", page, pilot.id)),
            button("Clear", route(campaign, "unharmed", page, pilot.id)),
        ],
    ]
    return Screen([card(f"Report: {pilot.name}", story)], rows)
