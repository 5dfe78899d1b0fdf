"""The table of `shares`."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Grouping(NamedTuple):
    """A column of the predictions, or a period of its dates, and its `name` in the table."""

    name: str
    column: str
    period: str | None


@dataclass(frozen=True)
class ShareTable:
    """Every group has the same labels. `note` says what the intervals rest on, or why none."""

    groupings: list[Grouping]
    rows: list[dict[str, Any]]
    note: str

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0])

    @property
    def has_intervals(self) -> bool:
        return self.rows[0]["low"] is not None
