"""The rules that a campaign's packs come to, and the packs that come with Keeper."""

from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from pydantic import BaseModel

from engine.campaign.state import PackRef, Rulebooks, State, load_rulebooks
from engine.core.content import TABLES
from engine.packs.document import Document, parse, title_of
from engine.packs.merging import built_in, stacked

HUNDRED = "A Hundred Events"
T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
_IN_USE: WeakValueDictionary[object, Rulebooks] = WeakValueDictionary()
"""Rules stay compiled while any campaign in memory has them, however many differ."""


class Catalogue(dict[str, T], Generic[T]):
    """Lists only what is in force, but can still look up what a removed pack left in someone's hands."""

    kept: dict[str, T]

    def __missing__(self, key: str) -> T:
        return self.kept[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self.kept

    def get(self, key: str, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


def _keeping(rules: M, fuller: M) -> M:
    changes: dict[str, Any] = {}
    for name, part in rules:
        more = getattr(fuller, name)
        if isinstance(part, BaseModel):
            changes[name] = _keeping(part, more)
        elif isinstance(part, dict) and (
            gone := {k for k in more.keys() - part.keys() if isinstance(more[k], BaseModel)}
        ):
            changes[name] = Catalogue(part)
            changes[name].kept = {key: more[key] for key in gone}
    return rules.model_copy(update=changes)


def _validated(merged: Document) -> Rulebooks:
    if merged["domains"] is built_in()["domains"]:
        merged = merged | {"domains": load_rulebooks().domains}
    return Rulebooks.model_validate(merged)


def _filled(document: Any, fuller: Any) -> Any:
    """With the entries that only the fuller one has. What both have stays as it is."""
    if document is fuller or not isinstance(document, dict) or not isinstance(fuller, dict):
        return document
    entries = {key: part for key, part in fuller.items() if isinstance(part, dict)}
    return entries | {key: _filled(part, fuller.get(key)) for key, part in document.items()}


@lru_cache(maxsize=32)
def compiled(texts: tuple[str, ...]) -> Rulebooks:
    """The built-in rules under these packs, which have been checked already."""
    if not texts:
        return load_rulebooks()
    return _validated(stacked([parse(text) for text in texts]))


def _with_leftovers(active: tuple[str, ...], every: tuple[str, ...]) -> Rulebooks:
    fuller = _filled(*(stacked([parse(text) for text in texts]) for texts in (active, every)))
    return _keeping(compiled(active), _validated(fuller))


def rules_under(packs: list[PackRef], shelf: dict[str, str]) -> Rulebooks:
    if not packs:
        return load_rulebooks()
    active = tuple(shelf[pack.digest] for pack in packs if not pack.removed)
    every = tuple(shelf[pack.digest] for pack in packs)
    if (rules := _IN_USE.get((active, every))) is None:
        rules = compiled(active) if len(active) == len(every) else _with_leftovers(active, every)
        _IN_USE[active, every] = rules
    return rules


def rules_for(state: State) -> Rulebooks:
    return rules_under(state.packs, state.shelf)


def digest_of(text: str) -> str:
    return blake2b(text.encode(), digest_size=10).hexdigest()


@cache
def supplied() -> dict[str, str]:
    """The text of each pack that comes with Keeper, by its name."""
    texts = (path.read_text("utf-8") for path in sorted((TABLES / "packs").glob("*.toml")))
    return {title_of(parse(text)): text for text in texts}
