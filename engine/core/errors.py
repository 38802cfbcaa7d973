"""The ways a command stops short. In each case the caller throws its copy of the state away."""

DATA_FAULTS = (
    ArithmeticError,
    AssertionError,
    LookupError,
    RuntimeError,
    StopIteration,
    TypeError,
    ValueError,
)
"""What a trial raises when a pack or an import is well formed, but makes no sense."""


class Refusal(Exception):
    """The command cannot be carried out. The message says why, and what to do instead."""


class OutOfTurn(Refusal):
    """Something else comes first, or the moment has passed."""


class Overridable(Refusal):
    """A rule says no, but the GM may rule otherwise."""


class NeedConfirmation(Exception):
    """The command is costly or permanent, and runs once this warning has been accepted."""

    def __init__(self, warning: str) -> None:
        super().__init__(warning)
        self.warning = warning


class NeedDice(Exception):
    """The typed faces ran out before this roll."""

    def __init__(self, count: int, sides: int, label: str) -> None:
        super().__init__(f"{count}d{sides} for {label}")
        self.count = count
        self.sides = sides
        self.label = label
