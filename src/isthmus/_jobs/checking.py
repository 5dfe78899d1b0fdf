"""The accuracy that a report states: that of a run's answers on a checked random sample."""

from collections.abc import Sequence
from typing import Any

from isthmus._classify.classifier import Classifier
from isthmus._core.errors import Error, log
from isthmus._core.records import Document
from isthmus._formats.labels.sheets import is_by_doubt, name_of, read_checked
from isthmus._formats.outputs.predictions import rows_of
from isthmus._jobs.evaluate import evaluate
from isthmus._reports.citation import Checked
from isthmus._text.likeness import text_key

_OTHERS = 500  # documents outside the sample, against which a sample of doubtful ones shows


class CheckedSample:
    """Show it each document of the target with `see`. Nothing of it reaches the fit."""

    def __init__(self, sheet: Any) -> None:
        self._sheet, self._name = sheet, name_of(sheet, "The sample")
        rows = read_checked(sheet, self._name)
        if any(is_by_doubt(row) for row in rows):
            raise Error(
                f"{self._name} was drawn by doubt, so it is no random sample. Give it as "
                "--corrections, and draw a sample with audit, without --doubtful."
            )
        self._ids = {row.item.id for row in rows}
        self._texts = {text_key(row.item.text) for row in rows if not row.item.id}
        self._documents: list[Document] = []

    def see(self, document: Document) -> None:
        if self._has(document):
            self._documents.append(document)

    def score(
        self, classifier: Classifier, target: Sequence[Document], *, allow_none: bool
    ) -> Checked | None:
        """None, with a warning, if the sample is no fair test."""
        others = [x for x in target[:: len(target) // _OTHERS + 1] if not self._has(x)]
        documents = [*self._documents, *others]
        answers = rows_of(classifier.predict(documents, allow_none=allow_none))
        rows = [{"text": x.text} | row for x, row in zip(documents, answers, strict=True)]
        try:
            result = evaluate(rows, self._sheet)
        except Error as error:  # the answers are written, and the report is still worth having
            log.warning(str(error))
        else:
            if not result.cautions:
                measure, estimate = result.headlines[0]
                measure = measure[0].lower() + measure[1:]
                return Checked(result.scored, measure, estimate.value, estimate.low, estimate.high)
        log.warning(f"The report makes no use of {self._name}.")
        return None

    def _has(self, document: Document) -> bool:
        return document.id in self._ids or bool(
            self._texts and text_key(document.text) in self._texts
        )
