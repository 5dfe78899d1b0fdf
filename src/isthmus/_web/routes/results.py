"""What comes of a topic: its figures, and the files that can be taken away."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response

from isthmus._core.errors import Error
from isthmus._core.labels import NONE
from isthmus._formats.tables.dates import AmbiguousDates
from isthmus._jobs.topics.checks import write_blind_sheet
from isthmus._jobs.topics.results import reliability
from isthmus._jobs.topics.sheets import write_labels
from isthmus._reports.share_figure import write_figure
from isthmus._reports.shares import ShareTable
from isthmus._web.downloads import Figure, Table, download, download_rows
from isthmus._web.routes import Flag, Number, Texts
from isthmus._web.study import Study
from isthmus._web.wording import for_page

DayFirst = Annotated[bool | None, Body()]

_ROWS = 500  # of the shares: more are slow to draw, and nobody reads them on a screen


def result_routes(study: Study) -> APIRouter:
    routes, workspace = APIRouter(), study.workspace

    def measured(topic: int, by: list[str], day_first: bool | None) -> ShareTable:
        with study.working():
            return study.results(topic).shares(by, day_first)

    @routes.post("/accuracy")
    def accuracy(topic: Number) -> dict[str, Any]:
        with study.working() as notes:
            result = study.results(topic).accuracy()
        found = {"checked": result.scored, "headlines": result.headlines, "aspects": result.labels}
        return found | {"notes": list(map(for_page, notes))}

    @routes.post("/agreement")
    def agreement(topic: Number) -> dict[str, Any]:
        result = reliability(workspace.contents(topic))
        return {name: getattr(result, name) for name in ("items", "alpha", "labels", "pairs")}

    @routes.post("/shares")
    def shares(topic: Number, by: Texts, day_first: DayFirst = None) -> dict[str, Any]:
        results = study.results(topic)
        found: dict[str, Any] = {"groups": results.groupings()}
        try:
            with study.working() as notes:
                table = results.shares(by, day_first)
        except Error as error:
            is_ambiguous = isinstance(error, AmbiguousDates)
            return found | {"problem": for_page(str(error)), "ambiguous": is_ambiguous}
        return found | {
            "rows": [
                {
                    **row,
                    "label": row["label"] or NONE,
                    "group": [row[x.name] for x in table.groupings],
                    "size": table.size(row),
                }
                for row in table.rows[:_ROWS]
            ],
            "total": len(table.rows),
            "basis": table.note if table.has_intervals else None,
            "notes": list(filter(None, map(for_page, notes))),
        }

    @routes.post("/shares/table")
    def table(topic: Number, by: Texts, suffix: Table, day_first: DayFirst = None) -> Response:
        return download_rows(measured(topic, by, day_first).rows, suffix)

    @routes.post("/shares/figure")
    def figure(topic: Number, by: Texts, suffix: Figure, day_first: DayFirst = None) -> Response:
        table = measured(topic, by, day_first)
        return download(lambda path: write_figure(path, table), suffix)

    @routes.post("/sample/sheet")
    def blind_sheet(topic: Number, suffix: Table) -> Response:
        return download(lambda path: write_blind_sheet(path, workspace.contents(topic)), suffix)

    @routes.post("/export")
    def export(
        topic: Number, suffix: Table, labels_only: Flag = False, by_coder: Flag = False
    ) -> Response:
        if labels_only:
            return download(lambda path: write_labels(path, workspace, topic, by_coder), suffix)
        with study.working():
            return download(study.results(topic).write_sheet, suffix)

    @routes.post("/report")
    def report(topic: Number) -> Response:
        with study.working():
            return download(study.results(topic).write_report, "html")

    @routes.post("/model")
    def model(topic: Number) -> Response:
        with study.working():
            return download(study.results(topic).save_model, "model")

    return routes
