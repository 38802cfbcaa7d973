"""The settlement, pilot and memorial sheets, as sections that any view can show."""

from collections import Counter
from collections.abc import Iterable

from engine.core.names import counted, number, signed
from engine.core.pages import group, notes
from engine.core.report import Line, Note, Section
from engine.settlement.buildings import summary
from engine.settlement.effects.delayed import Later
from engine.settlement.effects.items import PLACES
from engine.settlement.measures import measure, measure_name
from engine.settlement.pilots.gear import deck_size
from engine.settlement.rules import Position
from engine.settlement.state import Fate, Item, Pilot
from engine.settlement.stats import salvage_stat
from engine.settlement.steps.progress import pacing
from engine.settlement.steps.upkeep import budget
from engine.settlement.systems.bonuses import terms
from engine.settlement.systems.figures import figure, stats_on
from engine.settlement.systems.lines import added_figures, list_lines, mission_bonuses, workings

_FATES: dict[Fate, str] = {
    "killed": "Killed in action",
    "mercy": "Given mercy",
    "lost": "Lost to the Wound",
    "repossessed": "Repossessed by the Exchange",
    "retired": "Retired",
}


def _tally(things: Iterable[object] | dict[str, int]) -> str:
    counts = things if isinstance(things, dict) else Counter(map(str, things))
    return ", ".join(f"{name} ×{count}" if count > 1 else name for name, count in counts.items())


def _with_text(item: Item) -> str:
    return f"{item} ({item.text})" if item.text and item.kind != "equipment" else str(item)


def _figures(position: Position, sheet: object, *keys: str, hide_zero: bool = False) -> list[str]:
    values = ((position.rules.stat(key).name, getattr(sheet, key)) for key in keys)
    return [f"{name} {number(value)}" for name, value in values if value or not hide_zero]


def dossier(position: Position, pilot: Pilot) -> list[Line]:
    """Everything about a pilot that matters in a mission."""
    settlement, rules = position.state.settlement, position.rules
    morale = f"Morale {pilot.morale}"
    lasting = mission_bonuses(position, pilot, "morale")
    shift = sum(modifier.amount for modifier in settlement.modifiers_of("morale", pilot.id))
    shift += sum(amount for _, amount in lasting)
    if shift:
        felt = min(max(pilot.morale + shift, 0), rules.pilot_stats["morale"].max)
        usual = f"{pilot.morale} {terms(lasting)}".strip()
        morale = f"Morale {felt} this mission (usually {usual})"
    lines = [Note(" · ".join([morale, *_figures(position, pilot, "grit", "taint", "energy")]))]
    if more := added_figures(rules, pilot):
        lines.append(Note(" · ".join(more)))
    trained = [
        (stat.name, figure(rules, pilot, key))
        for key, stat in stats_on(rules, pilot).items()
        if stat.trainable
    ]
    gear = [*map(_with_text, settlement.held_by(pilot.id))]
    gear += [f"{rules.item(key).name} (loan)" for key in pilot.loans]
    severities = Counter(injury.severity for injury in pilot.injuries)
    penalties = (
        (severities["severe"] * rules.numbers.severe_injury_sp, "SP"),
        (severities["permanent"] * rules.numbers.permanent_injury_rolls, "to all rolls"),
    )
    facts = {
        "Skills": ", ".join(f"{name} {signed(level)}" for name, level in trained if level),
        "Grit": f"+{pilot.grit} to Willpower Saves, and better Wound draws" if pilot.grit else "",
        f"Deck of {deck_size(position, pilot)}": _tally(gear) or "no gear",
        "Wear": " · ".join(_figures(position, pilot, "lost_cards", "threads", "trauma", hide_zero=True)),
        "Injuries": _tally(pilot.injuries),
        "Penalties": ", ".join(f"{signed(amount)} {what}" for amount, what in penalties if amount),
    }
    lines += notes(facts)
    if pilot.bargain:
        lines += notes({rules.bargains[pilot.bargain].name: rules.bargains[pilot.bargain].in_mission})
    lines += [Note(m.text, m.name) for m in settlement.modifiers if m.pilot == pilot.id]
    if more or pilot.entries or settlement.entries:
        lines += [*list_lines(rules, pilot), *workings(position, pilot)]
    return [*lines]


def pilot_sheet(position: Position, pilot: Pilot) -> Section:
    rules = position.rules
    about = f"{rules.factions[pilot.faction].name} · {counted(pilot.survived, 'mission')} survived"
    lines = dossier(position, pilot)
    extras = {
        "Corrupted": "cannot act or deploy until the GM decides their fate" if pilot.corrupted else "",
        "The price": rules.bargains[pilot.bargain].price if pilot.bargain else "",
        "Owes the Exchange": f"{pilot.owed} Credits" if pilot.owed else "",
        "Downtime": counted(pilot.downtime, "day") if pilot.downtime else "",
        "Mutations": _tally(pilot.mutations),
        "Bonds": ", ".join(pilot.bonds),
    }
    lines += notes(extras)
    return Section(pilot.name, about, lines, "bad" if pilot.corrupted else "neutral")


def roster_line(position: Position, pilot: Pilot) -> Note:
    parts = _figures(position, pilot, "grit", "morale", "taint")
    if pilot.injuries:
        parts.append(f"Injuries {len(pilot.injuries)}")
    if pilot.downtime > position.rules.numbers.days_per_phase:
        parts.append("misses the next mission")
    return Note(" · ".join(["Corrupted"] if pilot.corrupted else parts), pilot.name)


def _milestone_lines(position: Position) -> list[Note]:
    lines = []
    for key, milestone in position.rules.milestones.items():
        if key in position.state.settlement.milestones:
            lines.append(Note(milestone.unlocks, f"✓ {milestone.name}"))
        else:
            progress = ", ".join(
                f"{measure_name(position.rules, need)} {number(measure(position, need))}/{least}"
                for need, least in milestone.at_least.items()
            )
            lines.append(Note(f"{milestone.name}: {progress}"))
    return lines


def settlement_sheet(position: Position) -> Section:
    state, settlement, rules = position.state, position.state.settlement, position.rules
    accounts = budget(position)
    extras = _figures(position, settlement, "food", "lore", "conscripts", *rules.refinements, hide_zero=True)
    figures = [
        _figures(position, settlement, "credits", "scrap", "population"),
        [*_figures(position, settlement, "instability", "stability"), f"Salvage {salvage_stat(position)}"],
        extras,
        added_figures(rules, settlement),
    ]
    lines: list[Line] = [Note(" · ".join(row)) for row in figures if row]
    lines.append(Note(f"{accounts.income['credits']} Credits in, {accounts.upkeep} out", "Each phase"))
    built = [
        Note(
            "stopped by the siege" if rules.site(key) in settlement.besieged else summary(rules, building),
            building.name,
        )
        for key, building in ((key, rules.buildings[key]) for key in settlement.buildings)
    ]
    built += [Note(f"opens in phase {p}", rules.buildings[k].name) for k, p in settlement.rising.items()]
    lines += group("Buildings", built or [Note("None yet.")])
    roster = [roster_line(position, pilot) for pilot in settlement.pilots]
    lines += group("Roster", roster or [Note("Nobody yet. Join with /pilot add.")])
    for kind, place in PLACES.items():
        stock = _tally(_with_text(item) for item in settlement.held_by(None) if item.kind == kind)
        lines += group(place.capitalize(), [Note(stock)] if stock else [])
    in_force = [Note(m.text, m.name) for m in settlement.modifiers if m.pilot is None]
    in_force += [
        Note(rules.factions[k].tactic, f"Against {rules.factions[k].name}") for k in settlement.tactics
    ]
    in_force += list_lines(rules, settlement)
    lines += group("In force", in_force)
    coming = [
        Note(f"phase {d.due}", d.effect.name)
        for d in settlement.delayed_effects
        if isinstance(d.effect, Later)
    ]
    lines += group("Still to come", coming)
    lines += group("Open stories", [Note(prompt.title) for prompt in state.prompts_of("story")])
    lines += group("Milestones", _milestone_lines(position))
    flown = counted(settlement.missions, "mission")
    about = f"{rules.factions[settlement.faction].name} · {flown} flown · {pacing(position).name}"
    return Section(settlement.name, f"{about}. {state.ending}".strip(), lines, "neutral")


def memorial_sheet(position: Position) -> Section:
    settlement = position.state.settlement
    lines: list[Line] = []
    for grave in settlement.graves:
        where = f" on “{grave.mission}”" if grave.mission else ""
        date = f", {grave.date}" if grave.date else ""
        phase = f" (phase {grave.phase})" if grave.phase else ""
        facts = [f"{_FATES[grave.fate]}{where}{date}{phase}"]
        # A name that the GM added may have come with nothing else.
        if grave.phase or grave.survived or grave.grit:
            facts.append(f"{counted(grave.survived, 'mission')} survived, Grit {grave.grit}")
        if grave.martyr:
            facts.append("A martyr")
        if grave.honoured:
            facts.append("Honoured with a memorial")
        if grave.entries:
            facts.append(", ".join(position.rules.entries[key].name for key in grave.entries))
        lines.append(Note(". ".join(facts) + ".", grave.name))
    flavour = "" if lines else "The wall is still bare."
    return Section(f"The memorial wall of {settlement.name}", flavour, lines, "neutral")
