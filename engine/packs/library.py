"""The rules that a campaign's packs come to, and the packs that come with Keeper."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from threading import Lock
from typing import Any, Generic, TypeVar, get_args, get_origin
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError

from engine.campaign.state import CampaignRules, PackRef, State, load_campaign_rules
from engine.core.content import TABLES
from engine.packs.document import Document, parse, title_of
from engine.packs.merging import built_in, stacked

HUNDRED = "A Hundred Events"
MOST_RECENT, MOST_RECENT_TEXT = 32, 1024 * 1024
LARGE_PACKS = 128 * 1024
T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
Texts = tuple[str, ...]

_LOCK = Lock()
_IN_USE: WeakValueDictionary[tuple[Texts, Texts], CampaignRules] = WeakValueDictionary()
"""Rules stay compiled while any campaign in memory has them, however many differ."""
_RECENT: deque[tuple[CampaignRules, int]] = deque(maxlen=MOST_RECENT)
"""Keeps the latest in use too, each with the length of its packs."""
_ENTRIES: WeakValueDictionary[tuple[type, bytes], BaseModel] = WeakValueDictionary()
"""Every table, item and so on that is in use, so that stacks share what they have in common."""


class Catalogue(dict[str, T], Generic[T]):
    """Lists only what is in force, but can still look up what a removed pack left in someone's hands."""

    kept: dict[str, T]

    def __missing__(self, key: str) -> T:
        return self.kept[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self.kept

    def get(self, key: str, default: Any = None, /) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


def _entry(kind: type[BaseModel], document: Document) -> BaseModel:
    key = kind, blake2b(repr(document).encode(), digest_size=16).digest()
    if (entry := _ENTRIES.get(key)) is None:
        entry = kind.model_validate(document)
        with _LOCK:
            _ENTRIES[key] = entry
    return entry


def _kind_of_entries(rules: BaseModel, name: str) -> type[BaseModel] | None:
    """What this part of the rules is a catalogue of, if it is one."""
    declared = type(rules).model_fields[name].annotation
    kind = get_args(declared)[1] if get_origin(declared) is dict else None
    return kind if isinstance(kind, type) and issubclass(kind, BaseModel) else None


def _prepared(part: Any, printed: Any, usual: Any, kind: type[BaseModel] | None = None) -> Any:
    """With its entries validated one by one, since pydantic stops every other thread while it works.

    `printed` is the same part of the built-in tables, and `usual` of the built-in rules.
    `kind` is what it is a catalogue of.
    """
    if part is printed:
        return usual
    if not isinstance(part, dict):
        return part
    prepared = dict(part)
    if isinstance(usual, BaseModel):
        for name in part.keys() & printed.keys():
            within = getattr(usual, name), _kind_of_entries(usual, name)
            prepared[name] = _prepared(part[name], printed[name], *within)
    elif kind:
        for key, entry in part.items():
            # A bad entry is left for the validation of the whole, which says where it is.
            with suppress(ValidationError):
                prepared[key] = usual[key] if entry is printed.get(key) else _entry(kind, entry)
    return prepared


def _keeping(rules: M, fuller: Document, make: Callable[[type[BaseModel], Document], object]) -> M:
    """With the entries that only the fuller document has, to be looked up but not listed."""
    changes: dict[str, Any] = {}
    for name, part in rules:
        if isinstance(part, BaseModel):
            changes[name] = _keeping(part, fuller[name], make)
        elif (kind := _kind_of_entries(rules, name)) and (gone := fuller[name].keys() - part.keys()):
            changes[name] = Catalogue(part)
            changes[name].kept = {key: make(kind, fuller[name][key]) for key in gone}
    return rules.model_copy(update=changes)


def with_leftovers_listed(rules: M) -> M:
    changes: dict[str, object] = {}
    for name, part in rules:
        if isinstance(part, BaseModel):
            changes[name] = with_leftovers_listed(part)
        elif isinstance(part, Catalogue):
            changes[name] = {**part, **part.kept}
    return rules.model_copy(update=changes)


def _remember(key: tuple[Texts, Texts], rules: CampaignRules) -> CampaignRules:
    with _LOCK:
        rules = _IN_USE.setdefault(key, rules)
        _RECENT.append((rules, sum(map(len, key[1]))))
        while len(_RECENT) > 1 and sum(length for _, length in _RECENT) > MOST_RECENT_TEXT:
            _RECENT.popleft()
    return rules


def compiled(texts: Texts) -> CampaignRules:
    """The built-in rules under these packs, which have been checked already."""
    if not texts:
        return load_campaign_rules()
    if (rules := _IN_USE.get((texts, texts))) is None:
        prepared = _prepared(stacked(texts), built_in(), load_campaign_rules())
        rules = _remember((texts, texts), CampaignRules.model_validate(prepared))
    return rules


def _texts(packs: list[PackRef], shelf: dict[str, str]) -> tuple[Texts, Texts]:
    """Of the packs in force, and of all of them."""
    active = tuple(shelf[pack.digest] for pack in packs if not pack.removed)
    return active, tuple(shelf[pack.digest] for pack in packs)


def rules_under(packs: list[PackRef], shelf: dict[str, str]) -> CampaignRules:
    if not packs:
        return load_campaign_rules()
    active, every = _texts(packs, shelf)
    if active == every:
        return compiled(active)
    if (rules := _IN_USE.get((active, every))) is None:
        rules = _remember((active, every), _keeping(compiled(active), stacked(every), _entry))
    return rules


def names_under(packs: list[PackRef], shelf: dict[str, str]) -> CampaignRules:
    """Quicker than `rules_under`, and good only for asking whether a key is defined."""
    active, every = _texts(packs, shelf)
    return _keeping(compiled(active), stacked(every), lambda kind, entry: None)


def has_large_packs(state: State) -> bool:
    """Whether merely going through the rules can take long."""
    return sum(len(state.shelf[pack.digest]) for pack in state.packs) > LARGE_PACKS


def rules_for(state: State) -> CampaignRules:
    return rules_under(state.packs, state.shelf)


def digest_of(text: str) -> str:
    return blake2b(text.encode(), digest_size=10).hexdigest()


@cache
def supplied() -> dict[str, str]:
    """The text of each pack that comes with Keeper, by its name."""
    texts = (path.read_text("utf-8") for path in sorted((TABLES / "packs").glob("*.toml")))
    return {title_of(parse(text)): text for text in texts}
