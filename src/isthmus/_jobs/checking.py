"""The accuracy that a report states: that of a run's answers on a checked random sample."""

from collections.abc import Sequence
from typing import Any

from isthmus._classify.classifier import Classifier, task_of
from isthmus._core.errors import Error, log
from isthmus._core.records import Document
from isthmus._core.wording import joined
from isthmus._formats.labels.samples import (
    BY_DOUBT,
    how_drawn,
    read_samples,
    several,
)
from isthmus._formats.labels.sheets import AnswerTable
from isthmus._formats.predictions import rows_of
from isthmus._jobs.comparing import compared
from isthmus._jobs.evaluate import scored
from isthmus._metrics.evaluation import Evaluation
from isthmus._text.likeness import id_key, text_key

_OTHERS = 500  # documents outside the sample, against which a sample of doubtful ones shows


class CheckedSample:
    """Show it each document of the target with `see`. Nothing of it reaches the fit."""

    def __init__(self, sheets: Any, variables: Sequence[str]) -> None:
        self._sheets, self._documents = read_samples(several(sheets), variables), list[Document]()
        rows = [x for own in self._sheets.values() for sheet in own for x in sheet.labels]
        if doubtful := next((row for row in rows if how_drawn(row) == BY_DOUBT), None):
            raise Error(
                f"{doubtful.place} was drawn by doubt, so its sheet is no random sample. Give that "
                "as --corrections, and draw a sample with audit, without --doubtful."
            )
        self._ids = {id_key(row.item.id) for row in rows if row.item.id}
        self._texts = {text_key(row.item.text) for row in rows if not row.item.id}

    def see(self, document: Document) -> None:
        if self._has(document):
            self._documents.append(document)

    def score(
        self,
        classifier: Classifier,
        target: Sequence[Document],
        variable: str,
        *,
        allow_none: bool,
    ) -> Evaluation | None:
        """`classifier` is that of the `variable`. None, with a warning, if the test is unfair."""
        others = [x for x in target[:: len(target) // _OTHERS + 1] if not self._has(x)]
        documents = [*self._documents, *others]
        answers = rows_of(classifier.predict(documents, allow_none=allow_none))
        rows = [{"text": x.text} | row for x, row in zip(documents, answers, strict=True)]
        pile = AnswerTable(rows).read([""], with_text=None)
        pile.answers = {variable: pile.answers[""]}
        try:
            sheets = {variable: self._sheets[variable]}
            return scored(compared(pile, sheets, task_of(classifier).codebook), variable)
        except Error as error:  # the answers are written, and the report is still worth having
            names = joined(dict.fromkeys(sheet.name for sheet in self._sheets[variable]))
            log.warning(f"The report makes no use of {names or 'the sample'}. {error}")
            return None

    def _has(self, document: Document) -> bool:
        return id_key(document.id or "") in self._ids or bool(
            self._texts and text_key(document.text) in self._texts
        )
