"""Users' labels, made short enough for a plot and still told apart."""

import textwrap
from collections.abc import Sequence
from os.path import commonprefix

from rich.cells import cell_len

ROW_HEIGHT = 0.23  # inches

_CELLS = 28  # of a line, where a Chinese character takes two
_CELL_WIDTH = 0.075  # inches


def short_names(names: Sequence[str]) -> list[str]:
    """Each in two lines at most. Those that would still look the same are numbered."""
    names = list(map(printable, names))
    short = [_short(name, names) for name in names]
    return [x if short.count(x) == 1 else f"{x} ({at})" for at, x in enumerate(short, 1)]


def room(names: Sequence[str]) -> tuple[float, float]:
    """The width and height of a column of short names, in inches."""
    lines = [line for name in names for line in name.splitlines()]
    height = ROW_HEIGHT * len(names) * (1.7 if len(lines) > len(names) else 1)
    return _CELL_WIDTH * max(map(cell_len, lines), default=0), height


def printable(text: str) -> str:
    return " ".join("".join(x if x.isprintable() else " " for x in text).split())


def _short(name: str, names: Sequence[str]) -> str:
    """The second line goes on from where the name parts from the one most like it."""
    width = _CELLS * len(name) // max(cell_len(name), 1) or 1
    first, *rest = textwrap.wrap(name, width) or [""]
    if len(rest) < 2:
        return "\n".join([first, *rest])
    starts = (commonprefix([name, x]) for x in names if x != name)  # noqa: RUF071 (not paths)
    shared = max(map(len, starts), default=0)
    tail = name[len(first) :].strip()
    if shared > len(first) + width // 2:
        start = name.rfind(" ", shared - width // 2, shared) + 1 or shared - 2
        tail = f"…{name[start:]}"
    return f"{first}\n{tail if len(tail) <= width else tail[: width - 1] + '…'}"
