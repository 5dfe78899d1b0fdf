"""What a replication finds: tables, figures, and a verdict on each of the paper's claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from isthmus._core.atomic import StrPath
from isthmus._metrics.scores import Estimate
from isthmus._reports import page, plots
from isthmus._reports.signature import signature

Cell = str | int | float | Estimate | None


@dataclass(frozen=True)
class Table:
    """Its first `names` columns are text. One that is a `detail` is too big for a terminal."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: int = 1
    detail: bool = False

    @property
    def numeric(self) -> int:
        return len(self.headers) - self.names

    def texts(self) -> list[list[str]]:
        return [list(map(_text, row)) for row in self.rows]


@dataclass(frozen=True)
class Figure:
    """Each curve gives F1 at some values of `x`."""

    title: str
    x: str
    curves: dict[str, dict[int, Estimate]]

    def as_table(self) -> Table:
        xs = sorted({x for curve in self.curves.values() for x in curve})
        rows = [
            (name, *(f"{curve[x].value:.2f}".lstrip("0") if x in curve else None for x in xs))
            for name, curve in self.curves.items()
        ]
        return Table(f"{self.title}: F1 by {self.x}", ("", *map(str, xs)), rows)


@dataclass(frozen=True)
class Claim:
    claim: str
    holds: bool
    evidence: str

    @property
    def verdict(self) -> str:
        return "holds" if self.holds else "does not hold"


@dataclass(frozen=True)
class Replication:
    title: str
    setting: str
    tables: list[Table]
    figures: list[Figure]
    claims: list[Claim]


def signed(difference: Estimate) -> str:
    return f"{difference.value:+.3f} ({difference.low:+.3f} to {difference.high:+.3f})"


def write_report(path: StrPath, found: Replication, data: str) -> None:
    claims = [(x.claim, page.tag("strong", x.verdict), x.evidence) for x in found.claims]
    tables = sorted(found.tables, key=lambda table: table.detail)
    page.write_page(
        path,
        found.title,
        found.setting,
        page.section("The paper's claims", page.table(("Claim", "Here", "Evidence"), claims)),
        page.section("Figures", page.side_by_side(*map(_plot, found.figures))),
        *(
            page.section(x.title, page.table(x.headers, x.texts(), numeric=x.numeric))
            for x in tables
        ),
        signature({"Data": [data]}, {}),
    )


def _plot(figure: Figure) -> page.Html:
    lines = [
        plots.Line(
            name,
            [(x, f1.value) for x, f1 in curve.items()],
            [(f1.low, f1.high) for f1 in curve.values()],
        )
        for name, curve in figure.curves.items()
    ]
    return plots.lines(figure.title, lines, x_title=figure.x.capitalize(), y_title="F1")


def _text(cell: Cell) -> str:
    return "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)
