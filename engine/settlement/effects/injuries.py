"""Effects that hurt, heal or mutate a pilot."""

from typing import Literal

from engine.core.effects import Task
from engine.settlement.rules import SettlementEffect, SettlementRules, Turn
from engine.settlement.state import Injury, Severity

MAX_INJURIES = 50


class Injure(SettlementEffect):
    do: Literal["injure"] = "injure"
    needs_pilot = True
    severity: Severity
    name: str = ""

    def apply(self, turn: Turn, task: Task) -> None:
        pilot = turn.state.settlement.pilot(task.subject)
        if pilot and len(pilot.injuries) >= MAX_INJURIES:
            turn.drop(f"An injury to {pilot.name}", f"they already have {MAX_INJURIES}")
        elif pilot:
            names = turn.rules.injury_names[self.severity]
            suffered = {injury.name for injury in pilot.injuries}
            unused = [name for name in names if name not in suffered]
            name = self.name or turn.pick(f"injury:{pilot.id}", unused or names)
            pilot.injuries.append(Injury(id=turn.state.new_id(), name=name, severity=self.severity))
            turn.say(f"{pilot.name} is hurt: {pilot.injuries[-1]}.")

    def describe(self, rules: SettlementRules) -> str:
        return f"a {self.severity.title()} Injury"


class Heal(SettlementEffect):
    """Remove the targeted injury, or else the oldest of this severity. With `to`, regrade it instead."""

    do: Literal["heal"] = "heal"
    needs_pilot = True
    severity: Severity
    to: Severity | None = None

    def apply(self, turn: Turn, task: Task) -> None:
        pilot = turn.state.settlement.pilot(task.subject)
        for injury in pilot.injuries if pilot else ():
            if pilot and injury.severity == self.severity and task.target in (None, injury.id):
                after = self.to.title() if self.to else "healed"
                turn.say(f"{pilot.name}'s {injury.name}: {injury.severity.title()} → {after}")
                if self.to:
                    injury.severity = self.to
                else:
                    pilot.injuries.remove(injury)
                return

    def describe(self, rules: SettlementRules) -> str:
        return f"a {self.severity.title()} Injury {f'becomes {self.to.title()}' if self.to else 'heals'}"


class Mutate(SettlementEffect):
    do: Literal["mutate"] = "mutate"
    needs_pilot = True
    name: str

    def apply(self, turn: Turn, task: Task) -> None:
        if pilot := turn.state.settlement.pilot(task.subject):
            pilot.mutations[self.name] = pilot.mutations.get(self.name, 0) + 1

    def describe(self, rules: SettlementRules) -> str:
        return self.name
