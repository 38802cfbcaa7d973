"""The questions that packs put on the mission report. An answer of no or 0 is not kept."""

from engine.core.errors import Refusal
from engine.settlement.rules import SettlementRules
from engine.settlement.systems.declarations import ReportQuestion

Answers = dict[str, int]


def questions_for(rules: SettlementRules, of: str) -> dict[str, ReportQuestion]:
    return {key: question for key, question in rules.report_questions.items() if question.of == of}


def check_answers(rules: SettlementRules, of: str, answers: Answers) -> None:
    for key, answer in answers.items():
        question = questions_for(rules, of).get(key)
        if question is None:
            raise Refusal("The report answers a question that is no longer asked. Open /return again.")
        if not 0 <= answer <= question.max:
            raise Refusal(f"“{question.name}” must be from 0 to {question.max}, but is {answer}.")


def still_asked(rules: SettlementRules, of: str, answers: Answers) -> Answers:
    """Without those that a change of packs has overtaken."""
    asked = questions_for(rules, of)
    return {key: answer for key, answer in answers.items() if key in asked and 0 < answer <= asked[key].max}


def answers_text(rules: SettlementRules, answers: Answers) -> str:
    given = [(question, answers[key]) for key, question in rules.report_questions.items() if answers.get(key)]
    return " · ".join(f"{question.name}: {'yes' if question.yes_or_no else n}" for question, n in given)
