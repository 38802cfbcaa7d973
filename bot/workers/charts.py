"""Line charts, stacked and narrow enough to read on a phone."""

import io
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

_INK, _PAPER = "#dbdee1", "#2b2d31"
# Each series differs in its dashes too, so colour is never the only cue.
_STYLES = (("#e8b45a", "-"), ("#6cb6ff", "--"), ("#f47067", ":"))
_THEME: dict[Any, Any] = {
    **dict.fromkeys(("figure.facecolor", "axes.facecolor"), _PAPER),
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon", "text.parse_math"), False),
    "axes.edgecolor": "#6d6f78",
    "font.size": 13,
}


def draw(chart: dict[str, Any]) -> bytes:
    """A PNG of `panels`, each with a `title` and `series`: a `name`, a `line` and maybe a `band`."""
    with rc_context(_THEME):
        panels, x = chart["panels"], chart["x"]
        figure = Figure(figsize=(5, 0.5 + 1.7 * len(panels)), layout="constrained")
        for axes, panel in zip(figure.subplots(len(panels), sharex=True), panels, strict=True):
            for series, (colour, dashes) in zip(panel["series"], _STYLES, strict=False):
                marker = "o" if len(x) <= 12 else ""
                axes.plot(
                    x, series["line"], color=colour, ls=dashes, lw=2.2, marker=marker, label=series["name"]
                )
                if "band" in series:
                    axes.fill_between(x, *series["band"], color=colour, alpha=0.18, linewidth=0)
            axes.set_title(panel["title"], loc="left", fontweight="bold")
            axes.axhline(0, color="#6d6f78", linewidth=1)
            axes.set_ylim(top=max(axes.get_ylim()[1], 2))
            axes.grid(axis="y", color="#3f4147")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
            if len(panel["series"]) > 1:
                axes.legend(fontsize=11)
        figure.supxlabel(chart["x_label"], fontsize=13)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=150)
    return picture.getvalue()
