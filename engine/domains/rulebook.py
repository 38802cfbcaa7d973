"""The domains' answers to what the bot asks of a rulebook."""

from collections.abc import Collection, Iterator

from engine.core.errors import Refusal
from engine.core.report import Actor, Section
from engine.core.rulebook import Rulebook, Wait
from engine.core.turn import Command
from engine.domains import integrity
from engine.domains.month.resolution import CallTime, unready
from engine.domains.pages.sheets import SHEETS, gazetteer
from engine.domains.planning.sight import PublicSight, Sight
from engine.domains.rules import Position


class DomainRulebook(Rulebook):
    no_undo = "Only the GM can undo here. You can change any order in /order until the month is resolved."

    def __init__(self, position: Position) -> None:
        self.position = position

    def choices(self, gms: list[int]) -> Iterator[Wait]:
        world = self.position.state.domains
        if world is None or self.position.state.ending:
            return
        for domain in unready(self.position):
            key = f"orders {world.month} {domain.id}"
            yield Wait(key, f"Orders for {domain.name}", domain.rulers, secret=True)
        for battle in world.battles:
            for side in battle.undecided:
                domain = world.domains[side.commander or 0]
                key = f"battle {world.month} {battle.where} {battle.round} {domain.id}"
                commanders = tuple(domain.rulers or gms)
                yield Wait(key, f"A battle for {domain.name}", [], secret=True, commanders=commanders)

    def waits(self, gms: list[int]) -> list[Wait]:
        state = self.position.state
        if state.ending:
            return []
        return list(self.choices(gms)) or [Wait(f"month {state.phase}", "Resolving the month", gms)]

    def month_or_battles(self) -> str | None:
        """What a deadline would be for, however idle the rulers have been."""
        state, world = self.position.state, self.position.state.world
        if state.ending:
            return None
        if world.battles:
            return f"battles {world.month}" if any(battle.undecided for battle in world.battles) else None
        ruled = any(domain.rulers for domain in world.domains.values())
        return f"month {world.month}" if ruled and not state.locked else None

    def deadline_for(self, real_dice: bool) -> str | None:
        state, world = self.position.state, self.position.state.world
        forsaken = world.idle >= self.position.rules.numbers.idle_months and not world.battles
        if forsaken and not any(sheet.touched for sheet in state.orders.values()):
            return None
        return self.month_or_battles()

    def at_deadline(self, rolling: list[int]) -> Command:
        return CallTime()

    def check_undo(self, command: Command | None, rolled: bool) -> None:
        raise Refusal(self.no_undo)

    def problems(self, seats: Collection[int] | None) -> Iterator[str]:
        return integrity.problems(self.position, seats)

    def sheets(self, viewer: Actor) -> Iterator[Section]:
        world = self.position.state.world
        yield gazetteer(PublicSight(self.position))
        # The GM has every domain's own sheets, so has no need of what each knows of the rest.
        tabs = [draw for key, (_, draw) in SHEETS.items() if not (viewer.gm and key == "rivals")]
        for domain in world.domains.values() if viewer.gm else world.ruled_by(viewer.seat):
            yield from (draw(Sight(self.position, domain.id)) for draw in tabs)

    def played_by(self, seat: int) -> list[str]:
        return [domain.name for domain in self.position.state.world.ruled_by(seat)]
