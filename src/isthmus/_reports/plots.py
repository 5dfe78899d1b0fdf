"""Bar, line, histogram and heat-map plots. Each returns a figure for a page."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from isthmus._reports.drawing import INK, WIDTH, Axis, Plane, colour, figure, rule, text, text_width
from isthmus._reports.page import Html, tag

Interval = tuple[float, float]

_NAME_ROOM = 170
_BAR, _BINS = 15, 20
_DASHES = (None, "6 3", "2 3")  # so that lines differ in print, and for the colour-blind


@dataclass(frozen=True)
class Line:
    """`band` has an interval for each point."""

    name: str
    points: Sequence[tuple[float, float]]
    band: Sequence[Interval] = ()


def bars(
    title: str,
    names: Sequence[str],
    series: Mapping[str, Sequence[float]],
    *,
    intervals: Mapping[str, Sequence[Interval]] | None = None,
    form: str = ".0%",
) -> Html:
    """For each name, a bar from each series. Values are not negative, and are shown in `form`."""
    intervals = intervals or {}
    values = [value for column in series.values() for value in column]
    top = max([*values, *(high for spans in intervals.values() for _, high in spans)]) or 1
    left = _room(names) + 8
    scale = (WIDTH - left - 8 - max(text_width(format(value, form)) for value in values)) / top
    pitch = (_BAR + 1) * len(series) + 10
    shapes = [rule(left, 0, left, pitch * len(names))]
    for row, name in enumerate(names):
        shapes.append(text(left - 8, (row + 0.5) * pitch, name, "end", _NAME_ROOM))
        for number, (key, column) in enumerate(series.items()):
            y, end = row * pitch + 5 + number * (_BAR + 1), left + column[row] * scale
            shapes.append(
                tag("rect", x=left, y=y, width=end - left, height=_BAR, fill=colour(number))
            )
            if key in intervals:
                low, high = (left + bound * scale for bound in intervals[key][row])
                shapes.append(rule(low, y + _BAR / 2, high, y + _BAR / 2, INK))
                shapes += [rule(x, y + 4, x, y + _BAR - 4, INK) for x in (low, high)]
                end = max(end, high)
            shapes.append(text(end + 5, y + _BAR / 2, format(column[row], form), "start"))
    keys = [(key, rule(0, 5, 22, 5, colour(n), stroke_width=10)) for n, key in enumerate(series)]
    return figure(title, (WIDTH, pitch * len(names)), shapes, keys)


def lines(title: str, series: Sequence[Line], *, x_title: str, y_title: str) -> Html:
    points = [point for line in series for point in line.points]
    bounds = [bound for line in series for interval in line.band for bound in interval]
    plane = Plane(
        Axis.over([x for x, _ in points], most=10), Axis.over([y for _, y in points] + bounds)
    )

    def path(corners: Iterable[tuple[float, float]]) -> str:
        return " ".join(
            f"{plane.x(x):.1f},{plane.y(y):.1f}" for x, y in corners if math.isfinite(y)
        )

    bands, strokes, keys = [], [], []
    for number, line in enumerate(series):
        hue = colour(number)
        pen = {"stroke_width": 2, "stroke_dasharray": _DASHES[number % len(_DASHES)]}
        if line.band:
            xs, (lows, highs) = [x for x, _ in line.points], zip(*line.band, strict=True)
            outline = [*zip(xs, lows, strict=True), *zip(xs[::-1], highs[::-1], strict=True)]
            bands.append(tag("polygon", points=path(outline), fill=hue, opacity=0.12))
        strokes.append(tag("polyline", points=path(line.points), fill="none", stroke=hue, **pen))
        strokes += [
            tag(
                "circle",
                tag("title", f"{line.name}: {y:,.6g}"),
                cx=plane.x(x),
                cy=plane.y(y),
                r=3,
                fill=hue,
            )
            for x, y in line.points
            if math.isfinite(y)
        ]
        keys.append((line.name, rule(0, 5, 22, 5, hue, **pen)))
    return figure(title, plane.size, [*plane.axes(x_title, y_title), *bands, *strokes], keys)


def histogram(title: str, values: Sequence[float], *, x_title: str, y_title: str) -> Html:
    """Of values from 0 to 1."""
    counts, edges = np.histogram(values, _BINS, (0, 1))
    plane = Plane(Axis([tenth / 10 for tenth in range(11)]), Axis.over([0, *counts.tolist()]))
    columns = [
        tag(
            "rect",
            tag("title", f"{low:.2f} to {high:.2f}: {count:,}"),
            x=plane.x(low) + 0.5,
            y=plane.y(count),
            width=plane.x(high) - plane.x(low) - 1,
            height=plane.y(0) - plane.y(count),
            fill=colour(0),
        )
        for count, low, high in zip(counts, edges, edges[1:], strict=False)
    ]
    return figure(title, plane.size, [*plane.axes(x_title, y_title), *columns])


def heat_map(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Sequence[Sequence[tuple[str, float]]],
    *,
    x_title: str,
    y_title: str,
) -> Html:
    """Each cell is its text and its shade, from 0 to 1."""
    left, tall = _room(rows) + 32, 34
    least = max(tall, 10 + max(text_width(words) for row in cells for words, _ in row))
    wide = max(least, min((WIDTH - left) / len(columns), 90))
    upright = _room(columns) + 4 <= wide
    top = 30 + (_BAR if upright else _room(columns))
    width, height = left + wide * len(columns), max(top + tall * len(rows), 2 * text_width(y_title))
    shapes = [
        text((left + width) / 2, 9, x_title, room=width - left, class_="soft"),
        text(-top - tall * len(rows) / 2, 9, y_title, transform="rotate(-90)", class_="soft"),
    ]
    for column, name in enumerate(columns):
        x = left + (column + 0.5) * wide
        turned = text(6 - top, x, name, "start", _NAME_ROOM, transform="rotate(-90)")
        shapes.append(text(x, top - 12, name) if upright else turned)
    for row, name in enumerate(rows):
        y = top + row * tall
        shapes.append(text(left - 8, y + tall / 2, name, "end", _NAME_ROOM))
        for column, (words, shade) in enumerate(cells[row]):
            x, opacity = left + column * wide, 0.05 + 0.95 * shade
            box = {"x": x, "y": y, "width": wide - 2, "height": tall - 2}
            ink = "reversed" if opacity > 0.7 else None if shade else "soft"
            shapes.append(tag("rect", fill=colour(0), opacity=opacity, **box))
            shapes.append(text(x + wide / 2 - 1, y + tall / 2 - 1, words, class_=ink))
    return figure(title, (width, height), shapes)


def _room(names: Sequence[str]) -> float:
    return min(max(map(text_width, names)), _NAME_ROOM)
