"""Drawing hexes as a picture. Only Keeper's own letters and figures go on it, never a name someone typed."""

import io
from collections.abc import Iterator
from functools import cache
from math import cos, pi, sin, sqrt

from PIL import Image, ImageDraw, ImageFont

from engine.domains.map.atlas import Cell
from engine.domains.map.hexes import around, place

Point = tuple[float, float]
WIDTH = 1000
SMALLEST_RADIUS = 26
DETAILED_RADIUS = 45
SHARPNESS = 2
_PAPER, _INK, _LIGHT = "#2b2d31", "#17181b", "#f4f1e8"
_GROUND = {
    "plains": (176, 196, 120),
    "hills": (196, 166, 110),
    "moor": (168, 146, 176),
    "mountains": (160, 164, 172),
    "swamp": (108, 158, 150),
    "desert": (232, 210, 142),
}
_BANNERS = ("#c0392b", "#1f5fbf", "#7d3c98", "#b9600a", "#0e7a5f", "#b0246f", "#44515e", "#6b6b00")
LETTERS = {"food": "F", "hides": "H", "lumber": "L", "ore": "O", "herbs": "R", "stone": "S"}
KEY = (
    "Numbered circle: Town. Square: site. White △: unit. Red ▽: a stranger's unit. "
    "White rim: cleared. D: dungeon. !: lair"
)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


class _Sheet:
    def __init__(self, cells: list[Cell]) -> None:
        columns, rows = zip(*(place(cell.name) for cell in cells), strict=True)
        self._corner = min(columns), min(rows)
        across, down = max(columns) - min(columns) + 1, max(rows) - min(rows) + 1
        shown = max(WIDTH / (1.5 * across + 0.7), SMALLEST_RADIUS)
        self.detailed = shown >= DETAILED_RADIUS
        self.radius = shown * SHARPNESS
        size = round(self.radius * (1.5 * across + 0.7)), round(self.radius * (sqrt(3) * (down + 0.5) + 0.2))
        self.image = Image.new("RGB", size, _PAPER)
        self.pen = ImageDraw.Draw(self.image)

    def at(self, name: str, right: float = 0, down: float = 0) -> Point:
        """A point in a hex, in radii from its centre."""
        column, row = place(name)
        x = 1.1 + 1.5 * (column - self._corner[0]) + right
        y = 0.1 + sqrt(3) * (row - self._corner[1] + 0.5 + column % 2 / 2) + down
        return x * self.radius, y * self.radius

    def shape(
        self,
        name: str,
        *points: Point,
        fill: str | tuple[int, ...] | None = None,
        rim: str | None = None,
        width: float = 0.03,
    ) -> None:
        corners = [self.at(name, *point) for point in points]
        if fill:
            self.pen.polygon(corners, fill=fill)
        if rim:
            self.pen.line([*corners, *corners[:2]], fill=rim, width=round(width * self.radius), joint="curve")

    def write(self, name: str, text: str, right: float, down: float, size: float, ink: str = _INK) -> None:
        font = _font(round(size * self.radius))
        self.pen.text(self.at(name, right, down), text, fill=ink, font=font, anchor="mm", stroke_width=1)


def _ring(scale: float, sides: int = 6, right: float = 0, down: float = 0) -> Iterator[Point]:
    return (
        (right + scale * cos(2 * pi * n / sides), down + scale * sin(2 * pi * n / sides))
        for n in range(sides)
    )


def _ground(sheet: _Sheet, cell: Cell) -> None:
    name, colour = cell.name, _GROUND.get(cell.land.terrain, (190, 190, 190))
    shade = tuple(round(part * (1 if cell.survey.level else 0.72)) for part in colour)
    sheet.shape(name, *_ring(1), fill=shade, rim=_PAPER)
    if cell.survey.cleared:
        sheet.shape(name, *_ring(0.92), rim=_LIGHT, width=0.045)
    # Each terrain has its own mark, so colour is never the only cue.
    marks: dict[str, list[Point]] = {
        "mountains": [(-0.78, 0.05), (-0.6, -0.35), (-0.42, 0.05)],
        "hills": [(-0.78, 0.02), (-0.7, -0.16), (-0.6, -0.2), (-0.5, -0.16), (-0.42, 0.02)],
        "swamp": [(-0.78, -0.05), (-0.69, -0.17), (-0.6, -0.05), (-0.51, -0.17), (-0.42, -0.05)],
        "moor": [(-0.72, -0.22), (-0.6, 0), (-0.6, -0.26), (-0.6, 0), (-0.48, -0.22)],
        "desert": [(-0.76, -0.08), (-0.44, -0.08)],
    }
    if mark := marks.get(cell.land.terrain):
        sheet.pen.line(
            [sheet.at(name, *point) for point in mark], fill=_INK, width=round(0.04 * sheet.radius)
        )
    if cell.land.forest:
        sheet.shape(name, (0.44, 0.02), (0.6, -0.38), (0.76, 0.02), fill="#1d5a2c")
        sheet.shape(name, (0.57, 0), (0.63, 0), (0.63, 0.13), (0.57, 0.13), fill="#4a3016")


def _routes(sheet: _Sheet, cells: dict[str, Cell]) -> None:
    for name, cell in cells.items():
        if cell.land.route == "wild":
            continue
        (x, y), paved = sheet.at(name), cell.land.route == "road"
        joined = [each for each in around(name)[1:] if each in cells and cells[each].land.route != "wild"]
        ends = [sheet.at(each) for each in joined] or [sheet.at(name, side) for side in (-0.8, 0.8)]
        for to_x, to_y in ends:
            for start, end in [(0, 0.5)] if paved else [(0.02, 0.12), (0.19, 0.29), (0.36, 0.46)]:
                points = [(x + (to_x - x) * part, y + (to_y - y) * part) for part in (start, end)]
                sheet.pen.line(points, fill="#7a5426", width=round(sheet.radius * (0.12 if paved else 0.07)))


def _findings(sheet: _Sheet, cell: Cell, numbers: dict[int, int]) -> None:
    name, survey, features = cell.name, cell.survey, cell.survey.features
    sheet.write(name, name, 0, -0.62, 0.3 if sheet.detailed else 0.42)
    yields = " ".join(f"{LETTERS.get(key, key[0].upper())}{n}" for key, n in (survey.resources or {}).items())
    if sheet.detailed:
        sheet.write(name, yields, 0, 0.38, 0.28)
        sheet.write(name, f"Lv{survey.level}" if survey.level else "?", 0, 0.67, 0.24)
    towns = [site for site in cell.sites if site.kind == "town"]
    badges = [(str(numbers[t.owner]), _BANNERS[(numbers[t.owner] - 1) % len(_BANNERS)]) for t in towns]
    if features and features.dungeon:
        badges.append(("D", _INK))
    if features and features.lair:
        badges.append(("!", "#8e1111"))
    for index, (letter, colour) in enumerate(badges):
        right, size = 0.52 * (index - (len(badges) - 1) / 2), 0.29 if sheet.detailed else 0.45
        down = -0.12 if sheet.detailed else 0.15
        sheet.shape(name, *_ring(size, 24, right, down), fill=colour, rim=_LIGHT)
        sheet.write(name, letter, right, down, size * 1.25, _LIGHT)
    for index, owner in enumerate(dict.fromkeys(site.owner for site in cell.sites if not towns)):
        colour = _BANNERS[(numbers[owner] - 1) % len(_BANNERS)]
        right, down = (-0.58, 0.3 - 0.3 * index) if badges else (0.3 * index, -0.12)
        sheet.shape(
            name,
            *((right + x, down + y) for x, y in ((-0.17, -0.17), (0.17, -0.17), (0.17, 0.17), (-0.17, 0.17))),
            fill=colour,
            rim=_LIGHT,
        )
        sheet.write(name, str(numbers[owner]), right, down, 0.26, _LIGHT)
    if cell.units:
        sheet.shape(name, (0.28, -0.3), (0.5, -0.72), (0.72, -0.3), fill=_LIGHT, rim=_INK)
    if cell.strangers:
        sheet.shape(name, (-0.28, -0.68), (-0.5, -0.26), (-0.72, -0.68), fill="#e0241b", rim=_INK)


def draw_map(cells: list[Cell], numbers: dict[int, int], chosen: str | None) -> bytes:
    """`numbers` gives each domain the figure that the legend uses for it."""
    sheet = _Sheet(cells)
    for cell in cells:
        _ground(sheet, cell)
    _routes(sheet, {cell.name: cell for cell in cells})
    for cell in cells:
        _findings(sheet, cell, numbers)
    if chosen:
        sheet.shape(chosen, *_ring(1), rim="#ffd21f", width=0.09)
    picture = io.BytesIO()
    sheet.image.reduce(SHARPNESS).save(picture, "png", compress_level=3)
    return picture.getvalue()
