"""The table of `shares`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from isthmus._core.labels import NONE
from isthmus._metrics.agreement import Reliability
from isthmus._metrics.comparison import Sample

_MISSING = "(empty)"


class Grouping(NamedTuple):
    """A column of the predictions, or a period of its dates, and its `name` in the table."""

    name: str
    column: str
    period: str | None
    is_coded: bool = False

    def shown(self, value: str | None) -> str:
        return value or (NONE if self.is_coded else _MISSING)


@dataclass(frozen=True)
class ShareTable:
    """Every group has the same labels. `note` says what the intervals rest on, or why none.

    `sizes` counts each group in the `unit`. The shares of `unasked` labels are not corrected.
    """

    groupings: list[Grouping]
    rows: list[dict[str, Any]]
    note: str
    sizes: Mapping[tuple[str | None, ...], int]
    unit: str
    variable: str
    unasked: tuple[str, ...]
    sample: Sample
    reliability: Mapping[str, Reliability]

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0])

    @property
    def has_intervals(self) -> bool:
        return any(row["low"] is not None for row in self.rows)

    @property
    def title(self) -> str:
        by = " and ".join(x.period or x.column[:30] for x in self.groupings)
        what = f"{self.variable}: share" if self.variable else "Share"
        return f"{what} of {self.unit}" + (by and f", by {by}")

    def size(self, row: Mapping[str, Any]) -> int:
        return self.sizes[tuple(row[grouping.name] for grouping in self.groupings)]

    def cells(self, most: int) -> tuple[list[str], list[list[str]], int]:
        """The headers and the first rows as people read them, and how many columns are numbers."""
        figures = ("share", "low", "high") if self.has_intervals else ("share",)
        rows = [
            [
                *(x.shown(row[x.name]) for x in self.groupings),
                (row["label"] or NONE) + " (total)" * (row.get("level") == "parent"),
                f"{row['documents']:,}",
                f"{self.size(row):,}",
                *("–" if row[name] is None else f"{row[name]:.1%}" for name in figures),
            ]
            for row in self.rows[:most]
        ]
        names = [x.name for x in self.groupings]
        return [*names, self.variable or "label", self.unit, "of", *figures], rows, 2 + len(figures)
