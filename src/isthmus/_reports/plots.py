"""Bar, line, histogram and heat-map plots, as figures for a page."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from isthmus._reports.names import ROW_HEIGHT, room, short_names
from isthmus._reports.page import Html, tag
from isthmus._reports.typesetting import COLOURS, INK, MARKERS, inline

Interval = tuple[float, float]

_WIDTH, _HEIGHT = 4.9, 2.6  # inches: two fit side by side, and one can still be read on a phone
_BINS = 20


class Line(NamedTuple):
    """`band` has an interval for each point."""

    name: str
    points: Sequence[tuple[float, float]]
    band: Sequence[Interval] = ()


def plot(title: str, size: tuple[float, float], draw: Callable[[Axes], object]) -> Html:
    """A wide picture scrolls, and is not shrunk."""
    picture = inline(lambda figure: draw(figure.subplots()), size, title)
    frame = tag("div", picture, class_="scrolls wide" if size[0] > 1.3 * _WIDTH else "scrolls")
    return tag("figure", tag("figcaption", title), frame)


def draw_bars(
    axes: Axes,
    names: Sequence[str],
    series: Mapping[str, Sequence[float]],
    intervals: Mapping[str, Sequence[Interval]],
    form: Callable[[float], str],
) -> None:
    """For each name, a bar from each series. An interval of NaN draws nothing."""
    thick = 0.76 / len(series)
    for number, (key, values) in enumerate(series.items()):
        places = np.arange(len(names)) - 0.38 + (number + 0.5) * thick
        low, high = np.array(intervals.get(key, [(np.nan, np.nan)] * len(names))).T
        axes.barh(places, values, thick, color=COLOURS[number], alpha=0.6, label=key)
        axes.hlines(places, low, high, color=INK, linewidth=1.1)
        for place, value, end in zip(places, values, np.fmax(values, high), strict=True):
            axes.annotate(
                form(value), (end, place), (3, 0), textcoords="offset points", va="center", size=8
            )
            axes.update_datalim([(max(1.16 * end, 0.01), 0)])
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def bars(
    title: str,
    names: Sequence[str],
    series: Mapping[str, Sequence[float]],
    *,
    intervals: Mapping[str, Sequence[Interval]] | None = None,
    form: str = ".0%",
) -> Html:
    names = short_names(names)

    def draw(axes: Axes) -> None:
        draw_bars(axes, names, series, intervals or {}, lambda value: format(value, form))
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)
        if len(series) > 1:
            axes.figure.legend(loc="outside upper left", ncols=2)

    height = max(room(names)[1], 0.8 * ROW_HEIGHT * len(names) * len(series))
    return plot(title, (_WIDTH, height + 0.25 * len(series)), draw)


def lines(title: str, series: Sequence[Line], *, x_title: str, y_title: str) -> Html:
    def draw(axes: Axes) -> None:
        for number, (_, points, band) in enumerate(series):
            (x, y), pen = zip(*points, strict=True), number % len(COLOURS)
            axes.plot(x, y, color=COLOURS[pen], marker=MARKERS[pen], markersize=4)
            if band:
                axes.fill_between(x, *np.transpose(band), color=COLOURS[pen], alpha=0.12, lw=0)
        axes.set(xlabel=x_title, ylabel=y_title)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")
        if len(series) > 1:
            axes.figure.legend(axes.get_lines(), names, loc="outside upper left")

    names = short_names([line.name for line in series])
    return plot(title, (_WIDTH, _HEIGHT + room(names)[1] * 0.8), draw)


def histogram(title: str, values: Sequence[float], *, x_title: str, y_title: str) -> Html:
    """Of values from 0 to 1."""

    def draw(axes: Axes) -> None:
        axes.hist(values, _BINS, range=(0, 1), rwidth=0.94, color=COLOURS[0], alpha=0.6)
        axes.set(xlabel=x_title, ylabel=y_title, xlim=(0, 1))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.grid(axis="y")

    return plot(title, (_WIDTH, _HEIGHT), draw)


def confusion_matrix(
    names: Sequence[str], counts: Sequence[Sequence[int]], totals: Sequence[int]
) -> Html:
    """Rows are gold labels, and each is shaded by its share of that row's total."""
    names, shades = short_names(names), np.divide(counts, np.maximum(totals, 1)[:, None])
    cell = max(0.45, 0.085 * len(f"{np.max(counts):,}") + 0.1)

    def draw(axes: Axes) -> None:
        axes.imshow(shades, "Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
        for (row, column), count in np.ndenumerate(counts):
            ink = "white" if shades[row, column] > 0.6 else INK if count else "#8a93a0"
            axes.text(column, row, f"{count:,}", ha="center", va="center", c=ink, in_layout=False)
        axes.set_xticks(range(len(names)), names, rotation=90)
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="Answer", ylabel="Gold")

    margin = room(names)[0] + 0.5
    size = max(margin + cell * len(names), 3), margin + 0.45 * len(names)
    return plot("Confusion matrix, shaded by share of the row", size, draw)
