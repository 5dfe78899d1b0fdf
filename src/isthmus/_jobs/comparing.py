"""From a table of predictions and people's sheets to the arrays that are scored and counted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Array, Sparse
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, Label, Vocabulary, label_key
from isthmus._formats import Reader, as_text
from isthmus._formats.labels.samples import (
    Sheet,
    SheetOptions,
    asked_of,
    chance_of,
    read_samples,
    several,
)
from isthmus._formats.labels.sheets import Answers, AnswerTable, Pile
from isthmus._jobs.matching import quoted, unambiguous
from isthmus._jobs.verdicts import Verdict, Votes, coded, gather_votes, spelled_votes, verdicts
from isthmus._metrics.agreement import Reliability, Value, agreement
from isthmus._metrics.comparison import Comparison, Kind, Sample

_TOO_GOOD = 100  # checked rows, of which people themselves would disagree on some


@dataclass(frozen=True)
class Study:
    """A pile's answers and its sample, by variable. `coded` has each coder's own labels."""

    pile: Pile
    comparisons: dict[str, Comparison]
    coded: dict[str, list[Label]]
    codebooks: dict[str, Codebook]

    def reliability(self, variable: str) -> Reliability | None:
        """None unless several coders labelled some of the same documents."""
        order, is_tags = self.codebooks[variable].order, self.comparisons[variable].kind == "tags"
        scale = "tags" if is_tags else "ordinal" if order else "nominal"
        found = agreement(self.coded[variable], scale, order)
        return found if found.items else None


def compare(
    table: AnswerTable,
    variables: Sequence[str],
    sample: Any = None,
    options: SheetOptions | None = None,
    codebook: Any = None,
    *,
    keep: Sequence[str] = (),
) -> Study:
    """`sample` is one sheet or several, and `keep` names columns of the predictions to keep."""
    sheets = read_samples(several(sample), variables, options)
    return compared(table.read(variables, keep=keep, with_text=texts_in(sheets)), sheets, codebook)


def texts_in(sheets: Mapping[str, Sequence[Sheet]]) -> set[str] | None:
    """The ids whose text the sheets show, or None if a row is known by its text alone."""
    items = (x.item for own in sheets.values() for sheet in own for x in sheet.labels)
    ids = {item.id or "" for item in items if item.text}
    return None if "" in ids else ids


def compared(pile: Pile, sheets: Mapping[str, Sequence[Sheet]], codebook: Any) -> Study:
    books = {name: codebook_for(codebook, name) for name in sheets}
    found = {name: _compared(pile, name, own, books[name]) for name, own in sheets.items()}
    comparisons = {name: comparison for name, (comparison, _) in found.items()}
    return Study(pile, comparisons, {name: labels for name, (_, labels) in found.items()}, books)


def codebook_for(given: Any, variable: str) -> Codebook:
    if given is None:
        return Codebook()
    from isthmus._classify.codebooks import as_codebook

    book = as_codebook(given, Reader()) or Codebook()
    if not book.variables:
        return book
    keys = {label_key(name): own for name, own in book.variables.items()}
    if not variable and len(keys) == 1:
        return keys.popitem()[1]
    if label_key(variable) not in keys:
        raise Error(
            f"The codebook has the variables {quoted(book.variables)}, and none for the column "
            f"{variable or 'label'!r}. Give the codebook of these labels, or name a --variable."
        )
    return keys[label_key(variable)]


def check_random(study: Study, variable: str, *, may_be_corrections: bool = False) -> None:
    """Refuse a sample that is plainly no fair test."""
    comparison = study.comparisons[variable]
    sample = comparison.sample
    if not sample.drawn.any():
        raise Error(
            f"There is no checked sample{variable and f' of {variable}'}, so the model's errors "
            "are unknown. Draw one with `isthmus audit PREDICTIONS INPUT -o sheet.xlsx`, have its "
            "labels filled in, and give that sheet too (--sample, or GOLD for evaluate)."
        )
    if not sample.labelled.any():
        raise Error(
            "No row of the sample has a settled label: the coders tie, or could not tell. Settle "
            "them on the sheet that `isthmus agree SHEET... -o FILE` writes, and give that too."
        )
    if comparison.sample_is_doubtful():
        raise Error(
            "The model was far less sure of the sample's documents than of the others, so it is no "
            "random sample, and would bias every figure. Draw one with audit, without --doubtful. "
            "To score only these documents, leave the others out of the predictions."
        )
    if may_be_corrections and (comparison.is_audit or sample.checked.any()):
        return
    if sample.was_corrected():
        raise Error(
            f"{'Much' if sample.checked.any() else 'All'} of the sample was answered by a person, "
            "as a correction, so none tests the model fairly. Draw a new random sample with audit, "
            "or use the predictions from before the corrections."
        )


def _compared(
    pile: Pile, variable: str, sheets: Sequence[Sheet], book: Codebook
) -> tuple[Comparison, list[Label]]:
    answers, names = pile.answers[variable], Vocabulary(closed=False)
    kind = _kind(answers)

    def spelled(labels: Iterable[str]) -> Value:
        return tuple(dict.fromkeys(names.admit(x) for x in labels if label_key(x) != NONE))

    scored = [next(iter(spelled([label])), None) for label in answers.scored]
    spelling_of = {labels: spelled(labels) for labels in dict.fromkeys(answers.labels)}
    if kind == "one":  # a correction may name another label, which says that this one does not fit
        spelling_of = {x: tuple(z for z in y if z in scored) for x, y in spelling_of.items()}
    given = [spelling_of[labels] for labels in answers.labels]
    answered = {label for each in spelling_of.values() for label in each}
    known = {*filter(None, scored), *answered, *spelled(book.labels * (kind != "one"))}

    votes = gather_votes(pile, answers, sheets)
    is_closed = kind != "one" and bool(scored or book.labels)
    votes = spelled_votes(votes, kind, known, is_closed=is_closed)
    found = verdicts(votes, tags=kind == "tags")
    said_none = any(verdict.value == () for verdict in found.values())
    found = {number: x for number, x in found.items() if asked_of(x.row) != set()}
    said = {label for verdict in found.values() for label in verdict.value or ()}
    named = sorted(known | said)
    truths: list[tuple[str | None, ...] | None] = [
        labels if by_person else None
        for labels, by_person in zip(given, answers.by_person, strict=True)
    ]
    for number, verdict in found.items():
        truths[number] = truths[number] if verdict.value is None else verdict.value
    has_null = kind == "one" or (kind == "classes" and (() in given or said_none))
    labels: list[str | None] = [*named, *[None] * has_null]
    if not labels:
        raise Error("No prediction has a tag or a score. Name the output of classify or predict.")

    unasked = _unasked(found, named, len(given))
    unsure = np.zeros(len(given), bool)
    for number in found:
        if truths[number] is None:
            unsure[number], truths[number] = True, tuple(labels)
        elif kind != "tags" and any(unasked[x][number] for x in given[number] if x in unasked):
            # The checker might have chosen the model's answer, had it been on offer.
            unsure[number], truths[number] = True, (*(truths[number] or [None]), *given[number])

    scores = np.full((len(given), len(labels)), np.nan, np.float32)
    for column, label in enumerate(scored):
        if label in labels:
            scores[:, labels.index(label)] = answers.scores[:, column]
    comparison = Comparison(
        kind,
        labels,
        _parents(answers, found, book, names, answered | said),
        _matrix(given, labels),
        _matrix(truths, labels),
        scores,
        _sample(pile, answers, found, unsure, sheets),
        unasked,
        is_audit=all(sheet.is_audit for sheet in sheets),
        overruled=_overruled(answers, votes, given, labels),
    ).stratified_if_uneven()
    checked = comparison.sample.checked
    if checked.sum() >= _TOO_GOOD and not (comparison.answers - comparison.truths)[checked].nnz:
        log.warning(
            f"All {checked.sum():,} checked labels agree with the model's answers. "
            "If they were copied from those answers, they check nothing."
        )
    return comparison, coded(label for own in votes.values() for label in own.values())


def _overruled(
    answers: Answers, votes: Votes, given: Sequence[Value], labels: Sequence[str | None]
) -> Sparse | None:
    """A table that carries its own sample lists a person's label on those rows."""
    if not answers.checked:
        return None
    said = {number: votes[number][""].value for number in answers.checked}
    rows = (said.get(number, own) for number, own in enumerate(given))
    return _matrix([row and [x for x in row if x in labels] for row in rows], labels)


def _kind(answers: Answers) -> Kind:
    if answers.has_tags:
        return "tags"
    by_model = {
        x for x, by_person in zip(answers.labels, answers.by_person, strict=True) if not by_person
    }
    keys = {label_key(label) for labels in (answers.scored, *by_model) for label in labels}
    return "one" if len(answers.scored) == len(keys - {NONE}) == 1 else "classes"


def _unasked(
    found: Mapping[int, Verdict], labels: Sequence[str], size: int
) -> dict[str | None, Array]:
    """A label that a checker wrote was asked about, even if the sheet did not offer it."""
    offers = {number: asked_of(verdict.row) for number, verdict in found.items()}
    if not any(offers.values()):
        return {}
    written: dict[frozenset[str], set[str]] = {}
    for number, offer in offers.items():
        own = written.setdefault(frozenset(offer or ()), set(offer or map(label_key, labels)))
        own.update(map(label_key, found[number].value or ()))
    asked = {number: written[frozenset(offer or ())] for number, offer in offers.items()}
    missed = {x: [n for n, keys in asked.items() if label_key(x) not in keys] for x in labels}
    return {label: np.isin(np.arange(size), rows) for label, rows in missed.items() if rows}


def _sample(
    pile: Pile,
    answers: Answers,
    found: Mapping[int, Verdict],
    unsure: Array,
    sheets: Sequence[Sheet],
) -> Sample:
    size, by_person = len(pile.ids), np.array(answers.by_person)
    drawn, chances = np.isin(np.arange(size), list(found)), np.ones(size)
    strata = np.unique(answers.strata, return_inverse=True)[1]
    stated = {number: chance_of(verdict.row) for number, verdict in found.items()}
    if any(stated.values()) and not any(answers.strata):
        for number, chance in stated.items():
            if not chance:
                raise Error(
                    f"{found[number].row.place} has no `chance`, and other rows do. Add it."
                )
            chances[number] = chance
    if any(label.item.id for sheet in sheets for label in sheet.labels):
        # A document that shares its id could never be drawn.
        strata[~np.isin(np.arange(size), list(unambiguous(pile.ids).values()))] = strata.max() + 1
    return Sample(drawn & ~unsure, unsure & ~by_person, by_person, strata, chances)


def _parents(
    answers: Answers,
    found: Mapping[int, Verdict],
    book: Codebook,
    names: Vocabulary,
    in_use: set[str],
) -> dict[str, str]:
    """From the codebook or the predictions, and from the sheet for labels never answered."""
    pairs = [(label, book.parents.get(label, "")) for label in book.labels]
    if not any(answers.parents.values()) and not book.parents:
        return {}
    stated = (
        (x.row.item.label or "", as_text(x.row.item.fields.get("parent"))) for x in found.values()
    )
    pairs = [*(x for x in stated if x[1]), *answers.parents.items(), *pairs]
    parents = {names.admit(label): parent for label, parent in pairs if label}
    if unmet := in_use - parents.keys():
        log.warning(
            f"No answer shows the parent of {quoted(unmet)}, so there are no totals by parent. "
            "To have them, add --codebook."
        )
        return {}
    return {label: parent for label, parent in parents.items() if parent}


def _matrix(rows: Sequence[Sequence[str | None] | None], labels: Sequence[str | None]) -> Sparse:
    """An empty row has the label None, if that is one. A row that is None has nothing."""
    column = {label: number for number, label in enumerate(labels)}
    empty = [None] if None in column else []
    held = [() if row is None else row or empty for row in rows]
    columns = np.array([column[label] for row in held for label in row], int)
    starts = np.cumsum([0, *map(len, held)])
    return sparse.csr_array((np.ones(len(columns), int), columns, starts), (len(rows), len(labels)))
