"""All that saved data can name today. `python -m tests.formats.names` saves it for the newest version."""

import inspect
import json
from datetime import datetime
from enum import Enum
from fractions import Fraction
from pathlib import Path
from textwrap import indent
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec
from msgspec import UNSET, Struct
from pydantic import BaseModel

import bot.commands.tree  # noqa: F401
from bot.campaigns.desk import Desk
from bot.campaigns.formats.export import Export
from bot.campaigns.snapshot import STAGE_NUMBERS
from bot.campaigns.undo import Replay
from bot.interactions.clicks import CLICKS, FORMS
from bot.views.campaign.log import GROUP_OF, GROUPS
from engine.campaign.state import CampaignRules, State, load_campaign_rules
from engine.core.effects import PROCEDURES, Effect
from engine.core.questions import QUESTIONS
from engine.core.report import Line, Report
from engine.core.saved import encode
from engine.core.turn import Command
from engine.domains import content as domain_content
from engine.packs.commands import SWITCHES
from engine.packs.document import GIVES
from engine.packs.merging import MERGED_BY, OVERLAY
from engine.settlement import content as settlement_content
from engine.upgrades.chain import VERSION
from engine.upgrades.snapshots import FOLDER, Family, Field, Names

LINES = get_args(Line)


def plain(value):
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    return json.loads(encode(value))


def default_of(value):
    if value is UNSET:
        return UNSET
    # A model's own defaults are listed with it.
    return {} if isinstance(value, Struct | BaseModel) and value == type(value)() else plain(value)


def name_of(kind):
    for family in (Effect, Command):
        if issubclass(kind, family):
            return f"{family.__name__.lower()}:{kind.model_fields['do'].default}"
    return f"domains.{kind.__name__}" if kind.__module__.startswith("engine.domains") else kind.__name__


class Models:
    def __init__(self):
        self.found, self.classes = {}, {}

    def type_of(self, kind):
        origin, parts = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self.type_of(parts[0])
        if origin is Literal:
            return ["one of", *parts]
        if parts == LINES:
            return "Line"
        if origin in (Union, UnionType):
            return ["union", *map(self.type_of, parts)]
        if origin is list or (origin is tuple and parts[-1] is ...):
            return ["list", self.type_of(parts[0])]
        if origin in (dict, tuple):
            return [origin.__name__, *map(self.type_of, parts)]
        if kind in (int, float, str, bool, datetime, Fraction, Any, Effect, Command, msgspec.Raw):
            return kind.__name__
        if kind is NoneType:
            return "None"
        if issubclass(kind, Enum):
            return ["one of", *sorted(member.value for member in kind)]
        if issubclass(kind, tuple):
            return ["tuple", *map(self.type_of, get_type_hints(kind).values())]
        return self.add(kind)

    def add(self, kind):
        name = name_of(kind)
        assert self.classes.setdefault(name, kind) is kind, f"Two saved models are called {name}"
        if name not in self.found:
            self.found[name] = {}
            self.found[name] |= {
                key: Field(self.type_of(annotation), default_of(default))
                for key, annotation, default in fields_of(kind)
            }
        return name


def fields_of(kind):
    if issubclass(kind, Struct):
        for field in msgspec.structs.fields(kind):
            if field.required:
                yield field.encode_name, field.type, UNSET
            elif field.default_factory is msgspec.NODEFAULT:
                yield field.encode_name, field.type, field.default
            else:
                yield field.encode_name, field.type, field.default_factory()
        return
    for name, field in kind.model_fields.items():
        default = UNSET if field.is_required() else field.get_default(call_default_factory=True)
        yield field.alias or name, field.annotation, default


def arguments(models, function, skipping):
    """An argument with a default may be left out, and so may each of `*args`."""
    hints = get_type_hints(function)
    return [
        Field(
            models.type_of(hints[each.name]),
            UNSET if each.default is each.empty and each.kind is not each.VAR_POSITIONAL else None,
        )
        for each in list(inspect.signature(function).parameters.values())[skipping:]
    ]


def table_keys(rules, path):
    for name, part in rules:
        if isinstance(part, BaseModel):
            yield from table_keys(part, (*path, name))
        elif isinstance(part, dict):
            yield ".".join((*path, name)), sorted(map(str, part))
        elif MERGED_BY.get(name) == "key":
            yield ".".join((*path, name)), sorted(each.key for each in part)


def keys():
    rules = load_campaign_rules()
    found = dict(table_keys(rules, ()))
    # The functions that a pack can name.
    for name in ("measures", "bonuses", "menus"):
        found[name] = sorted(settlement_content.catalogues(rules)[name])
    for name in ("asks", "aims", "costs", "dcs", "traits"):
        found[f"domains.{name}"] = sorted(domain_content.catalogues(rules.domains)[name])
    found["questions"], found["switches"] = sorted(QUESTIONS), sorted(SWITCHES)
    found["log kinds"] = sorted(GROUP_OF)
    return found


def todays_names():
    models = Models()
    for root in (State, Desk, Replay, Report, Export, CampaignRules):
        models.add(root)
    members = {
        "Effect": {tag: models.add(kind) for tag, kind in sorted(Effect.kinds.items())},
        "Command": {tag: models.add(kind) for tag, kind in sorted(Command.kinds.items())},
    }
    families = {name: Family("do", each) for name, each in members.items()}
    families["Line"] = Family("kind", {kind.__struct_config__.tag: models.add(kind) for kind in LINES})
    calls = {
        "procedures": {name: arguments(models, PROCEDURES[name].run, 2) for name in sorted(PROCEDURES)},
    }
    for name, handlers in (("buttons", CLICKS), ("forms", FORMS)):
        calls[name] = {
            verb: arguments(models, inspect.unwrap(handlers[verb].run), 1) for verb in sorted(handlers)
        }
    found = models.found
    # What is stored in another shape than its model's.
    found["Export"]["game"], found["LogEntry"]["report"] = Field("State"), Field("Report")
    found["Table"][OVERLAY] = Field(["union", "Row", ["list", "Row"]], None)
    found["Campaign"] = {"state": Field("State"), "desk": Field("Desk")}
    found["Table"][GIVES] = Field(["list", "str"], None)
    found["Button"] = {"verb": Field("str"), "args": Field(["list", "str"])}
    numbers = {
        "stages": {stage.value: number for stage, number in STAGE_NUMBERS.items()},
        "log groups": {name: number for number, name in enumerate(GROUPS.values())},
    }
    return Names(dict(sorted(found.items())), families, keys(), calls, numbers)


def as_text(snapshot):
    """With a line for each field, table and call, so that a diff shows what has changed."""

    def lines(value, depth):
        if not depth or not isinstance(value, dict) or not value:
            return json.dumps(value, ensure_ascii=False)
        entries = (f"{json.dumps(key)}: {lines(part, depth - 1)}" for key, part in value.items())
        return "{\n" + indent(",\n".join(entries), " ") + "\n}"

    return lines(plain(snapshot), 3) + "\n"


if __name__ == "__main__":
    file = FOLDER / f"{VERSION}.json"
    if any(Path(__file__).parent.glob(f"{VERSION}-*")):
        raise SystemExit(f"Format {VERSION} is released. Add an upgrade first: see docs/upgrades.md.")
    file.write_text(as_text(todays_names()), "utf-8")
