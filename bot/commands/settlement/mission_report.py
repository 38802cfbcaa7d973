"""/return: the GM's draft of the mission report."""

from collections.abc import Callable

from bot.campaigns.desk import Request
from bot.campaigns.draft import Draft
from bot.campaigns.snapshot import Snapshot
from bot.interactions.clicks import on_click, on_form
from bot.interactions.confirming import confirm
from bot.interactions.context import Context, Panel
from bot.interactions.guard import slash_command
from bot.interactions.lookups import read_number
from bot.views.common.forms import form, text_field
from bot.views.common.screen import route
from bot.views.settlement.mission_report import (
    OUTCOMES,
    START_OVER,
    current_draft,
    draft_panel,
    draft_shown,
    entry_panel,
    roster_page,
)
from bot.views.settlement.report_questions import asked_of, counts_form, crew_panel
from engine.core.errors import Refusal
from engine.core.names import NOTE_LIMIT
from engine.settlement.effects.loot_lists import EXAMPLE
from engine.settlement.pilots.pilots import find_pilot
from engine.settlement.state import SETTLEMENT, Severity, Stage
from engine.settlement.steps.mission_report import (
    MissionReport,
    PilotReport,
    Return,
    check_report,
    report_ranges,
)
from engine.settlement.steps.stages import require_stage
from engine.settlement.systems.reporting import Answers


@on_click("draft", "gm")
@on_click("report", "gm")
async def show_draft(context: Context, page: int = 0) -> None:
    context.require_gm("report a mission")
    require_stage(context.campaign, Stage.RETURN)
    await context.show(draft_panel(context.campaign, page))


@slash_command(name="return", description="Step 1, GM: report what happened on the mission")
async def return_(context: Context) -> None:
    await show_draft(context)


async def _revise(context: Context, revise: Callable[[MissionReport], None], then: Panel) -> None:
    def edit(draft: Draft) -> None:
        require_stage(draft.before, Stage.RETURN)
        report = draft.desk.draft = current_draft(draft.before)
        revise(report)
        check_report(draft.before, report)

    await context.change(edit, then)


def _page(page: int) -> Panel:
    return lambda campaign: draft_panel(campaign, page)


def _entry(report: MissionReport, pilot: int) -> PilotReport:
    if pilot not in report.pilots:
        raise Refusal("That pilot is no longer listed as having flown. Open /return again.")
    return report.pilots[pilot]


def _entry_page(page: int, pilot: int) -> Panel:
    return lambda campaign: entry_panel(
        campaign, find_pilot(campaign, pilot), _entry(current_draft(campaign), pilot), page
    )


@on_click("outcome", "gm")
async def set_outcome(context: Context, page: int, outcome: str) -> None:
    def revise(report: MissionReport) -> None:
        _, report.success, report.boss = OUTCOMES[outcome]

    if outcome == START_OVER:
        await discard_draft(context)
    else:
        await _revise(context, revise, _page(page))


@on_click("flew", "gm")
async def set_crew(context: Context, page: int, *flew: int) -> None:
    def revise(report: MissionReport) -> None:
        for pilot in roster_page(context.campaign, page):
            if pilot.id in flew:
                report.pilots.setdefault(pilot.id, PilotReport())
            else:
                report.pilots.pop(pilot.id, None)

    await _revise(context, revise, _page(page))


@on_click("died", "gm")
async def set_dead(context: Context, page: int, *died: int) -> None:
    def revise(report: MissionReport) -> None:
        for pilot in roster_page(context.campaign, page):
            if pilot.id in report.pilots:
                report.pilots[pilot.id].died = pilot.id in died

    await _revise(context, revise, _page(page))


@on_click("entry", "gm")
async def show_entry(context: Context, page: int, pilot: int) -> None:
    await context.show(_entry_page(page, pilot)(context.campaign))


@on_click("hurt", "gm")
async def set_injuries(context: Context, page: int, pilot: int, severity: Severity, count: int) -> None:
    def revise(report: MissionReport) -> None:
        _entry(report, pilot).injuries[severity] = count

    await _revise(context, revise, _entry_page(page, pilot))


@on_click("broke", "gm")
async def set_broken(context: Context, page: int, pilot: int, *items: int) -> None:
    def revise(report: MissionReport) -> None:
        _entry(report, pilot).broken = list(items)

    await _revise(context, revise, _entry_page(page, pilot))


@on_click("unharmed", "gm")
async def clear_entry(context: Context, page: int, pilot: int) -> None:
    def revise(report: MissionReport) -> None:
        report.pilots[pilot] = PilotReport(died=_entry(report, pilot).died)

    await _revise(context, revise, _entry_page(page, pilot))


@on_click("numbers", "gm")
async def ask_for_numbers(context: Context, page: int, pilot: int) -> None:
    campaign = context.campaign
    entry = _entry(current_draft(campaign), pilot)
    fields = [
        text_field(key, label, getattr(entry, key), f"0 to {most}, or leave it blank", limit=6)
        for key, (label, most) in report_ranges(campaign).items()
    ]
    await context.reply.form(
        form(campaign.state.name_of(pilot), route(campaign, "numbers", page, pilot), *fields)
    )


@on_form("numbers", "gm")
async def set_numbers(context: Context, page: int, pilot: int) -> None:
    def revise(report: MissionReport) -> None:
        for key, (label, _) in report_ranges(context.campaign).items():
            value = read_number(context.fields[key], label)
            setattr(_entry(report, pilot), key, getattr(PilotReport(), key) if value is None else value)

    await _revise(context, revise, _entry_page(page, pilot))


def _answers(report: MissionReport, whose: int) -> Answers:
    return report.answers if whose == SETTLEMENT else _entry(report, whose).answers


def _answers_page(page: int, whose: int) -> Panel:
    if whose == SETTLEMENT:
        return lambda campaign: crew_panel(campaign, current_draft(campaign).answers, page)
    return _entry_page(page, whose)


@on_click("crew_report", "gm")
async def show_crew(context: Context, page: int) -> None:
    await context.show(_answers_page(page, SETTLEMENT)(context.campaign))


@on_click("ticked", "gm")
async def set_ticks(context: Context, page: int, whose: int, *ticked: str) -> None:
    def revise(report: MissionReport) -> None:
        for key in asked_of(context.campaign, whose, yes_or_no=True):
            _answers(report, whose)[key] = int(key in ticked)

    await _revise(context, revise, _answers_page(page, whose))


@on_click("counts", "gm")
async def ask_for_counts(context: Context, page: int, whose: int) -> None:
    campaign = context.campaign
    if not asked_of(campaign, whose, yes_or_no=False):
        raise Refusal("The report no longer asks that. Open /return again.")
    await context.reply.form(counts_form(campaign, whose, _answers(current_draft(campaign), whose), page))


@on_form("counts", "gm")
async def set_counts(context: Context, page: int, whose: int) -> None:
    def revise(report: MissionReport) -> None:
        for key, question in asked_of(context.campaign, whose, yes_or_no=False).items():
            if key in context.fields:
                _answers(report, whose)[key] = read_number(context.fields[key], question.name) or 0

    await _revise(context, revise, _answers_page(page, whose))


@on_click("loot", "gm")
async def ask_for_loot(context: Context, page: int) -> None:
    campaign = context.campaign
    report = current_draft(campaign)
    fields = [text_field("loot", "Loot found, besides the reward", report.loot, EXAMPLE, NOTE_LIMIT)]
    if away := campaign.state.conscripts_away:
        fields.append(
            text_field("conscripts", f"Conscripts killed, of {away}", report.conscripts_died, limit=6)
        )
    await context.reply.form(form("Loot", route(campaign, "loot", page), *fields))


@on_form("loot", "gm")
async def set_loot(context: Context, page: int) -> None:
    def revise(report: MissionReport) -> None:
        report.loot = context.fields["loot"]
        report.conscripts_died = read_number(context.fields.get("conscripts", ""), "Conscripts killed") or 0

    await _revise(context, revise, _page(page))


@on_click("discard", "gm")
async def discard_draft(context: Context) -> None:
    def edit(draft: Draft) -> None:
        draft.desk.draft = None

    await context.change(edit, draft_panel)


@on_click("send_report", "gm")
async def send_report(context: Context, dice: str = "", shown: str = "") -> None:
    def send(draft: Draft) -> None:
        draft.play(Request(command=Return(report=current_draft(draft.before)), real_dice=bool(dice)))

    def as_shown(campaign: Snapshot) -> bool:
        require_stage(campaign, Stage.RETURN)
        return draft_shown(campaign) == shown

    await confirm(context, as_shown, send, draft_panel)
