"""Each term's corrected estimate, beside what the model's answers alone would give."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from isthmus._core.atomic import StrPath
from isthmus._reports.names import printable, room, short_names
from isthmus._reports.page import Html
from isthmus._reports.plots import plot
from isthmus._reports.regression import Regression
from isthmus._reports.typesetting import COLOURS, MARKERS, save_figure

_WIDTH = 6.4  # inches
_TERMS = 40


def write_figure(path: StrPath, result: Regression) -> None:
    terms, size = _layout(result)
    left = len(result.terms) - len(terms)
    note = result.note + f" Not drawn: {left:,} of the table's terms." * (left > 1)

    def compose(figure: Figure) -> tuple[str, str]:
        figure.set_size_inches(size[0], size[1] + 0.4)
        _draw(figure.subplots(), result, terms)
        return result.formula, note

    save_figure(path, compose, printable(" ".join([result.formula, *result.terms, note])))


def inline_figure(result: Regression) -> Html:
    terms, size = _layout(result)
    return plot("Estimates, with 95% intervals", size, lambda axes: _draw(axes, result, terms))


def _layout(result: Regression) -> tuple[list[int], tuple[float, float]]:
    """The intercept is on another scale, and is drawn only if it stands alone."""
    terms = [k for k, term in enumerate(result.terms) if term != "Intercept"][:_TERMS] or [0]
    names = short_names([result.terms[k] for k in terms])
    return terms, (_WIDTH, 1.1 + 1.8 * room(names)[1])


def _draw(axes: Axes, result: Regression, terms: Sequence[int]) -> None:
    series = {"Corrected": result.found.corrected, "Uncorrected": result.found.uncorrected}
    for number, (name, slopes) in enumerate(series.items()):
        estimate, _, low, high = np.array(slopes)[:, terms]
        places, colour = np.arange(len(terms)) + 0.3 * number - 0.15, COLOURS[number]
        axes.hlines(places, low, high, colour, linewidth=1.6)
        fill = "white" if number else colour
        axes.plot(estimate, places, MARKERS[number], color=colour, mfc=fill, ms=5, label=name)
    axes.axvline(0, color=COLOURS[-1], linewidth=0.8, linestyle="--", zorder=1)
    axes.set_yticks(range(len(terms)), short_names([result.terms[k] for k in terms]))
    axes.set(xlabel=result.scale, ylim=(len(terms) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0.2)
