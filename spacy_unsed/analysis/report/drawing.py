"""What all figures share: their style, their frame, and saving them to a file or into a page."""

import re
import textwrap
import warnings
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from math import ceil
from typing import Any, NamedTuple

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from ...errors import UnsedError
from ...files.terminal import printable

INK, GREY = "#222222", "#595959"
WIDE = 7.0
"""Inches: the width of a journal's page."""

_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "text.color": INK,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titlepad": 4,
    "axes.edgecolor": "#999999",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "figure.labelsize": 9,
    "grid.color": "#e6e6e6",
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 8,
    # Text stays text, which an editor can change and a journal's checks accept.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    # With these and no date, the same report gives the same bytes.
    "svg.hashsalt": "unsed",
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_GROUP_ID = re.compile(r'<g id="[^"]*"')
_NO_GLYPH = r"Glyph \d+ .*missing from|Matplotlib currently does not support"


class Chart(NamedTuple):
    """A figure as a page holds it, with addresses that save it."""

    name: str
    svg: Markup
    downloads: dict[str, str]
    inches: float
    aspect: float


@contextmanager
def styled() -> Iterator[None]:
    """Around all drawing and saving, so that a user's own matplotlib settings change nothing. Also a decorator."""
    with matplotlib.style.context(["default", _STYLE]):
        yield


def shown(text: str, most: int = 40) -> str:
    """A user's text as a label: on one line, not too long, and with nothing that XML forbids."""
    text = printable(" ".join(text.split())).replace("\ufffe", "").replace("\uffff", "")
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def framed(title: str, width: float, height: float) -> Figure:
    """`height` is that of the panels with their axes; the title's comes on top."""
    lines = textwrap.wrap(shown(title, 200), int(width * 10))
    figure = Figure(figsize=(width, height + 0.15 + 0.2 * len(lines)), layout="constrained", label=" ".join(lines))
    figure.suptitle("\n".join(lines), x=0.01, ha="left", size=11, weight="bold")
    return figure


def panels(figure: Figure, count: int, columns: int, **sharing: Any) -> list[Axes]:
    """The lowest panel of each column keeps its labels, even above a gap."""
    grid = list(figure.subplots(ceil(count / columns), columns, squeeze=False, **sharing).flat)
    for spare in grid[count:]:
        spare.remove()
    for axes in grid[max(0, count - columns) : count]:
        axes.tick_params(labelbottom=True)
    return grid[:count]


def from_zero(axes: Axes, top: float, ticks: int = 3) -> None:
    axes.set_ylim(0, top or 1)
    axes.yaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")


def add_legend(figure: Figure, handles: Sequence[Any], names: Sequence[str], columns: int) -> None:
    """Below the panels, in room of its own."""
    figure.set_figheight(figure.get_figheight() + 0.2 * ceil(len(names) / columns))
    figure.legend(handles, names, loc="outside lower center", ncols=columns, columnspacing=1.2)


@styled()
def rendered(figure: Figure, format: str, dpi: int = 300) -> bytes:
    """An SVG takes its letters from the viewer's fonts. The other formats must hold theirs."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore" if format == "svg" else "error", _NO_GLYPH)
        try:
            figure.savefig(data := BytesIO(), format=format, dpi=dpi, metadata=_UNDATED[format])
        except UserWarning as error:
            raise UnsedError(
                f"A name in the figure has letters that its font lacks. Save it as .svg. ({error})"
            ) from error
    return data.getvalue()


@styled()
def chart(name: str, figure: Figure) -> Chart:
    # Saving a figure that has any layout engine, even "none", draws it twice. So the layout is settled first.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", _NO_GLYPH)
        ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine(None)
    files = {"svg": ("image/svg+xml", svg := rendered(figure, "svg"))}
    with suppress(UnsedError):
        files["png"] = "image/png", rendered(figure, "png", dpi=200)
    downloads = {suffix: f"data:{kind};base64,{b64encode(data).decode()}" for suffix, (kind, data) in files.items()}
    opening = Markup('<svg role="img" aria-label="{}" ').format(figure.get_label())
    inline = _GROUP_ID.sub("<g", svg.decode().partition("<svg ")[2])
    return Chart(
        name, opening + Markup(inline), downloads, figure.get_figwidth(), figure.get_figwidth() / figure.get_figheight()
    )
