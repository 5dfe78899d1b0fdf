"""What comes of a topic: its accuracy and shares, and the files that can be taken away."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response

from isthmus._core.errors import Error
from isthmus._core.labels import NONE
from isthmus._core.wording import counted
from isthmus._formats import writing
from isthmus._formats.tables.dates import AmbiguousDates
from isthmus._jobs.topics import results
from isthmus._jobs.topics.background import noting
from isthmus._reports.share_figure import write_figure
from isthmus._reports.shares import ShareTable
from isthmus._web.routes import Flag, Live, Number, Texts
from isthmus._web.wording import for_page
from isthmus._workspace.exports import write_passages
from isthmus._workspace.opened import OpenWorkspace

Table = Annotated[Literal["xlsx", "csv", "jsonl"], Body()]
Figure = Annotated[Literal["svg", "png", "pdf"], Body()]
DayFirst = Annotated[bool | None, Body()]

_ROWS = 500  # of the shares: more are slow to draw, and nobody reads them on a screen


def result_routes(workspace: OpenWorkspace, live: Live) -> APIRouter:
    routes = APIRouter()

    def measured(topic: int, by: list[str], day_first: bool | None) -> ShareTable:
        now = live(topic).final()
        with noting():
            return results.shares(now, results.columns_of(workspace, now), by, day_first)

    @routes.post("/accuracy")
    def accuracy(topic: Number) -> dict[str, Any]:
        with noting():
            result = results.accuracy(live(topic).final())
        return {"checked": result.scored, "headlines": result.headlines, "aspects": result.labels}

    @routes.post("/shares")
    def shares(topic: Number, by: Texts, day_first: DayFirst = None) -> dict[str, Any]:
        now = live(topic).final()
        columns = results.columns_of(workspace, now)
        found: dict[str, Any] = {"groups": results.groupings(now, columns)}
        try:
            with noting() as notes:
                table = results.shares(now, columns, by, day_first)
        except Error as error:
            is_ambiguous = isinstance(error, AmbiguousDates)
            return found | {"problem": for_page(str(error)), "ambiguous": is_ambiguous}
        if left := len(now.contents.unchecked):
            notes.append(f"The random sample has {counted(left, 'passage')} still to check.")
        return found | {
            "rows": [
                {
                    **row,
                    "label": row["label"] or NONE,
                    "group": [row[x.name] for x in table.groupings],
                }
                for row in table.rows[:_ROWS]
            ],
            "size": len(table.rows),
            "basis": table.note if table.has_intervals else None,
            "notes": list(map(for_page, notes)),
        }

    @routes.post("/shares/table")
    def share_table(
        topic: Number, by: Texts, suffix: Table, day_first: DayFirst = None
    ) -> Response:
        table = measured(topic, by, day_first)

        def save(path: Path) -> None:
            with writing(path, table.columns) as write:
                for row in table.rows:
                    write(row)

        return _download(save, suffix)

    @routes.post("/figure")
    def figure(topic: Number, by: Texts, suffix: Figure, day_first: DayFirst = None) -> Response:
        table = measured(topic, by, day_first)
        return _download(lambda path: write_figure(path, table), suffix)

    @routes.post("/report")
    def report(topic: Number) -> Response:
        now = live(topic).final()
        return _download(lambda path: results.write_report(path, now), "html")

    @routes.post("/export")
    def export(topic: Number, suffix: Table, labels_only: Flag = False) -> Response:
        now = live(topic).view() if labels_only else live(topic).final()
        passages = workspace.assignments(now.contents, now.model.answers if now.model else ())
        kept = [each for each in passages if each.by == "person" or not labels_only]
        if not kept:
            raise Error("There is nothing to export yet. Label some passages first.")
        return _download(lambda path: write_passages(path, now.contents.topic, kept), suffix)

    @routes.post("/model")
    def model(topic: Number) -> Response:
        return _download(live(topic).final().fitted().classifier().save, "model")

    return routes


def _download(save: Callable[[Path], object], suffix: str) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"export.{suffix}")
        save(path)
        return Response(path.read_bytes(), media_type="application/octet-stream")
