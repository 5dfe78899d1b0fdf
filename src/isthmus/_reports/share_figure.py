"""A figure of shares for a paper: a panel for each label, with groups as rows or along time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from isthmus._core.atomic import StrPath
from isthmus._core.labels import NONE
from isthmus._formats.tables.dates import PERIODS, first_day, span
from isthmus._reports.names import printable, room, short_names
from isthmus._reports.page import Html, tag
from isthmus._reports.plots import draw_bars
from isthmus._reports.shares import Grouping, ShareTable
from isthmus._reports.typesetting import COLOURS, MARKERS, inline, save_figure

T = TypeVar("T")
Row = Mapping[str, Any]

# What a page has room for. The largest are drawn, and the caption says so.
_PANELS, _ROWS, _BARS = 24, 60, 288
_MARKED = 40  # points of a line, past which markers would merge
_PANEL_WIDTH = 2.5  # inches


def write_figure(path: StrPath, table: ShareTable) -> None:
    columns = ["label", *(grouping.name for grouping in table.groupings)]
    values = {name: dict.fromkeys(row[name] for row in table.rows) for name in columns}
    listed = (f"{name}: {', '.join(filter(None, held))}." for name, held in values.items())
    description = printable(" ".join([f"{table.title}.", *listed, table.note]))
    save_figure(path, lambda figure: _compose(figure, table), description)


def inline_figure(table: ShareTable) -> Html:
    captions: list[str] = []
    picture = inline(lambda figure: captions.extend(_compose(figure, table)), (6, 3), table.title)
    left_out = captions[1].removeprefix(table.note)
    return tag("figure", tag("div", picture, class_="scrolls"), tag("figcaption", left_out))


def _compose(figure: Figure, table: ShareTable) -> tuple[str, str]:
    notes = [table.note]
    by_label: dict[tuple[str, bool], list[Row]] = defaultdict(list)
    for row in table.rows:
        by_label[row["label"] or NONE, row.get("level") == "parent"].append(row)
    # Parents come first, and are kept first, since there are fewer and they sum up the rest.
    weights = {key: key[1] + np.mean([x["share"] for x in rows]) for key, rows in by_label.items()}
    kept = _largest(weights, _PANELS if table.groupings else _ROWS, "labels", notes)
    kept.sort(key=lambda key: (not key[1], key[0] == NONE, -weights[key]))
    panels = {
        f"{name} (total)" if is_parent else name: by_label[name, is_parent]
        for name, is_parent in kept
    }

    dates = [grouping for grouping in table.groupings if grouping.period]
    time = max(dates, key=lambda x: PERIODS.index(str(x.period)), default=None)
    if not table.groupings:
        names = short_names(list(panels))
        figure.set_size_inches(6.4, 0.9 + 1.1 * room(names)[1])
        _bars(figure.subplots(), names, [rows[0] for rows in panels.values()])
    elif time and len({row[time.name] for row in table.rows} - {None}) > 2:
        _over_time(figure, table, panels, time, notes)
    else:
        _by_group(figure, table, panels, notes)

    return table.title, " ".join(notes)


def _by_group(
    figure: Figure, table: ShareTable, panels: Mapping[str, list[Row]], notes: list[str]
) -> None:
    most = min(_ROWS, _BARS // len(panels))
    keys = _largest(table.sizes, most, "groups", notes)
    names = _names(keys, table.groupings, table.sizes)
    grid = _grid(figure, panels, 4, (_PANEL_WIDTH, 0.7 + room(names)[1]), names)
    for axes, rows in zip(grid, panels.values(), strict=True):
        row_of = {_key(row, table.groupings): row for row in rows}
        _bars(axes, names, [row_of[key] for key in keys])


def _bars(axes: Axes, names: Sequence[str], rows: Sequence[Row]) -> None:
    share, *bounds = _numbers(rows)
    draw_bars(axes, names, {"": share}, {"": [*zip(*bounds, strict=True)]}, _percentage)
    for bar, row in zip(axes.patches, rows, strict=True):
        bar.set_facecolor(COLOURS[row.get("level") == "parent"])
    _percentages(axes.xaxis)


def _over_time(
    figure: Figure,
    table: ShareTable,
    panels: Mapping[str, list[Row]],
    time: Grouping,
    notes: list[str],
) -> None:
    dated = [row for row in table.rows if row[time.name]]
    if len(dated) < len(table.rows):
        notes.append(f"{table.unit.capitalize()} with no date are not drawn.")
    others = [x for x in table.groupings if not x.period or x.column != time.column]
    sizes = _sizes(table, dated, others)
    series = _largest(sizes, len(COLOURS), "groups", notes)
    names = sorted({row[time.name] for row in dated})
    step = span(str(time.period))
    places = {name: round((first_day(name) - first_day(names[0])).days / step) for name in names}

    grid = _grid(figure, panels, 3, (3.3, 2.1), ())
    for axes, rows in zip(grid, panels.values(), strict=True):
        for number, key in enumerate(series):
            own = [row for row in rows if row[time.name] and _key(row, others) == key]
            _line(axes, np.array([places[row[time.name]] for row in own]), own, number, len(names))
    name_at = {place: name for name, place in places.items()}
    evenly = np.linspace(0, max(name_at), 3)
    ticks = sorted({min(name_at, key=lambda place: abs(place - x)) for x in evenly})
    for axes in grid:
        axes.set_xticks(ticks, [name_at[tick] for tick in ticks])
        axes.margins(x=0.1)
        _percentages(axes.yaxis)
    grid[0].set_ylim(0, min(max(grid[0].get_ylim()[1], 0.01), 1.02))
    if others:
        width, height = figure.get_size_inches()
        names = _names(series, others, sizes)
        figure.set_size_inches(width + room(names)[0] + 0.6, height)
        figure.legend(grid[0].get_lines(), names, loc="outside right center")


def _line(axes: Axes, places: Any, rows: Sequence[Row], number: int, periods: int) -> None:
    """A period with no documents breaks the line, and a lone point has a whisker for a band."""
    share, low, high = _numbers(rows)
    colour, gaps = COLOURS[number], np.flatnonzero(np.diff(places) > 1) + 1
    is_lone = (np.diff(places, prepend=-2) > 1) & (np.diff(places, append=places[-1] + 2) > 1)
    axes.vlines(places[is_lone], low[is_lone], high[is_lone], colour, linewidth=2, alpha=0.3)
    x, y, low, high = (np.insert(v.astype(float), gaps, np.nan) for v in (places, share, low, high))
    axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
    size = 3.5 if periods <= _MARKED else 1.2
    axes.plot(x, y, color=colour, marker=MARKERS[number], markersize=size, linewidth=1.3)


def _grid(
    figure: Figure,
    titles: Iterable[str],
    most_across: int,
    panel: tuple[float, float],
    names: Sequence[str],
) -> list[Axes]:
    """Panels on one scale. `names` are those of the rows, for which the left side needs room."""
    titles = short_names(list(titles))
    down = math.ceil(len(titles) / most_across)
    across = math.ceil(len(titles) / down)
    width, height = panel if len(titles) > 1 else (5.2, max(panel[1], 2.6 * (not names)))
    figure.set_size_inches(max(across * width + room(names)[0] + 0.4, 6), down * height + 0.5)
    grid = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel().tolist()
    for axes in grid[len(titles) :]:
        axes.remove()
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(title, loc="left", size=10)
        axes.tick_params(labelbottom=True)
    return grid[: len(titles)]


def _percentage(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:.0%}"


def _percentages(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{100 * value:.3g}%" if value < 1.001 else "")
    axis.grid(visible=True)


def _largest(sizes: Mapping[T, Any], most: int, noun: str, notes: list[str]) -> list[T]:
    """In their own order."""
    if len(sizes) > most:
        notes.append(f"Drawn are the {most} largest of {len(sizes):,} {noun}; the table has all.")
    kept = set(sorted(sizes, key=lambda key: -sizes[key])[:most])
    return [key for key in sizes if key in kept]


def _sizes(
    table: ShareTable, rows: Iterable[Row], groupings: Sequence[Grouping]
) -> dict[tuple[Any, ...], int]:
    """Of the groups that only some of the table's groupings form."""
    sizes: dict[tuple[Any, ...], int] = defaultdict(int)
    for row in {_key(row, table.groupings): row for row in rows}.values():
        sizes[_key(row, groupings)] += table.size(row)
    return sizes


def _key(row: Row, groupings: Sequence[Grouping]) -> tuple[Any, ...]:
    return tuple(row[grouping.name] for grouping in groupings)


def _numbers(rows: Sequence[Row]) -> Any:
    """Shares, lows and highs. With no interval, the last two are NaN and draw nothing."""
    return np.array([[row["share"], row["low"], row["high"]] for row in rows], float).T


def _names(
    keys: Sequence[tuple[Any, ...]], groupings: Sequence[Grouping], sizes: Mapping[Any, int]
) -> list[str]:
    names = short_names([" / ".join(map(Grouping.shown, groupings, key)) for key in keys])
    return [f"{name} (n = {sizes[key]:,})" for name, key in zip(names, keys, strict=True)]
