"""Matplotlib figures as files, with a font for every script in them, or as markup for a page."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from noto_cjk_sans_otc import FONT_PATH

from isthmus._core.atomic import StrPath, replacing
from isthmus._core.errors import log
from isthmus._reports.names import printable
from isthmus._reports.page import Html, tag

Compose = Callable[[Figure], object]

# Okabe and Ito's colours, with markers so that lines differ in print too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555")
MARKERS = "os^Dv*"
INK = "#1c2430"

# The first comes with Matplotlib. The second is a dependency, since many servers have no such font.
_FAMILIES = ("DejaVu Sans", "Noto Sans CJK SC")
_STYLE = {
    "font.family": _FAMILIES,
    "font.size": 9,
    "figure.constrained_layout.w_pad": 0.08,
    "text.parse_math": False,  # users' text stays text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a93a0",
    "axes.axisbelow": True,
    "xtick.labelsize": 8,
    "grid.color": "#e3e6ea",
    "legend.frameon": False,
    "svg.hashsalt": "isthmus",
    "savefig.dpi": 200,
}
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are the whole process's


def save_figure(
    path: StrPath, compose: Callable[[Figure], tuple[str, str]], description: str
) -> None:
    """`compose` draws, and gives the title and the caption. The name's ending is the format.

    The same figure gives the same bytes, which look the same on a machine without the fonts.

    `description` has all of the users' text in it. It chooses the fonts, and an SVG keeps it for
    searches and screen readers.
    """
    metadata = {"svg": {"Date": None, "Description": description}, "pdf": {"CreationDate": None}}
    style = {"font.family": _families(description)}
    form = Path(path).suffix.lower()[1:]

    def captioned(figure: Figure) -> None:
        title, note = map(printable, compose(figure))
        width, height = figure.get_size_inches()
        heading, caption = (
            textwrap.wrap(title, int(10 * width)),
            textwrap.wrap(note, int(15.5 * width)),
        )
        figure.set_size_inches(width, height + 0.15 * len(caption) + 0.2 * len(heading[1:]))
        figure.suptitle("\n".join(heading), x=0.1 / width, ha="left", size=12)
        figure.supxlabel("\n".join(caption), x=0.1 / width, ha="left", size=8, color="#555555")

    with replacing(path) as stream:
        stream.write(_saved(captioned, style, format=form, metadata=metadata.get(form)))


def inline(compose: Compose, inches: tuple[float, float], title: str) -> Html:
    """An SVG element whose text stays text, which the reader's browser sets.

    `compose` may change the size from `inches`.
    """
    style = {"svg.fonttype": "none", "figure.figsize": inches}
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    markup = _saved(compose, style, format="svg", metadata=metadata, transparent=True).decode()
    shapes = Html(markup[markup.index("<defs>") : markup.rindex("</svg>")])
    box = re.findall('viewBox="([^"]*)"', markup)[0]
    width = round(float(box.split()[2]) * 96 / 72)
    return tag("svg", shapes, viewBox=box, width=width, role="img", aria_label=title)


def _saved(compose: Compose, style: dict[str, Any], **options: Any) -> bytes:
    _add_chinese_font()
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `_families` says it once
        with matplotlib.style.context(["default", _STYLE | style]):
            figure, stream = Figure(layout="constrained"), io.BytesIO()
            compose(figure)
            figure.savefig(stream, **options)
    return stream.getvalue()


def _families(words: str) -> list[str]:
    """The usual two, and any of this machine's that has a character which they lack."""
    _add_chinese_font()
    families, lacking = list(_FAMILIES), {x for x in words if x.isprintable()}
    for family in families:
        font = font_manager.get_font(font_manager.findfont(family))
        lacking = {x for x in lacking if not font.get_char_index(ord(x))}
    for entry in font_manager.fontManager.ttflist:
        if lacking and entry.weight == 400 and not entry.name.startswith(("Last Resort", ".")):
            with suppress(OSError, RuntimeError):
                font = FT2Font(entry.fname)
                if found := {x for x in lacking if font.get_char_index(ord(x))}:
                    families, lacking = [*families, entry.name], lacking - found
    if lacking:
        log.warning(
            f"No font on this machine has {' '.join(sorted(lacking)[:10])}, so the figure shows "
            "boxes for them. Install a font for that script, such as one of the Noto family."
        )
    return families


@cache
def _add_chinese_font() -> None:
    font_manager.fontManager.addfont(str(FONT_PATH))
