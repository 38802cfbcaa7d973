"""The month's last stage: tax, wages, false hires, healing, Trouble and succession."""

from engine.domains.month.ledger import Month
from engine.domains.orders.espionage import intel
from engine.domains.orders.espionage.operations import pilfer
from engine.domains.people import MAX_PEOPLE, full_hits, harm, hits_at, make_person
from engine.domains.roster import remove_person
from engine.domains.state import Body, Domain, Person

MAX_POPULATION = 1_000_000


def _run_false_hires(month: Month, domain: Domain) -> None:
    """What false hires get up to, from the month after they arrive."""
    for key, kind in sorted(month.secrets(domain).shams.items()):
        person, sham = domain.person(key), month.rules.shams[kind]
        if person is None or not person.able or person.hired_in == month.number:
            continue
        month.confide(domain, f"{person.name}, a {sham.name}, {sham.text}.")
        month.change(domain, "trouble", sham.trouble, "unrest")
        for resource, halves in pilfer(month.rules, domain.stocks, sham.steals).items():
            month.change(domain, resource, -halves / 2, "missing from the stores")
        if sham.absconds:
            taken = min(sham.absconds * person.wage, max(domain.gp, 0))
            month.change(domain, "gp", -taken, "embezzled")
            month.tell(domain, f"{person.name} has vanished, along with {taken} gp.")
            remove_person(month.world, domain, person)


def _pay(month: Month, domain: Domain) -> None:
    for person in list(domain.people):
        if person.status != "free" or not person.wage or person.hired_in == month.number:
            continue
        if domain.gp >= person.wage:
            month.change(domain, "gp", -person.wage, "wages")
            person.unpaid = 0
            continue
        person.unpaid += 1
        leaves = person.unpaid >= month.rules.numbers.unpaid_months
        month.tell(
            domain, f"{person.name} went unpaid, and {'has left' if leaves else 'will leave if it goes on'}."
        )
        if leaves:
            remove_person(month.world, domain, person)
    for informant in [each for each in domain.informants if each.fee and each.since < month.number]:
        if domain.gp >= informant.fee:
            month.change(domain, "gp", -informant.fee, "bribes")
        else:
            domain.informants.remove(informant)
            month.tell(domain, f"You could not pay {informant.name}, who no longer works for you.")


def _keep_units(month: Month, domain: Domain) -> None:
    numbers = month.rules.numbers
    for unit in [unit for unit in domain.units if unit.raised_in != month.number]:
        if unit.present and domain.amount("food") >= numbers.unit_food:
            month.change(domain, "food", -numbers.unit_food, "rations")
        elif unit.present:
            month.tell(domain, f"{unit.name} went hungry, and each soldier loses a healing surge.")
            for soldier in unit.present:
                harm(soldier, hits_at(month.rules, unit.level), "surge", month.number)
        pay = numbers.unit_pay * unit.level if unit.present else 0
        unit.unpaid = 0 if domain.gp >= pay or not pay else unit.unpaid + 1
        month.change(domain, "gp", 0 if unit.unpaid else -pay, "soldiers' pay")
        if unit.unpaid:
            deserts = unit.unpaid >= numbers.unpaid_months
            month.tell(
                domain,
                f"{unit.name} went unpaid, and {'has deserted' if deserts else 'will desert if it goes on'}.",
            )
            domain.units[:] = [each for each in domain.units if each is not unit or not deserts]


def _recover(month: Month, body: Body, full: int) -> None:
    if body.status in ("free", "captive") and body.hurt_in != month.number:
        body.hits = min(body.hits + max(full // month.rules.numbers.recovery_parts, 1), full)


def _heir(month: Month, domain: Domain) -> Person:
    ruler = month.rules.start.people[0]
    if len(domain.people) >= MAX_PEOPLE and (free := [p for p in domain.people if p.status == "free"]):
        return max(free, key=lambda person: person.level)
    return make_person(month.turn, domain, "heir", ruler.title, 1, ruler.skills)


def _bury_and_crown(month: Month, domain: Domain) -> None:
    head = domain.person(domain.head)
    for person in [person for person in domain.people if person.status == "dead"]:
        remove_person(month.world, domain, person)
    if head is None or head.status != "free":
        heir = _heir(month, domain)
        domain.head, heir.wage = heir.id, 0
        news = f"{heir.name} now rules {domain.name}."
        if head:
            head.title = f"Former {head.title}".replace("Former Former", "Former")
            news += f" {head.name} is {'dead' if head.status == 'dead' else 'gone'}."
        month.public.append(news)


def _settle(month: Month, domain: Domain) -> None:
    rules, numbers = month.rules, month.rules.numbers
    for person in domain.people:
        _recover(month, person, full_hits(rules, person))
    for unit in domain.units:
        for soldier in unit.soldiers:
            _recover(month, soldier, hits_at(rules, unit.level))
    if not domain.troubled:
        month.change(domain, "trouble", -min(domain.trouble, 1), "a calm month")
    if not domain.trouble and domain.amount("food") >= 1 and not (domain.shared or domain.besieged_by):
        growth = min(max(domain.population * numbers.growth_percent // 100, 1), numbers.most_growth)
        month.change(
            domain, "population", min(growth, MAX_POPULATION - domain.population), "peace and plenty"
        )
    domain.troubled = False
    domain.waylaid = {}
    for site in domain.sites:
        site.pace = 100
    for unit in domain.units:
        unit.patrolling = ()
    domain.units = [
        unit for unit in domain.units if any(soldier.status != "dead" for soldier in unit.soldiers)
    ]
    for edges in (domain.edges, month.secrets(domain).edges):
        edges[:] = [edge for edge in edges if edge.until is None or edge.until > month.number]
    for proposal in [each for each in domain.proposals if each.month < month.number]:
        domain.proposals.remove(proposal)
        if sender := month.world.domains.get(proposal.sender):
            month.tell(sender, f"{domain.name} never answered your proposal, which has lapsed.")


def close_month(month: Month) -> None:
    intel.report_sightings(month)
    for domain in month.domains:
        intel.lose_informants(month, domain)
    for domain in month.domains:
        if not domain.shared:
            month.change(domain, "gp", domain.population * month.rules.numbers.head_tax, "head tax")
        _run_false_hires(month, domain)
        _pay(month, domain)
        _keep_units(month, domain)
    for domain in month.domains:
        _bury_and_crown(month, domain)
        _settle(month, domain)
    for domain in month.domains:
        intel.hear_from_agents(month, domain)
