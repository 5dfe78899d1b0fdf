"""Every row is accounted for, and can be given back with its answer beside it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from isthmus._core.errors import Error, log
from isthmus._core.limits import READ_CHARACTERS
from isthmus._core.records import FITS_NO_LABEL, Document, Prediction, prediction_row
from isthmus._core.wording import counted
from isthmus._formats.entries import SCANNED_PAGES, Row
from isthmus._formats.tables.columns import as_text, column_key

ANSWER_COLUMNS = ("id", "label", "confidence", "scores", "lang", "reason")

# An input column never keeps these names, even where the answers lack them.
_RESERVED = (*ANSWER_COLUMNS, "words", "labels")

_SHOWN = 5  # places named in a summary; the output has them all


@dataclass(slots=True)
class Tally:
    """What was read, what was left unanswered and what was unreadable, and where.

    `labels` counts each tag of a document that has several. Each of `variables` has its own.
    """

    read: int = 0
    unreadable: int = 0
    problems: list[str] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    unanswered_ids: dict[str, list[str]] = field(default_factory=dict)
    variables: dict[str, "Tally"] = field(default_factory=dict)
    scanned_pages: int = 0
    partly_scanned: int = 0
    too_long: int = 0

    def add(self, document: Document, answer: Prediction | None = None) -> None:
        for name, own in (answer.variables or {}).items() if answer else ():
            self.variables.setdefault(name, Tally()).add(document, own)
        if document.problem:
            self.unreadable += 1
            self.problems = [*self.problems, document.problem][:_SHOWN]
            return
        self.read += 1
        if isinstance(pages := document.fields.get(SCANNED_PAGES), int) and pages:
            self.scanned_pages += pages
            self.partly_scanned += 1
        if answer and len(document.text) > READ_CHARACTERS:
            self.too_long += 1
        if answer and answer.labels:
            self.labels.update(answer.labels)
        elif answer and answer.label is not None:
            self.labels[answer.label] += 1
        elif answer and (answer.reason or not answer.variables):
            self._unanswered(answer.reason or "no answer", 1, [str(document.id)])

    @property
    def labelled(self) -> int:
        return self.read - self.reasons.total()

    @property
    def misfits(self) -> int:
        return self.reasons[FITS_NO_LABEL]

    @property
    def omissions(self) -> list[str]:
        """A sentence on each way in which documents were read only in part."""
        scanned = (
            f"Not read, for lack of a text layer: {counted(self.scanned_pages, 'scanned page')} "
            f"of {counted(self.partly_scanned, 'PDF')}."
        )
        cut = (
            f"Not read by the default method: the text past {READ_CHARACTERS:,} characters of "
            f"{counted(self.too_long, 'document')}."
        )
        return [scanned] * bool(self.scanned_pages) + [cut] * bool(self.too_long)

    def merge(self, later: "Tally") -> None:
        self.read += later.read
        self.unreadable += later.unreadable
        self.scanned_pages += later.scanned_pages
        self.partly_scanned += later.partly_scanned
        self.too_long += later.too_long
        self.problems = [*self.problems, *later.problems][:_SHOWN]
        self.labels.update(later.labels)
        for reason, count in later.reasons.items():
            self._unanswered(reason, count, later.unanswered_ids[reason])
        for name, own in later.variables.items():
            self.variables.setdefault(name, Tally()).merge(own)

    def state(self) -> dict[str, Any]:
        variables = {name: own.state() for name, own in self.variables.items()}
        return {name: getattr(self, name) for name in self.__slots__} | {"variables": variables}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tally":
        built: dict[str, Any] = {name: Counter(state[name]) for name in ("labels", "reasons")}
        built["variables"] = {x: cls.from_state(y) for x, y in state.get("variables", {}).items()}
        return cls(**{**state, **built})

    def _unanswered(self, reason: str, count: int, ids: list[str]) -> None:
        self.reasons[reason] += count
        self.unanswered_ids[reason] = [*self.unanswered_ids.get(reason, ()), *ids][:_SHOWN]

    def readable(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Count the documents as they pass, and hold back the unreadable ones."""
        for document in documents:
            self.add(document)
            if not document.problem:
                yield document

    def check(self) -> None:
        """Refuse input of which nothing at all could be read."""
        if self.unreadable and not self.read:
            raise Error(f"Nothing could be read. {self.problems[0]}")

    def report(self, noun: str = "document") -> None:
        """Log the counts, and the first places of each kind of trouble."""
        parts = [f"Read {counted(self.read, noun)}"]
        if self.labels or self.reasons or self.variables:
            parts.append(f"{self.labelled:,} labelled")
            parts += [f"{self.misfits:,} fitting no label"] * bool(self.misfits)
            parts.append(f"{self.reasons.total() - self.misfits:,} unanswered")
        log.info(", ".join([*parts, f"{self.unreadable:,} unreadable."]))
        for reason, count in self.reasons.most_common(_SHOWN):
            if reason == FITS_NO_LABEL:
                continue
            ids = ", ".join(self.unanswered_ids[reason]) + (", ..." if count > _SHOWN else "")
            log.info(f"  {count:,} unanswered ({ids}): {reason}")
        for omission in self.omissions:
            log.info(f"  {omission}")
        for problem in self.problems:
            log.warning(f"  Unreadable: {problem}")
        if self.unreadable > _SHOWN:
            log.warning(f"  ... and {self.unreadable - _SHOWN:,} more unreadable.")


def answer_row(
    document: Document,
    answer: Prediction,
    *,
    keep_columns: bool = False,
    columns: Sequence[str] = (),
) -> Row:
    row = prediction_row(answer, columns)
    return with_columns(document.fields, row, _RESERVED) if keep_columns else row


def with_columns(fields: Mapping[str, Any], row: Row, reserved: Iterable[str] = ()) -> Row:
    """The input's columns, then `row`. An input's `label` becomes `input_label`, and so on."""
    taken = set(map(column_key, (*row, *reserved)))
    spread = {"scores", *(name.partition(".")[0] for name in (*row, *reserved) if "." in name)}
    kept = {}
    for name, value in fields.items():
        if column_key(name) == "id" and as_text(value).strip() in (row.get("id"), ""):
            name = "id"
        elif column_key(name) in taken or name.partition(".")[0] in spread:
            while (name := f"input_{name}") in fields:
                pass
        kept[name] = value
    return kept | row
