"""Orders as they are saved. They are frozen, so campaigns in memory can share them."""

from typing import Self
from zlib import crc32

from msgspec.structs import replace

from engine.core.saved import SavedFrozen
from engine.domains.month.grades import Grade


class Order(SavedFrozen, frozen=True, kw_only=True):
    key: str
    """Tells it from the sheet's other orders. A new order with the same key replaces it."""
    kind: str
    lead: int
    picks: dict[str, str] = {}
    words: dict[str, str] = {}
    helpers: tuple[int, ...] = ()
    standing: bool = False
    text: str
    lead_name: str
    given_in: int = 0
    bought: bool = False
    """It took a settlement action this month."""
    awaiting: str = ""
    """Why it needs the GM's leave, until that is given."""
    cost: dict[str, float] = {}
    """What it will take from the stores, with what it will add as negative amounts."""
    results: dict[str, Grade] = {}
    """By check, what the GM has set in place of a roll."""

    @property
    def digest(self) -> int:
        """Changes when what is ordered does, so that leave given for one order is not used for another."""
        return crc32(repr((self.kind, self.picks, self.words)).encode())

    @property
    def teacher(self) -> int:
        """0 when there is none."""
        picked = self.picks.get("teacher", "")
        return int(picked) if picked.isdecimal() else 0

    @property
    def people(self) -> list[int]:
        return [self.lead, *self.helpers, *filter(None, [self.teacher])]


class Sheet(SavedFrozen, frozen=True):
    """One domain's orders for the month."""

    orders: list[Order] = []
    ready: bool = False
    touched: bool = False
    paid: int = 0
    """How many settlement actions have been spent on new orders this month."""
    locked: bool = False
    """The month was resolved and undone, or its deadline has passed, so the orders cannot change."""
    ahead: "Sheet | None" = None
    """What had been ordered for the next month when this one was undone."""

    def order(self, key: str) -> Order | None:
        return next((order for order in self.orders if order.key == key), None)

    def differences(self, other: "Sheet") -> list[str]:
        keys = dict.fromkeys(order.key for order in (*self.orders, *other.orders))
        return [key for key in keys if self.order(key) != other.order(key)]

    def reopened(self) -> Self:
        ahead = self.ahead and self.ahead.reopened()
        return replace(self, locked=False, ready=False, ahead=ahead)

    def carried_over(self) -> "Sheet":
        """The next month's sheet, when this month is skipped."""
        return self.ahead or Sheet(orders=[replace(each, bought=False) for each in self.orders])

    def without(self, key: str) -> Self:
        kept = [order for order in self.orders if order.key != key]
        return replace(self, orders=kept, touched=True)

    def with_order(self, order: Order) -> Self:
        """Kept in order of key, so that nothing depends on which was given first."""
        orders = sorted([*self.without(order.key).orders, order], key=lambda each: each.key)
        return replace(self, orders=orders, touched=True)


BLANK = Sheet()
