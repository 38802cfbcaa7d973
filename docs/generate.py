"""Writes the rulings pages and the pack schema from the tables and the models. Run it with `make docs`."""

import json
from pathlib import Path

from engine.domains.content import load_book
from engine.domains.rules import Book
from engine.packs.schema import schema
from engine.settlement.content import load_rules
from engine.settlement.rules import Rules

OPENING = """# {title}

Keeper plays {what} as printed. These rulings only fill the gaps, and `/rules` shows them in
Discord. A GM can overrule any result with [`/gm`]({guide}), and change any
ruling or figure with a [pack](packs.md). `make docs` writes this page from `tables/{folder}/rulings.toml`.
"""


def _page(rules: Rules | Book, **names: str) -> str:
    parts = [OPENING.format(**names)]
    for ruling in rules.rulings:
        parts.append(
            f"## {ruling.title}\n\n" + "".join(f"- {line}\n" for line in ruling.lines(rules.numbers))
        )
    return "\n".join(parts)


def pages() -> dict[Path, str]:
    here = Path(__file__).parent
    return {
        here / "pack.schema.json": json.dumps(schema(), indent=1, ensure_ascii=False) + "\n",
        here / "rulings.md": _page(
            load_rules(),
            title="Rulings",
            what="the Settlement Phase",
            guide="gm.md#corrections",
            folder="settlement",
        ),
        here / "domain-rulings.md": _page(
            load_book(),
            title="Domain rulings",
            what="the domain actions",
            guide="domains.md#editing-the-world",
            folder="domains",
        ),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
