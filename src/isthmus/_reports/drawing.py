"""What all plots share: text that is known to fit, axes, and the frame around a picture."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from isthmus._reports.page import Html, tag

WIDTH = 470  # two fit side by side, and one can still be read on a phone
INK, RULE = "var(--ink)", "var(--rule)"

_FONT = 12
_COLOURS = 7  # as many as page.css defines


def colour(number: int) -> str:
    return f"var(--c{number % _COLOURS})"


def text_width(words: str) -> float:
    """An upper estimate, as the reader's fonts are not known."""
    return _FONT * sum(map(_ems, words))


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.3 if unicodedata.category(character) == "So" else 1.02
    if character in "mwMW%@…—жшщюыф" or (character.isupper() and not character.isascii()):
        return 1.0
    if character in " .,:;'!|fijlt()-":
        return 0.38
    return 0.78 if character.isupper() else 0.62 if character < "\u0900" else 0.9


def text(
    x: float, y: float, words: str, anchor: str = "middle", room: float = WIDTH, **more: object
) -> Html:
    """Centred on `y`. What does not fit in `room` is shortened, and shown whole on hovering."""
    shown = words[: int(room) // 3]
    if text_width(words) > room:
        while shown and text_width(f"{shown}…") > room:
            shown = shown[:-1]
        shown += "…"
    whole = tag("title", words) if shown != words else None
    return tag("text", shown, whole, x=x, y=y + _FONT * 0.35, text_anchor=anchor, **more)


def rule(x1: float, y1: float, x2: float, y2: float, stroke: str = RULE, **more: object) -> Html:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **more)


def figure(
    title: str,
    size: tuple[float, float],
    shapes: Iterable[Html],
    keys: Sequence[tuple[str, Html]] = (),
) -> Html:
    """`keys` are the names and the marks of a legend. A wide picture scrolls, and is not shrunk."""
    width, height = map(math.ceil, size)
    picture = tag(
        "svg",
        *shapes,
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        aria_label=title,
        class_="wide" if width > WIDTH else None,
    )
    entries = (tag("span", tag("svg", mark, width=22, height=10), name) for name, mark in keys)
    legend = tag("div", *entries, class_="legend") if len(keys) > 1 else None
    return tag("figure", tag("figcaption", title), legend, tag("div", picture, class_="scrolls"))


@dataclass(frozen=True)
class Axis:
    """Round values that span some data."""

    ticks: list[float]

    @classmethod
    def over(cls, values: Iterable[float], *, most: int = 5) -> "Axis":
        """Whole numbers get whole ticks."""
        finite = [value for value in values if math.isfinite(value)] or [0]
        low, high = min(finite), max(finite)
        high = high if high - low > 1e-9 * abs(high) else low + (abs(low) / 10 or 1)
        power = 10 ** math.floor(math.log10((high - low) / most))
        step = next(power * x for x in (1, 2, 5, 10) if power * x * most >= high - low)
        step = max(step, 1) if all(value == int(value) for value in finite) else step
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls([number * step for number in range(first, last + 1)])

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    @property
    def names(self) -> list[str]:
        digits = max(0, -math.floor(math.log10(self.ticks[1] - self.ticks[0]) + 1e-9))
        return [f"{tick:,.{digits}f}" for tick in self.ticks]


class Plane:
    """Two axes, with margins as wide as their names need."""

    size = (WIDTH, 250)

    def __init__(self, across: Axis, up: Axis) -> None:
        self._across, self._up = across, up
        self._name_width = max(map(text_width, across.names))
        self._left = max(32 + max(map(text_width, up.names)), self._name_width / 2)
        self._right, self._top, self._bottom = (
            WIDTH - 6 - self._name_width / 2,
            10,
            self.size[1] - 44,
        )

    def x(self, value: float) -> float:
        return self._left + self._across.share(value) * (self._right - self._left)

    def y(self, value: float) -> float:
        return self._bottom - self._up.share(value) * (self._bottom - self._top)

    def axes(self, x_title: str, y_title: str) -> list[Html]:
        shapes = []
        for tick, name in zip(self._up.ticks, self._up.names, strict=True):
            shapes.append(rule(self._left, self.y(tick), self._right, self.y(tick)))
            shapes.append(text(self._left - 8, self.y(tick), name, "end", class_="soft"))
        ticks = self._across.ticks
        every = math.ceil((self._name_width + 6) / (self.x(ticks[1]) - self.x(ticks[0])))
        for tick, name in list(zip(ticks, self._across.names, strict=True))[::every]:
            shapes.append(rule(self.x(tick), self._bottom, self.x(tick), self._bottom + 4))
            shapes.append(text(self.x(tick), self._bottom + 14, name, class_="soft"))
        centre, middle = (self._left + self._right) / 2, (self._top + self._bottom) / 2
        return [
            *shapes,
            text(centre, self._bottom + 34, x_title, room=self._right - self._left),
            text(-middle, 9, y_title, room=2 * middle, transform="rotate(-90)"),
        ]
