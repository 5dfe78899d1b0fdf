"""The work that is spread: a chunk of records in, their output rows out."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from isthmus._classify.classifier import Classifier, columns_of
from isthmus._core.atomic import temporary_writes
from isthmus._core.records import Document
from isthmus._formats import Tally, answer_row
from isthmus._formats.entries import Row
from isthmus._formats.reading import Record


class Answers(NamedTuple):
    rows: list[Row]
    tally: Tally


@dataclass(frozen=True, slots=True)
class Options:
    allow_none: bool = False
    explain: bool = False
    keep_columns: bool = False
    with_text: bool = False


class Labeller:
    """Answers chunks. It reaches other processes as the bytes of its model's file."""

    def __init__(self, classifier: Classifier, options: Options, saved: Path | None = None) -> None:
        self.classifier, self.options = classifier, options
        if saved:
            self.model_bytes = saved.read_bytes()

    def __call__(self, chunk: Iterable[Record | Document]) -> Answers:
        options, answers = self.options, Answers([], Tally())
        documents = [item if isinstance(item, Document) else item.document() for item in chunk]
        predictions = self.classifier.predict(
            documents, allow_none=options.allow_none, explain=options.explain
        )
        columns = self.columns
        for document, prediction in zip(documents, predictions, strict=True):
            row = answer_row(
                document, prediction, keep_columns=options.keep_columns, columns=columns
            )
            answers.rows.append(row | {"text": document.text} if options.with_text else row)
            answers.tally.add(document, prediction)
        return answers

    @property
    def columns(self) -> tuple[str, ...]:
        return columns_of(self.classifier, explain=self.options.explain)

    @cached_property
    def model_bytes(self) -> bytes:
        with temporary_writes(), tempfile.TemporaryDirectory() as folder:
            self.classifier.save(path := Path(folder, "model"))
            return path.read_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.model_bytes, self.options)


def _restore(model_bytes: bytes, options: Options) -> Labeller:
    with temporary_writes(), tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model")).write_bytes(model_bytes)
        return Labeller(Classifier.load(path), options, path)
