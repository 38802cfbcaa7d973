"""What has changed between two snapshots of names that the upgrade between them does not deal with."""

from msgspec import UNSET

from engine.upgrades.steps import AddField, DropField, RenameField, RenameValue, Rewrite

ROOTS = ("State", "Desk", "Replay", "LogEntry", "Export", "CampaignRules", "Button")


class Comparison:
    """Models are paired by where they stand, so a class can be renamed with no step."""

    def __init__(self, old, new, upgrade):
        self.old, self.new, self.steps = old, new, upgrade.steps
        self.covered = {name for step in self.of(Rewrite) for name in step.covers}
        self.only_in_tables = new.within("CampaignRules") - new.within("State")
        """The built-in tables supply whatever field a pack leaves out."""
        self.paired, self.problems = set(), []

    def of(self, kind):
        return [step for step in self.steps if isinstance(step, kind)]

    def renamed(self, name, place=None):
        """With a place, only a step that renames it there counts."""
        for step in self.of(RenameValue):
            if step.old == name and (place is None or place in step.places):
                return step.new
        return name

    def complain(self, name, problem):
        if name not in self.covered:
            self.problems.append(problem)

    def fits(self, old, new, place):
        """Whether every value of the old type is one of the new."""
        if isinstance(old, list) and old[0] == "union":
            return all(self.fits(each, new, place) for each in old[1:])
        if isinstance(new, list) and new[0] == "union":
            options = [old] if old in new[1:] else new[1:]
            return any(self.fits(old, each, place) for each in options)
        if isinstance(old, list) and old[0] == "one of":
            values = {self.renamed(value, place) for value in old[1:]}
            return (
                values <= set(new[1:]) if new[0] == "one of" else {type(v).__name__ for v in values} == {new}
            )
        if isinstance(old, list) or isinstance(new, list):
            alike = isinstance(old, list) and old[0] == new[0] and len(old) == len(new)
            return alike and all(self.fits(*pair, place) for pair in zip(old[1:], new[1:], strict=True))
        if old in self.old.families and new in self.new.families:
            self.pair_families(self.old.families[old], self.new.families[new])
            return True
        if old in self.old.models and new in self.new.models:
            self.pair_models(old, new)
            return True
        return old == new or (old, new) == ("int", "float")

    def pair_families(self, old, new):
        for tag, model in old.members.items():
            if successor := new.members.get(self.renamed(tag, f"{model}.{old.field}")):
                self.pair_models(model, successor)
            else:
                self.complain(model, f"{model} is gone")

    def pair_models(self, old, new):
        if (old, new) in self.paired:
            return
        self.paired.add((old, new))
        renames = {step.old: step.new for step in self.of(RenameField) if step.model == old}
        dropped = {step.name for step in self.of(DropField) if step.model == old}
        added = {step.name for step in self.of(AddField) if step.model == old}
        remaining = dict(self.new.models[new])
        for name, before in self.old.models[old].items():
            place = f"{old}.{name}"
            if name in dropped:
                continue
            after = remaining.pop(renames.get(name, name), None)
            if after is None:
                self.complain(place, f"{place} is gone")
            elif not self.fits(before.type, after.type, place):
                self.complain(place, f"{place} has another type")
            elif before.default is not UNSET and renames.get(name, name) not in added:
                if self.renamed(before.default, place) == after.default:
                    continue
                self.complain(place, f"{place} has another default")
        for name, field in remaining.items():
            if field.default is UNSET and name not in added and new not in self.only_in_tables:
                self.complain(f"{old}.{name}", f"{old}.{name} is new and has no default")

    def compare_keys(self):
        fields = {step.old: step.new for step in self.of(RenameField)}
        for table, keys in self.old.keys.items():
            now = self.new.keys.get(".".join(fields.get(part, part) for part in table.split(".")), ())
            for key in keys:
                if key not in now and self.renamed(key) not in now:
                    self.complain(key, f"{key} is gone from {table}")

    def compare_calls(self):
        for kind, calls in self.old.calls.items():
            place = "effect:call.name" if kind == "procedures" else "Button.verb"
            for name, before in calls.items():
                after = self.new.calls[kind].get(self.renamed(name, place))
                if after is None:
                    self.complain(name, f"{name} is gone from {kind}")
                elif not self.takes(before, after):
                    self.complain(name, f"{name} among {kind} takes other arguments")

    def takes(self, before, after):
        def required(arguments):
            return sum(each.default is UNSET for each in arguments)

        alike = (
            self.fits(one.type, other.type, "Button.args") for one, other in zip(before, after, strict=False)
        )
        return len(before) <= len(after) and required(after) <= required(before) and all(alike)

    def compare_numbers(self):
        for kind, numbers in self.old.numbers.items():
            now = self.new.numbers[kind]
            for name, number in numbers.items():
                if now.get(self.renamed(name)) != number:
                    self.complain(name, f"{name} has another number among {kind}")


def not_dealt_with(old, new, upgrade):
    comparison = Comparison(old, new, upgrade)
    for root in ROOTS:
        comparison.pair_models(root, root)
    comparison.compare_keys()
    comparison.compare_calls()
    comparison.compare_numbers()
    unknown = [
        f"a step names {model}, which is no model" for model, _ in upgrade.edits if model not in old.models
    ]
    return comparison.problems + unknown
