"""Pages for looking things up, made from the tables in force: the rules and the odds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from engine.core.dice.rolling import Bonus, Dice
from engine.core.names import counted, listing, number, signed
from engine.core.pages import Page, chance_label, page, table_lines, tables_and_rulings
from engine.core.report import Heading, Line, Note, Section, Tone
from engine.domains.month.grades import CHECK_DIE, GRADES, Grade, grade_odds, grade_of
from engine.domains.orders.building import purpose_of
from engine.domains.orders.economy import buying_price, selling_price
from engine.domains.planning.difficulty import dc_of, guess, odds_of
from engine.domains.planning.plan import Plan
from engine.domains.rules import Check, DomainRules, Modifier, OrderType

DC_RULES = {
    "will": "the target's Will",
    "level": "set by the level",
    "guard": "10 + the guard's skill, or set by the level of the place if that is higher",
    "secrecy": "10 + the target's or guard's skill, or set by the level of the place if that is higher",
    "hiding": "10 + the spy's Stealth or Bluff",
    "fleeing": "10 + the spy's Athletics or Stealth",
    "explorer": "10 + the explorer's skill",
    "party": "20 + the party's average level",
    "locate": "10 + the modifiers",
    "given": "set by the GM",
    "armour": "the unit's AC",
    "raid": "15 + the terrain's modifier",
    "rock": "15 + the rock's modifier",
    "tier": "10, 15 or 20, by the patient's tier",
}


def _check_lines(rules: DomainRules, key: str) -> Iterator[Line]:
    check = rules.checks[key]
    attack = f", attacking at its level + {rules.numbers.attack_bonus}" if check.rolls == "attack" else ""
    yield Heading(check.name)
    yield Note(DC_RULES.get(check.dc, str(check.fixed_dc)) + attack, "DC")
    for grade in GRADES:
        yield Note(check.outcome(grade).text, grade.title())
    named = (
        str(arg) for grade in GRADES for e in check.outcome(grade).effects for arg in dict(e).get("args", ())
    )
    for table in (rules.tables[name] for name in named if name in rules.tables):
        yield from table_lines(rules, table)


def _order_page(rules: DomainRules, kind: OrderType) -> Page:
    skills = listing((rules.skills[key].name for key in kind.skills), "or")
    facts = {
        "Needs" if kind.trained else "Uses": skills,
        "Costs": f"{counted(kind.parcels, 'treasure parcel')} of the level" if kind.parcels else "",
        "Price": rules.amounts(kind.price),
        "Helpers": f"up to {rules.numbers.most_helpers}" if kind.takes_helpers else "",
    }
    checks = (line for key in rules.checks_of(kind) for line in _check_lines(rules, key))
    return page(kind.name, "order", kind.text, facts, *checks)


def _modifier_text(modifier: Modifier) -> str:
    text = f"{modifier.name} {signed(modifier.dc)}"
    return f"{text} ({modifier.gp} gp)" if modifier.gp else text


def _recruiting_page(rules: DomainRules) -> Page:
    tables = rules.recruiting
    groups = {"Skill": tables.rarities, "Rank": tables.ranks, "Each method": tables.methods}
    facts = {name: ", ".join(map(_modifier_text, group.values())) for name, group in groups.items()}
    for name, steps in tables.steps.items():
        facts[name.title()] = ", ".join(f"from {least:,}: {signed(dc)}" for least, dc in steps)
    return page("Recruiting modifiers", "table", f"Each is added to DC {rules.numbers.locate_dc}.", facts)


def _war_pages(rules: DomainRules) -> Iterator[Page]:
    war = rules.war

    def ways(figures: tuple[int, int, int], sign: str = "") -> str:
        return "/".join(f"{sign}{figure}" for figure in figures)

    land = {
        t.name: f"{ways(t.days)} days · patrol {ways(t.patrol, '×')} · raid DC {signed(t.raid)}"
        for t in rules.terrains.values()
    }
    land["Forest adds"] = (
        f"{ways(war.forest_days)} days · patrol {ways(war.forest_patrol)} · raid DC {signed(war.raid_forest)}"
    )
    land["Sap DC"] = ", ".join(f"{rock.name} {signed(rock.dc)}" for rock in war.rocks.values())
    yield page("Terrain", "table", "Three figures are for a road, a trail and the wild.", land)
    patrols = {f"Speed {speed}": " · ".join(map(str, row)) for speed, row in war.patrols.items()}
    yield page("Units to patrol a hex", "table", "At ×1, ×2, ×3 and ×4.", patrols)
    kinds = {levy.name: rules.amounts(levy.cost) for levy in war.levies.values()}
    yield page(
        "Units and gear",
        "table",
        "",
        kinds | {g.name: f"{rules.amounts(g.cost)}. {g.text}" for g in war.gear.values()},
    )


def pages(rules: DomainRules) -> Iterator[Page]:
    """Every page of the rules. Each title ends with its kind, so that titles are distinct."""
    yield from (_order_page(rules, kind) for kind in rules.orders.values())
    for key, resource in rules.resources.items():
        selling, buying = selling_price(rules, key, 1), buying_price(rules, key, 1)
        facts = {
            "Worth": f"{resource.value} gp, at level {resource.level}",
            "Made from": rules.amounts(resource.inputs),
            "Made at": listing(site.name for site in rules.sites.values() if site.makes == key),
            "At market": f"sells for {selling} gp, costs {buying} gp",
            "Weighs": resource.weight,
        }
        yield page(resource.name, "resource", "", facts)
    for site in rules.sites.values():
        takes = counted(site.months, "month") if site.months else ""
        facts = {
            "Costs": rules.amounts(site.cost),
            "Takes": f"{takes}, with an engineer" if site.engineer else takes,
            "Labourers": str(site.workers or ""),
            "Level": "" if site.route else str(site.level),
            "Hits": str(site.hits or ""),
        }
        yield page(site.name, "site", purpose_of(rules, site), facts)
    for key, skill in rules.skills.items():
        used = listing(kind.name for kind in rules.orders.values() if key in kind.skills)
        rarity = rules.recruiting.rarities[skill.rarity].name
        yield page(skill.name, "skill", "", {"Stat": skill.stat, "To hire": rarity, "Used for": used})
    feats = {feat.name: f"{signed(feat.bonus)} {feat.trait}" for feat in rules.feats.values()}
    yield page("Feats", "table", "", feats)
    yield _recruiting_page(rules)
    crafting = {
        f"Level {level}": f"{row.months} months, {row.components:,} gp; powers: {row.powers or 'none'}"
        for level, row in enumerate(rules.crafting, 1)
    }
    yield page("Crafting times and costs", "table", "", crafting)
    yield from _war_pages(rules)
    yield from tables_and_rulings(rules)


def _odds_lines(check: Check, odds: dict[Grade, Fraction]) -> Iterator[Line]:
    return (
        Note(f"{grade.title()} → {check.outcome(grade).text}", chance_label(odds[grade])) for grade in GRADES
    )


def check_odds(rules: DomainRules, key: str, dc: int, modifier: int) -> Section:
    check = rules.checks[key]
    lines = list(_odds_lines(check, grade_odds(dc - modifier, rules.numbers.margin)))
    roll = f"1d20 {signed(modifier)[0]} {abs(modifier)} against DC {number(dc)}"
    about = f"For {roll}. In play the DC is {DC_RULES.get(check.dc, str(check.fixed_dc))}."
    return Section(f"Odds: {check.name}", about, lines, "neutral")


def order_odds(plan: Plan) -> list[Line]:
    """The odds of each of an order's checks, as far as its domain could know them."""
    rules, opposition = plan.rules, guess(plan)
    lines: list[Line] = []
    keys = rules.checks_of(plan.kind) if plan.checks or plan.kind.reactions else []
    for check in (rules.checks[key] for key in keys if plan.kind.by != "gm" or "dc" in plan.picks):
        assumed = f" {opposition.assumed}" if opposition.assumed else ""
        lines += [Heading(f"{check.name}: DC {dc_of(plan, check, opposition)}{assumed}")]
        lines += _odds_lines(check, odds_of(plan, check, opposition))
    return lines


def single_check(
    rules: DomainRules, dice: Dice, dc: int, modifier: int, bonuses: Sequence[Bonus] = ()
) -> Section:
    margin = rules.numbers.margin
    typed = [("modifier", modifier)] if modifier else []
    rolled = dice.roll(CHECK_DIE, "", "The check", [*typed, *bonuses])
    grade = grade_of(rolled.total, dc, margin)
    band = {
        "failure": f"{number(dc - margin - 1)} or less",
        "easy": f"{number(dc - margin)} to {number(dc - 1)}",
        "moderate": f"{number(dc)} to {number(dc + margin - 1)}",
        "hard": f"{number(dc + margin)} or more",
    }[grade]
    tones: dict[Grade, Tone] = {"failure": "bad", "easy": "neutral", "moderate": "good", "hard": "good"}
    title = f"{grade.title()}: {number(rolled.total)} against DC {number(dc)}"
    return Section(title, "", [rolled, Note(f"That is the result for {band}.")], tones[grade])
