"""Two stray quotes, lines apart, are valid CSV for one cell that swallows the rows between."""

import re
from collections.abc import Sequence

from isthmus._core.errors import log, some

_LEARNED_ROWS = 1_000
_SHORT = 40  # characters of a cell that could be an id or a label
_DIGITS = re.compile(r"\d+")


class StrayQuotes:
    """Watches the rows of one table, which has `width` columns."""

    def __init__(self, name: str, separator: str, width: int) -> None:
        self.name, self.separator, self.width = name, separator, width
        self._known: set[tuple[int, str]] = set()
        self._rows = 0
        self._split: list[str] = []
        self._doubted: list[str] = []

    def learn(self, cells: Sequence[str]) -> None:
        if self._rows < _LEARNED_ROWS:
            self._known.update((n, x) for n, x in enumerate(cells) if 0 < len(x) <= _SHORT)
            self._rows += 1

    def are_stray(self, lines: Sequence[str], number: int) -> bool:
        """Only tabs settle it. Text may well have one comma a line, so commas only raise doubt."""
        rows = [line.rstrip("\r\n").split(self.separator) for line in lines if line.strip()]
        full = [row for row in rows if len(row) == self.width]
        if self.width < 2 or len(full) < 2 or len(full) < 0.75 * len(rows):
            return False
        has_tabs = self.separator == "\t"
        alike = any(self._alike(n, cells) for n, cells in enumerate(zip(*full, strict=True)))
        if alike or has_tabs:
            found = self._split if alike and has_tabs else self._doubted
            found.append(f"{number} to {number + len(lines) - 1}")
        return alike and has_tabs

    def _alike(self, column: int, cells: Sequence[str]) -> bool:
        """Like ids, which differ only in their digits, or like labels, which come again."""
        if not all(0 < len(cell) <= _SHORT for cell in cells):
            return False
        is_known = sum((column, cell) in self._known for cell in cells) > 1
        return is_known or len({_DIGITS.sub("0", cell) for cell in cells}) < len(cells)

    def report(self) -> None:
        if self._split:
            log.warning(
                f"{self.name}, lines {some(self._split)}: stray quotes would have made one "
                "cell of these rows. They are read as rows, with the quotes as text."
            )
        if self._doubted:
            log.warning(
                f"{self.name}, lines {some(self._doubted)}: one cell in quotes may have swallowed "
                "rows. If so, take the stray quotes out, or export the table again."
            )
