"""Writes rulings.md from the tables, so that it says what /rules says. Run it with `make docs`."""

from pathlib import Path

from engine.settlement.content import load_rules

PAGE = Path(__file__).with_name("rulings.md")
OPENING = """# Rulings

Keeper plays the Settlement Phase as printed. These rulings only fill its gaps, and `/rules` shows them in
Discord. A GM can overrule any result with [`/gm`](gm.md#corrections). A host can change the figures for every
campaign in `tables/settlement/`. This page is made from `rulings.toml` there, by `make docs`.
"""


def page() -> str:
    rules = load_rules()
    parts = [OPENING]
    for ruling in rules.rulings:
        lines = ruling.text.format_map(vars(rules.numbers)).splitlines()
        parts.append(f"## {ruling.title}\n\n" + "".join(f"- {line}\n" for line in lines))
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
