"""Two stray quotes, lines apart, are valid CSV for one cell that swallows the rows between."""

import re
from collections.abc import Sequence

from isthmus._core.errors import log, some

_LEARNED_ROWS = 1_000
_SHORT = 40  # characters of a cell that could be an id or a label
_LONG_ID = 100_000
_DIGITS = re.compile(r"\d+")


class StrayQuotes:
    """Watches the rows of one table, which has `width` columns."""

    def __init__(self, name: str, separator: str, width: int) -> None:
        self.name, self.separator, self.width = name, separator, width
        self._known: set[tuple[int, str]] = set()
        self._rows = 0
        self._split: list[str] = []

    def learn(self, cells: Sequence[str]) -> None:
        if self._rows < _LEARNED_ROWS:
            self._known.update((n, x) for n, x in enumerate(cells) if 0 < len(x) <= _SHORT)
            self._rows += 1

    def are_stray(self, lines: Sequence[str], number: int) -> bool:
        """Whether each line is a whole row. Text may well have one comma a line, but not a tab."""
        rows = [line.rstrip("\r\n").split(self.separator) for line in lines if line.strip()]
        full = [row for row in rows if len(row) == self.width]
        if self.width < 2 or len(full) < max(2, 0.75 * len(rows)):
            return False
        if len(rows[0]) != self.width or len(rows[-1]) != self.width:
            return False
        is_filled = all(cell.strip('" ') for row in full for cell in row)
        is_tabbed = self.separator == "\t" and is_filled and len(full) > 2
        if is_tabbed or any(map(self._alike, range(self.width), zip(*full, strict=True))):
            self._split.append(f"{number} to {number + len(lines) - 1}")
            return True
        return False

    def _alike(self, column: int, cells: Sequence[str]) -> bool:
        """Like ids, which count up or are long, or like labels, which come again."""
        if not all(0 < len(cell.strip('" ')) <= _SHORT for cell in cells):
            return False
        numbers = [int("".join(_DIGITS.findall(cell)) or 0) for cell in cells]
        are_ids = len({_DIGITS.sub("0", cell) for cell in cells}) == 1 and (
            min(numbers) > _LONG_ID or numbers == list(range(numbers[0], numbers[0] + len(cells)))
        )
        are_known = all((column, cell) in self._known for cell in cells)
        return are_ids or are_known or (cells[0] in cells[1:] and cells[0][0].isalnum())

    def report(self) -> None:
        if self._split:
            log.info(
                f"{self.name}, lines {some(self._split)}: stray quotes would have made one "
                "cell of these rows. They are read as rows, with the quotes as text."
            )
