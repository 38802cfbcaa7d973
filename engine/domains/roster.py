"""People leaving a domain, and going in and out of its cells."""

from engine.domains.state import Domain, Person, Prisoner, World


def remove_person(world: World, domain: Domain, person: Person) -> None:
    """The gear of someone who is at home stays with the domain, except what is cursed."""
    domain.people.remove(person)
    if person.status in ("free", "dead") and not person.lost_in:
        domain.items += [item for item in person.items if not item.curse]
        person.items = [item for item in person.items if item.curse]
    if secrets := world.secrets.get(domain.id):
        secrets.shams.pop(person.id, None)
        secrets.spares.pop(person.id, None)
    for captor in world.domains.values():
        if captor.prisoners:
            captor.prisoners = [each for each in captor.prisoners if each.id != person.id]


def imprison(captor: Domain, home: Domain, person: Person, master: int | None) -> None:
    person.status, person.planted_in = "captive", None
    captor.prisoners.append(
        Prisoner(id=person.id, name=person.name, level=person.level, home=home.id, master=master)
    )


def set_free(world: World, captor: Domain, prisoner: Prisoner) -> Domain:
    """Returns the domain that they go back to."""
    captor.prisoners.remove(prisoner)
    home = world.domains[prisoner.home]
    if (person := home.person(prisoner.id)) and person.status == "captive":
        person.status = "free"
    return home
