"""/map: a window on the world that reads on a phone, with its legend and the hex that was asked about."""

from collections.abc import Callable
from typing import NamedTuple

from bot.views.common.embeds import card, first_page, pack
from bot.views.common.screen import Screen, button, choice, select
from bot.views.domains.map_picture import KEY, LETTERS
from engine.core.report import Note
from engine.domains.map.atlas import Atlas, Cell
from engine.domains.map.hexes import distance, hex_name, place
from engine.domains.orders.exploration import survey_text

PICTURE = "map.png"
WINDOW = 8
STRIDE = 4


class Window(NamedTuple):
    cells: list[Cell]
    middle: str
    moves: dict[str, str]
    """The hex that each arrow would centre on."""
    numbers: dict[int, int]


def window(atlas: Atlas, centre: str, whole: bool) -> Window:
    places = [place(name) for name in atlas.public.hexes]
    extent = [max(axis) + 1 for axis in zip(*places, strict=True)]
    size = [each if whole else min(WINDOW, each) for each in extent]
    left, top = (
        min(max(at - span // 2, 0), most - span)
        for at, span, most in zip(place(centre), size, extent, strict=True)
    )
    names = (hex_name(left + column, top + row) for column in range(size[0]) for row in range(size[1]))
    column, row = left + size[0] // 2, top + size[1] // 2
    moves = {
        "◀ West": left > 0 and hex_name(max(column - STRIDE, 0), row),
        "▲ North": top > 0 and hex_name(column, max(row - STRIDE, 0)),
        "▼ South": top + size[1] < extent[1] and hex_name(column, min(row + STRIDE, extent[1] - 1)),
        "East ▶": left + size[0] < extent[0] and hex_name(min(column + STRIDE, extent[0] - 1), row),
    }
    numbers = {key: number for number, key in enumerate(atlas.public.domain_ids, 1)}
    cells = [cell for name in names if (cell := atlas.cell(name))]
    return Window(cells, centre, {label: to for label, to in moves.items() if to}, numbers)


def map_screen(
    atlas: Atlas, title: str, shown: Window, chosen: Cell | None, go_to: Callable[..., str]
) -> Screen:
    """`go_to` makes the route for a centre and a mode: `pan`, `look` or `whole`."""
    public = atlas.public
    owners = dict.fromkeys(site.owner for cell in shown.cells for site in cell.sites)
    legend = " · ".join(f"{shown.numbers[key]}\u00a0{public.domain_name(key)}" for key in sorted(owners))
    letters = ", ".join(f"{letter} {public.rules.name_of(key)}" for key, letter in LETTERS.items())
    embed = card(title, Note(legend, "Domains") if legend else "")
    embed.set_image(url=f"attachment://{PICTURE}").set_footer(text=f"{KEY}. Yields a month: {letters}.")
    notable = sorted(
        shown.cells,
        key=lambda cell: (not (cell.survey.level or cell.sites), distance(cell.name, shown.middle)),
    )
    choices = [
        choice(
            f"{cell.name}: {public.describe_land(cell.name)}",
            cell.name,
            survey_text(public.rules, cell.survey),
        )
        for cell in notable[:25]
    ]
    arrows = [button(label, go_to("pan", to)) for label, to in shown.moves.items()]
    if shown.moves:
        arrows.append(button("Whole map", go_to("whole", shown.middle)))
    embeds = [embed, *([first_page(atlas.describe(chosen))] if chosen else [])]
    return Screen(pack(embeds)[0], [select("Look at a hex…", go_to("look"), choices), arrows])
