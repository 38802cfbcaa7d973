"""The JSON Schema of a pack, for editors. It is made from the models that check the real thing."""

from functools import cache
from typing import Any

from pydantic.json_schema import models_json_schema

from engine.campaign.state import CampaignRules
from engine.core.effects import Effect
from engine.core.tagged import Frozen
from engine.packs.document import GIVES
from engine.packs.merging import OVERLAY

WHOLE_ENTRIES = ("Row", "Choice", "Retainer")
"""Besides effects, what a pack gives in full. Of anything else it can give just the fields that change."""


class Title(Frozen):
    name: str = ""
    text: str = ""
    format: int = 1


class About(Frozen):
    pack: Title


@cache
def schema() -> dict[str, Any]:
    effects = sorted(Effect.kinds.values(), key=lambda kind: kind.__name__)
    models: list[type[Frozen]] = [CampaignRules, Title, *effects]
    refs, whole = models_json_schema([(model, "validation") for model in models])
    definitions = whole["$defs"]
    of_effects = [refs[kind, "validation"] for kind in effects]
    names = [ref["$ref"].rpartition("/")[2] for ref in of_effects]
    for name, definition in definitions.items():
        if name in names:
            definition["required"] = ["do", *definition.get("required", [])]
        elif name not in WHOLE_ENTRIES:
            definition.pop("required", None)
    definitions["Effect"] = {"oneOf": of_effects}
    definitions["Row"]["properties"]["range"] = {
        "type": ["string", "integer"],
        "examples": ["1-5", "96-00", "10+"],
    }
    definitions["Table"]["properties"][OVERLAY] = {
        "description": "Rows that take the place of part of the table, which keeps its other rows.",
        "type": "array",
        "items": {"$ref": "#/$defs/Row"},
    }
    definitions["Table"]["properties"][GIVES] = {
        "description": "In place of rows: the entry that each face adds to its list, from 1 up.",
        "type": "array",
        "items": {"type": "string"},
    }
    top = definitions.pop("CampaignRules")
    top["properties"] = {"pack": refs[Title, "validation"], **top["properties"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **top,
        "title": "A Keeper pack",
        "$defs": definitions,
    }


@cache
def field_names() -> frozenset[str]:
    return frozenset(
        name for each in (schema(), *schema()["$defs"].values()) for name in each.get("properties", ())
    )
