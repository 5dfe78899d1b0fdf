"""The table of `regress`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from isthmus._metrics.agreement import Reliability
from isthmus._metrics.comparison import Sample
from isthmus._metrics.regression import Correction


@dataclass(frozen=True)
class Regression:
    """`sample` covers the rows that were fitted. `clusters` is their column and their number."""

    formula: str
    model: str
    terms: list[str]
    found: Correction
    sample: Sample
    incomplete: int
    clusters: tuple[str, int] | None
    unit: str
    cut: str
    reliability: Mapping[str, Reliability]

    @property
    def rows(self) -> list[dict[str, Any]]:
        naive = self.found.uncorrected
        columns = self.found.corrected._asdict() | {
            "uncorrected": naive.estimate,
            "uncorrected_low": naive.low,
            "uncorrected_high": naive.high,
        }
        return [
            {"term": term}
            | {x: None if np.isnan(y[k]) else float(y[k]) for x, y in columns.items()}
            for k, term in enumerate(self.terms)
        ]

    @property
    def scale(self) -> str:
        return "Log-odds" if self.model == "logistic" else "Coefficient"

    @property
    def note(self) -> str:
        sample, (column, count) = self.sample, self.clusters or ("", 0)
        notes = {
            f"A {self.model} model of {len(sample.strata):,} {self.unit}, corrected with a random "
            f"sample of {sample.checked.sum():,} checked ones. Intervals are 95%.": True,
            f"They allow for any label on the {sample.unsure.sum():,} drawn with no settled "
            "label.": sample.unsure.any(),
            f"They allow for {count:,} clusters by {column}.": count,
            f"Left out for an empty cell: {self.incomplete:,}.": self.incomplete,
            self.cut: self.cut,
        }
        return " ".join(filter(notes.get, notes))

    def cells(self) -> tuple[list[str], list[list[str]], int]:
        """The headers and rows as people read them, and how many columns are numbers."""
        names = ["estimate", "std_error", "low", "high", "uncorrected"]
        rows = [[row["term"], *(_number(row[name]) for name in names)] for row in self.rows]
        return ["term", *names], rows, len(names)


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.2g}" if abs(value) < 0.01 else f"{value:,.3f}"
