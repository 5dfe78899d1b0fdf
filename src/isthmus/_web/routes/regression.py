"""A corrected regression, from a few choices or a formula."""

import re
from keyword import iskeyword
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from isthmus._core.errors import Error
from isthmus._formats.tables.dates import AmbiguousDates
from isthmus._jobs.formula import quote
from isthmus._jobs.topics.results import Results
from isthmus._reports.regression import Regression
from isthmus._reports.regression_figure import write_figure
from isthmus._web.downloads import download, download_rows
from isthmus._web.routes import Clean, Whole
from isthmus._web.study import Study
from isthmus._web.wording import for_page


class Question(BaseModel):
    """A `formula` stands in for the `outcome`, an aspect, and the `predictors`, groupings."""

    topic: Whole
    outcome: Clean = ""
    predictors: list[Clean] = []
    formula: Clean = ""
    cluster: Clean = ""
    day_first: bool | None = None
    suffix: Literal["xlsx", "csv", "svg", "png", "pdf"] = "svg"

    def fit(self, results: Results) -> Regression:
        variable = f"{results.contents.variable}." * (len(results.contents.variables) > 1)
        chosen = f"{_name(variable + self.outcome)} ~ {' + '.join(map(_term, self.predictors))}"
        return results.regression(self.formula or chosen, self.cluster or None, self.day_first)


def regression_routes(study: Study) -> APIRouter:
    routes = APIRouter()

    @routes.post("/regression")
    def regression(question: Question) -> dict[str, Any]:
        results = study.results(question.topic)
        columns = [x for x in results.groupings() if not x.endswith((":week", ":day"))]
        if not (question.predictors or question.formula):
            return {"columns": columns}
        try:
            with study.working() as notes:
                fit = question.fit(results)
        except Error as error:
            is_ambiguous = isinstance(error, AmbiguousDates)
            return {"columns": columns, "problem": for_page(str(error)), "ambiguous": is_ambiguous}
        return {
            "columns": columns,
            "rows": fit.rows,
            "formula": fit.formula,
            "scale": fit.scale,
            "basis": fit.note,
            "notes": list(map(for_page, notes)),
        }

    @routes.post("/regression/table")
    def table(question: Question) -> Response:
        with study.working():
            return download_rows(question.fit(study.results(question.topic)).rows, question.suffix)

    @routes.post("/regression/figure")
    def figure(question: Question) -> Response:
        with study.working():
            fit = question.fit(study.results(question.topic))
        return download(lambda path: write_figure(path, fit), question.suffix)

    return routes


def _term(grouping: str) -> str:
    column, _, period = grouping.rpartition(":")
    return f"{period}({_name(column)})" if period in ("year", "month") else _name(grouping)


def _name(name: str) -> str:
    """With backticks only where the formula needs them, since it becomes the caption."""
    is_plain = all(part.isidentifier() and not iskeyword(part) for part in name.split("."))
    return name if is_plain and re.fullmatch(r"[\w.]+", name) else quote(name)
