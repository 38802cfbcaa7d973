"""The DC of each check, from the truth about its target or from a domain's best guess."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from engine.core.dice.odds import percent
from engine.core.registry import Registry
from engine.domains.month.grades import Grade, grade_odds, success
from engine.domains.people import best_skill
from engine.domains.planning.plan import Plan
from engine.domains.rules import Check

USUAL_SKILL = 5
"""What a stranger is assumed to have: a journeyman's."""


@dataclass(slots=True)
class Opposition:
    """What a check is up against."""

    level: int = 1
    will: int | None = None
    place: int = 1
    """The level of what shelters it."""
    guard: int | None = None
    secrecy: int | None = None
    hiding: int = USUAL_SKILL
    fleeing: int = USUAL_SKILL
    extra: int = 0
    """Added to a DC set by level, and to the place's attack."""
    wary: int = 0
    """What its own domain knows that a botched attempt has added to the DC."""
    assumed: str = ""


def guess(plan: Plan) -> Opposition:
    sight, own, rules, picks = plan.sight, plan.own, plan.rules, plan.picks
    if "prisoner" in picks:
        prisoner = own.prisoner(plan.number("prisoner"))
        return Opposition(prisoner.level if prisoner else 1, assumed="for their level")
    if "level" in picks:
        return Opposition(plan.number("level"))
    if "dungeon" in picks:
        features = own.survey(picks["dungeon"]).features
        return Opposition(features.dungeon if features else 1)
    if "hex" in picks:
        level = own.survey(picks["hex"]).level
        return Opposition(
            level or 1, extra=plan.unexplored_penalty, assumed="" if level else "if it is level 1"
        )
    rival = sight.neighbour(plan.number("rival"))
    if rival is None:
        site = own.site(plan.number("target"))
        if site and plan.kind.checks:
            return Opposition(site.level)
        return Opposition(
            assumed={"espionage": "against a journeyman", "military": "at level 1"}.get(
                plan.kind.counts_as, ""
            )
        )
    if plan.kind.counts_as == "military":
        return Opposition()
    target = plan.number("target") or rival.head
    sites = sight.landmarks(rival.id)
    site_kind, where = next(((s.kind, s.hex) for s in sites if s.id == target), ("", rival.seat))
    if site_kind:
        usual = rules.sites[site_kind].level
    else:
        usual = rules.start.people[0].level if target == rival.head else 1
    known = own.dossiers[target].level if target in own.dossiers else None
    until, wary = own.dossiers[target].wary if target in own.dossiers and "target" in picks else (0, 0)
    shelters = [rules.sites[s.kind].level for s in sites if s.hex == where and s.kind in SHELTERS]
    by_level = rules.checks[plan.kind.checks[0]].dc in ("will", "level") if plan.kind.checks else False
    doubts = []
    if by_level and not known:
        doubts.append(f"level {usual}")
    if plan.kind.intrudes:
        doubts.append("unguarded")
    return Opposition(
        known or usual,
        place=max(shelters, default=usual if site_kind else 1),
        wary=wary if plan.kind.intrudes and until >= sight.month else 0,
        assumed=f"if {' and '.join(doubts)}" if doubts else "",
    )


SHELTERS = ("town", "fortification")


def _opposed(plan: Plan, skill: int) -> int:
    return plan.rules.numbers.opposed_dc + skill


def _sheltered(plan: Plan, opposition: Opposition, *skills: int | None) -> int:
    """Against the place, or the best of those who resist if that is harder."""
    resisting = (_opposed(plan, skill) for skill in skills if skill is not None)
    return max(plan.rules.tier_dc(opposition.place), *resisting, 0)


def _party(plan: Plan, opposition: Opposition) -> int:
    return plan.rules.numbers.dungeon_response_dc + sum(p.level for p in plan.team) // len(plan.team)


DCS: Registry[Callable[[Plan, Opposition], int]] = Registry()
DCS.update(
    will=lambda plan, opposition: (
        plan.rules.numbers.will + opposition.level if opposition.will is None else opposition.will
    ),
    level=lambda plan, opposition: plan.rules.tier_dc(opposition.level) + opposition.extra,
    guard=lambda plan, opposition: _sheltered(plan, opposition, opposition.guard),
    secrecy=lambda plan, opposition: _sheltered(plan, opposition, opposition.guard, opposition.secrecy),
    hiding=lambda plan, opposition: _opposed(plan, opposition.hiding),
    fleeing=lambda plan, opposition: _opposed(plan, opposition.fleeing),
    explorer=lambda plan, opposition: _opposed(plan, best_skill(plan.rules, plan.person, plan.skills)[1]),
    party=_party,
    given=lambda plan, opposition: plan.number("dc"),
)


def dc_of(plan: Plan, check: Check, opposition: Opposition) -> int:
    return (check.fixed_dc if check.dc == "fixed" else DCS[check.dc](plan, opposition)) + opposition.wary


def odds_of(plan: Plan, check: Check, opposition: Opposition) -> dict[Grade, Fraction]:
    rules, numbers = plan.rules, plan.rules.numbers
    dc = dc_of(plan, check, opposition)
    if check.rolls == "attack":
        return grade_odds(dc - opposition.level - opposition.extra - numbers.attack_bonus, numbers.margin)
    roller = plan.roller(check)
    helping = (best_skill(rules, person, plan.skills)[1] for person in plan.team if person is not roller)
    aid = tuple((success(grade_odds(numbers.aid_dc - n, numbers.margin)), numbers.aid_bonus) for n in helping)
    return grade_odds(dc - sum(bonus for _, bonus in plan.bonuses(check)), numbers.margin, aid)


def odds_line(plan: Plan) -> str:
    """Such as `55% to succeed if unguarded`, and for a place that strikes back, the risk."""
    keys = plan.checks or plan.kind.reactions
    if not keys or (plan.kind.by == "gm" and "dc" not in plan.picks):
        return "they will accept or decline" if plan.kind.counts_as == "diplomacy" else ""
    opposition, parts = guess(plan), []
    for check in (plan.rules.checks[key] for key in keys):
        odds = odds_of(plan, check, opposition)
        if check.rolls == "attack":
            harmless = [g for g in odds if not check.outcome(g).effects or g == "failure"]
            parts.append(f"{percent(1 - sum(odds[g] for g in harmless))} risk of harm")
        else:
            then = plan.rules.checks.get(check.moderate.then or "")
            first_step = then is not None and then.rolls != "attack"
            parts.append(f"{percent(success(odds))} {f'to {check.name}' if first_step else 'success'}")
    return f"{', '.join(parts)} {opposition.assumed}".strip()
