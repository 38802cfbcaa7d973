"""What a campaign comes to, by names that users see. No key of a table or a saved document is recorded."""

import json

from bot.campaigns.snapshot import shared_report
from bot.store.journal import Filter


def _settlement(campaign):
    state, sheet, rules = campaign.state, campaign.state.settlement, campaign.rules
    return {
        "treasury": [sheet.credits, sheet.scrap, sheet.population, sheet.instability, sheet.stability],
        "buildings": [rules.buildings[key].name for key in (*sheet.buildings, *sheet.rising)],
        "milestones": [rules.milestones[key].name for key in sheet.milestones],
        "pilots": [
            [each.name, each.seat, each.morale, each.grit, each.taint, [str(hurt) for hurt in each.injuries]]
            for each in sheet.pilots
        ],
        "graves": [[grave.name, grave.honoured] for grave in sheet.graves],
        "items": [[str(item), state.name_of(item.holder)] for item in sheet.items],
        "modifiers": [[modifier.name, modifier.amount] for modifier in sheet.modifiers],
        "omens": [[delayed.effect.name, delayed.due] for delayed in sheet.delayed_effects],
        "offers": [offer.name for offer in state.offers],
        "mission": state.mission and state.mission.name,
    }


def _domain(domain, sheet):
    return {
        "figures": [domain.gp, domain.population, domain.trouble, sorted(domain.stocks.values())],
        "sites": [[site.name, site.hex] for site in domain.sites],
        "people": [[person.name, person.level, person.hits] for person in domain.people],
        "units": [[unit.name, unit.hex, sum(body.hits for body in unit.soldiers)] for unit in domain.units],
        "items": [item.name for item in domain.every_item],
        "others": [each.name for each in (*domain.prisoners, *domain.informants, *domain.dossiers.values())],
        "work": [project.order.text for project in domain.projects],
        "orders": [order.text for order in sheet.orders],
        "ahead": [order.text for order in sheet.ahead.orders] if sheet.ahead else [],
        "flags": [sheet.ready, sheet.locked, len(domain.proposals), len(domain.edges)],
    }


def figures(campaign):
    """The game alone, which is what undo restores and an export carries."""
    state = campaign.state
    found = {
        "name": state.name,
        "phase": state.phase,
        "ending": state.ending,
        "players": state.players,
        "questions": [[prompt.title, prompt.seat, sorted(prompt.votes)] for prompt in state.prompts],
        "packs": [[pack.name, pack.removed] for pack in state.packs],
    }
    if state.home:
        found |= _settlement(campaign)
    if world := state.domains:
        found["month"] = world.month
        found["battles"] = [[b.where, b.round, [side.hits for side in b.sides]] for b in world.battles]
        found |= {f"domain {d.name}": _domain(d, state.sheet(d.id)) for d in world.domains.values()}
    return json.loads(json.dumps(found))


def desk_figures(campaign):
    desk = campaign.desk
    return {
        "seats": [[number, seat.name, seat.gm, seat.dms] for number, seat in desk.seats.items() if seat.user],
        "settings": [desk.ask_for_dice, desk.players_type_dice, desk.open_to_join, desk.time_allowed],
        "deadline": desk.deadline and desk.deadline.due,
        "held": [[held.seat, held.text] for held in desk.held.values()],
        "draft": desk.draft and [desk.draft.loot, len(desk.draft.pilots)],
        "rerolls": sum(desk.rerolls.values()),
    }


async def log_figures(service, campaign):
    """For each entry: whether it was undone, its titles, how many lines it has, and what was rolled."""
    found = []
    for entry in await service.store.journal.all(campaign.row.id, Filter()):
        report = shared_report(entry.report)
        titles = [section.title for section in report.sections]
        lines = sum(len(section.lines) for section in report.sections)
        found.append([entry.undone, titles, lines, [roll.total for roll in report.rolls]])
    return found
