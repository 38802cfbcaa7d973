"""The questions that packs put on the mission report."""

import discord

from bot.campaigns.snapshot import Snapshot
from bot.views.common.embeds import card
from bot.views.common.forms import form, text_field
from bot.views.common.screen import PRIMARY, Row, Screen, button, choice, route, select
from engine.core.names import listing
from engine.core.report import Note
from engine.settlement.state import SETTLEMENT
from engine.settlement.systems.declarations import ReportQuestion
from engine.settlement.systems.reporting import Answers, answers_text, questions_for


def asked_of(campaign: Snapshot, whose: int, yes_or_no: bool) -> dict[str, ReportQuestion]:
    """`whose` is a pilot, or `SETTLEMENT` for the crew."""
    asked = questions_for(campaign.rules, "crew" if whose == SETTLEMENT else "pilot")
    return {key: question for key, question in asked.items() if question.yes_or_no == yes_or_no}


def _quoted(questions: dict[str, ReportQuestion], joiner: str) -> str:
    return listing((f"“{question.name}”" for question in questions.values()), joiner, most=4)


def question_lines(campaign: Snapshot, answers: Answers) -> list[Note]:
    """For the draft: the crew's answers, and where the rest are given."""
    lines = []
    if crew := questions_for(campaign.rules, "crew"):
        unanswered = f"nothing yet for {_quoted(crew, 'or')}"
        lines.append(Note(answers_text(campaign.rules, answers) or unanswered, "The crew"))
    if pilots := questions_for(campaign.rules, "pilot"):
        lines.append(Note(_quoted(pilots, "and"), "Asked under each pilot"))
    return lines


def question_rows(campaign: Snapshot, whose: int, answers: Answers, page: int) -> list[Row]:
    ticks = [choice(q.name, key, chosen=key in answers) for key, q in asked_of(campaign, whose, True).items()]
    rows = [select("Which of these happened?", route(campaign, "ticked", page, whose), ticks, many=True)]
    if counts := asked_of(campaign, whose, False):
        label = listing((question.name for question in counts.values()), most=2)
        rows.append([button(label, route(campaign, "counts", page, whose))])
    return rows


def crew_panel(campaign: Snapshot, answers: Answers, page: int) -> Screen:
    embed = card("Report: the crew", answers_text(campaign.rules, answers) or "Nothing to report yet.")
    back = [button("Back to the report", route(campaign, "draft", page), PRIMARY)]
    return Screen([embed], [*question_rows(campaign, SETTLEMENT, answers, page), back])


def counts_form(campaign: Snapshot, whose: int, answers: Answers, page: int) -> discord.ui.Modal:
    fields = [
        text_field(key, question.name, answers.get(key), f"0 to {question.max}, or leave it blank", limit=6)
        for key, question in asked_of(campaign, whose, False).items()
    ]
    return form(campaign.state.name_of(whose) or "The crew", route(campaign, "counts", page, whose), *fields)
