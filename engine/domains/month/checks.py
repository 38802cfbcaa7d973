"""Rolling an order's checks: the bonuses, the helpers' aid and the true DC."""

from engine.core.dice.rolling import Bonus
from engine.core.names import signed
from engine.core.report import Line, Note
from engine.domains.month.attempt import Attempt
from engine.domains.month.grades import CHECK_DIE, Grade, grade_of
from engine.domains.people import best_skill
from engine.domains.planning.difficulty import dc_of
from engine.domains.rules import Check, Outcome
from engine.domains.state import Person


def roll_checks(attempt: Attempt) -> None:
    for key in attempt.plan.checks:
        if attempt.party_opposition:
            for member, opposition in enumerate(attempt.party_opposition):
                attempt.opposition = opposition
                roll_check(attempt, key, member=member)
        else:
            roll_check(attempt, key)


def roll_check(attempt: Attempt, key: str, carried: int = 0, member: int | None = None) -> Outcome:
    """Roll a check and those that follow from it, and queue their effects. Returns the first's result.

    `carried` is a bonus from the check before, and `member` the index in the party of its target.
    """
    check = attempt.rules.checks[key]
    attempt.roller = attempt.plan.roller(check)
    if grade := attempt.order.results.get(key):
        _lines_for(attempt, check).append(Note(f"{grade.title()}, as the GM ruled", check.name))
    else:
        grade = _roll(attempt, key, carried, member)
    outcome = check.outcome(grade)
    if check.hidden == "all":
        attempt.confide(outcome.text)
    else:
        attempt.say(outcome.text)
    attempt.queue(outcome.effects, member, secret=check.hidden == "all")
    guarded = attempt.opposition.guard is not None
    if outcome.then and (guarded or not attempt.rules.checks[outcome.then].only_if_guarded):
        roll_check(attempt, outcome.then, outcome.bonus, member)
    return outcome


def _lines_for(attempt: Attempt, check: Check) -> list[Line]:
    return attempt.entry.secret if check.hidden else attempt.entry.told


def _roll(attempt: Attempt, key: str, carried: int, member: int | None) -> Grade:
    plan, check, numbers = attempt.plan, attempt.rules.checks[key], attempt.rules.numbers
    label = check.name
    shifts: list[Bonus] = []
    if check.rolls == "attack":
        bonuses = [("level", attempt.opposition.level), ("attack", numbers.attack_bonus)]
        extras = [("unexplored", attempt.opposition.extra), ("botched", carried)]
    else:
        if attempt.roller and plan.helpers:
            label = f"{attempt.roller.name}, {check.name}"
        bonuses = plan.bonuses(check)
        extras = [("aid", _roll_aid(attempt, key)), ("opening", carried)]
        shifts = attempt.shifts + _secret_bonuses(attempt, attempt.roller)
    if check.dc == "explorer":
        shifts = [(why, -amount) for why, amount in _secret_bonuses(attempt, plan.person)]
    if member is not None:
        label = attempt.party[member].name
    rolled = attempt.roll(CHECK_DIE, key, label, bonuses + [extra for extra in extras if extra[1]])
    base = dc_of(plan, check, attempt.opposition)
    dc = base - sum(amount for _, amount in shifts)
    working = "".join(f", {signed(-amount)} {why}" for why, amount in shifts)
    if attempt.betrayed and check.rolls != "attack":
        dc, working = rolled.total + 1, ", but someone brainwashed lets it fail"
    grade = grade_of(rolled.total, dc, numbers.margin)
    rolled.outcome = grade.title()
    _lines_for(attempt, check).append(rolled)
    attempt.confide(f"DC {dc} (from {base}{working})" if working else f"DC {dc}", check.name)
    return grade


def _secret_bonuses(attempt: Attempt, roller: Person | None) -> list[Bonus]:
    """What helps or hinders the roller without their ruler's knowing."""
    month, domain, plan = attempt.month, attempt.domain, attempt.plan
    bonuses = plan.edges(month.secrets(domain).edges, roller)
    if roller and month.shortfall(domain, roller):
        claimed = best_skill(attempt.rules, roller, plan.skills)[1]
        bonuses.append(("false hire", month.true_skill(domain, roller, plan.skills) - claimed))
    return bonuses


def _roll_aid(attempt: Attempt, key: str) -> int:
    """Each helper rolls. Returns the bonus that they give together."""
    numbers, aid = attempt.rules.numbers, 0
    for helper in attempt.plan.team:
        if helper is attempt.roller:
            continue
        skill = best_skill(attempt.rules, helper, attempt.plan.skills)
        bonuses = [skill] if skill[1] else []
        rolled = attempt.roll(CHECK_DIE, f"{key} aid {helper.id}", f"{helper.name} helps", bonuses)
        if rolled.total >= numbers.aid_dc:
            aid += numbers.aid_bonus
            rolled.outcome = signed(numbers.aid_bonus)
        else:
            rolled.outcome = "no use"
        _lines_for(attempt, attempt.rules.checks[key]).append(rolled)
    return aid
