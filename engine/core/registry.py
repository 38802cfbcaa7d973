"""Finding code by the name that tables, saved campaigns and posted buttons know it by."""

from collections import UserDict
from collections.abc import Callable
from importlib import import_module
from pkgutil import walk_packages
from typing import TypeVar

T = TypeVar("T")


class Registry(UserDict[str, T]):
    """A name is given once. It is saved, so changing one takes an upgrade (docs/upgrades.md)."""

    def __setitem__(self, name: str, entry: T) -> None:
        if name in self:
            raise ValueError(f"“{name}” is registered twice: {self[name]} and {entry}")
        super().__setitem__(name, entry)

    def register(self, name: str) -> Callable[[T], T]:
        def add(entry: T) -> T:
            self[name] = entry
            return entry

        return add


def import_all(package: str) -> None:
    """A module registers its entries when it is imported, and nothing else may have reason to import it."""
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
