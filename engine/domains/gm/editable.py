"""Everything in the world that the GM can name and edit."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.errors import Refusal
from engine.core.questions import Option
from engine.core.report import Audience
from engine.domains.planning.ordering import audience_of
from engine.domains.state import Domain, Hex, Item, Person, Site, Unit, World

Editable = Domain | Person | Site | Unit | Item | Hex


class EditTarget(NamedTuple):
    it: Editable
    owner: Domain | None
    name: str

    @property
    def domain(self) -> Domain:
        if self.owner is None:
            raise Refusal(f"{self.name} is a hex. Name a domain, or something that belongs to one.")
        return self.owner

    @property
    def audience(self) -> Audience:
        return audience_of(self.owner) if self.owner else "gm"


def target_options(world: World) -> Iterator[Option]:
    for domain in world.domains.values():
        yield Option(f"d{domain.id}", domain.name, detail="domain")
    for domain in world.domains.values():
        for part in domain.parts:
            yield Option(
                f"a{domain.id}.{part.id}", part.name, detail=f"{type(part).__name__.lower()} of {domain.name}"
            )
    yield from (Option(f"h{name}", name, detail="hex") for name in world.hexes)


def find_target(world: World, key: str) -> EditTarget:
    owner, _, part = key[1:].partition(".")
    domain = world.domains.get(int(owner)) if owner.isdecimal() else None
    if key.startswith("h") and owner in world.hexes:
        return EditTarget(world.hexes[owner], None, owner)
    if domain and not part:
        return EditTarget(domain, domain, domain.name)
    for each in domain.parts if domain else ():
        if str(each.id) == part:
            return EditTarget(each, domain, each.name)
    raise Refusal("That is no longer in the world. Choose again.")
