"""From a table of predictions and one of gold labels to the arrays that are scored and counted."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Sparse
from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, Spellings, label_key, split_tags
from isthmus._core.limits import LABELS
from isthmus._formats.labels.sheets import (
    Answers,
    Gold,
    Table,
    holds_answers,
    name_of,
    read_answers,
    read_checked,
)
from isthmus._jobs.matching import match, quoted
from isthmus._metrics.comparison import Comparison, Kind

_OTHER_SEPARATORS = re.compile("[,，、|]")
_TOO_GOOD = 100  # checked rows, of which people themselves would disagree on some


@dataclass(frozen=True)
class GoldOptions:
    """How a table of gold labels is read. Several `label` columns are tags, a 0/1 column each."""

    id: str | None = None
    label: str | Sequence[str] | None = None
    encoding: str | None = None


def compare(
    predictions: Table, gold: Table | None, options: GoldOptions, *, keep: Sequence[str] = ()
) -> tuple[Comparison, Answers]:
    """With no `gold`, nothing is sampled. `keep` names columns of the predictions to keep."""
    if gold is None:
        answers = read_answers(predictions, keep=keep)
        return comparison_of(answers, {}), answers
    name = name_of(gold, "the table of checked labels")
    columns = [options.label] if isinstance(options.label, str) else options.label or ()
    rows = read_checked(gold, name, id=options.id, label=columns, encoding=options.encoding)
    wanted = {row.id for row in rows if row.text}
    answers = read_answers(predictions, keep=keep, with_text=None if "" in wanted else wanted)
    pairs = match(answers, rows, name)
    _refuse_copies(pairs, answers, name)
    comparison = comparison_of(answers, _without_doubtful(pairs, answers, name))
    checked = comparison.checked
    if checked.sum() >= _TOO_GOOD and not (comparison.answers - comparison.truths)[checked].nnz:
        log.warning(
            f"All {checked.sum():,} labels of {name} agree with the model's answers. "
            "If they were copied from those answers, they check nothing."
        )
    return comparison, answers


def comparison_of(answers: Answers, gold: Mapping[int, Gold]) -> Comparison:
    """`gold` is by the number of its prediction. Labels are spelled as in the predictions."""
    kind, spellings = _kind(answers), Spellings()

    def spelled(labels: Sequence[str]) -> tuple[str, ...]:
        named = (spellings(label) for label in labels if label_key(label) != NONE)
        return tuple(dict.fromkeys(filter(None, named)))

    scored = [next(iter(spelled([label])), None) for label in answers.scored]
    spelling_of = {labels: spelled(labels) for labels in dict.fromkeys(answers.labels)}
    if kind == "one":  # a correction may name another label, which says that this one does not fit
        spelling_of = {x: tuple(z for z in y if z in scored) for x, y in spelling_of.items()}
    given = [spelling_of[labels] for labels in answers.labels]
    known = {*filter(None, scored), *(label for each in spelling_of.values() for label in each)}
    keys = set(map(label_key, known))
    said = {number: spelled(_labels_in(row, kind, keys)) for number, row in gold.items()}
    parents = _parents(answers, gold, spellings)
    spellings.warn()

    strangers = {label for labels in said.values() for label in labels} - known
    if kind == "one":
        said = {number: tuple(known.intersection(labels)) for number, labels in said.items()}
    if strangers and (kind != "one" or not any(said.values())):
        log.warning(f"No answer has the gold labels {quoted(strangers)}. Check their spelling.")
    truths = [
        said.get(number, labels if answers.by_person[number] else None)
        for number, labels in enumerate(given)
    ]
    named = sorted(known if kind == "one" else known | strangers)
    if len(named) > LABELS:
        raise Error(
            f"The files hold {len(named):,} different labels, over the limit of {LABELS:,}. "
            "Check that the right column is read as the label."
        )
    has_null = kind == "one" or (kind == "classes" and (() in given or () in truths))
    labels: list[str | None] = [*named, *[None] * has_null]
    if not labels:
        raise Error("No prediction has a tag or a score. Name the output of classify or predict.")
    in_use = {x for each in (*said.values(), *spelling_of.values()) for x in each} & {*named}
    if parents and (unmet := in_use - parents.keys()):
        log.warning(
            f"No answer shows the parent of {quoted(unmet)}, so they count under none. "
            "If they have one, give it in a column `parent` beside the gold label."
        )

    scores = np.full((len(given), len(labels)), np.nan, np.float32)
    for column, label in enumerate(scored):
        if label in labels:
            scores[:, labels.index(label)] = answers.scores[:, column]
    sampled = np.zeros(len(given), bool)
    sampled[list(gold)] = True
    return Comparison(
        kind,
        labels,
        {label: parent for label, parent in parents.items() if parent},
        _matrix(given, labels),
        _matrix(truths, labels),
        scores,
        sampled,
        np.array(answers.by_person),
        is_audit=all(row.by_audit for row in gold.values()),
    )


def _kind(answers: Answers) -> Kind:
    if answers.has_tags:
        return "tags"
    by_model = {
        x for x, by_person in zip(answers.labels, answers.by_person, strict=True) if not by_person
    }
    keys = {label_key(label) for labels in (answers.scored, *by_model) for label in labels}
    return "one" if len(answers.scored) == len(keys - {NONE}) == 1 else "classes"


def _refuse_copies(pairs: Mapping[int, Gold], answers: Answers, name: str) -> None:
    """An answer sheet whose scores were deleted still has the model's confidences."""
    copies = sum(
        row.confidence.replace(",", ".")
        in {f"{x:.4g}" for x in answers.scores[number] if 0 < x < 1}
        for number, row in pairs.items()
        if row.confidence
    )
    if 2 * copies > len(pairs):
        raise holds_answers(name, copies)


def _without_doubtful(pairs: dict[int, Gold], answers: Answers, name: str) -> dict[int, Gold]:
    """Rows chosen by doubt are no sample, unless they leave no answer of the model unchecked."""
    if not any(row.by_doubt for row in pairs.values()):
        return pairs
    if not all(answers.by_person[number] for number in pairs) and all(
        by_person or number in pairs for number, by_person in enumerate(answers.by_person)
    ):
        return pairs
    rest = {number: row for number, row in pairs.items() if not row.by_doubt}
    if not rest:
        raise Error(
            f"The rows of {name} were chosen by doubt, so they are no random sample, and say "
            "nothing of the other documents. Give the sheet to classify as --corrections. "
            "For a random sample, run audit without --doubtful."
        )
    log.warning(
        f"Rows of {name} that were chosen by doubt are no random sample, and are left out: "
        f"{len(pairs) - len(rest):,}."
    )
    return rest


def _labels_in(row: Gold, kind: Kind, known: set[str]) -> Sequence[str]:
    """`known` has the keys of the predictions' labels."""
    if row.tags is not None:
        if kind == "classes" and len(row.tags) > 1:
            raise Error(
                f"The gold row {row.id!r} has several labels, and the predictions have one each. "
                "Keep one, or classify with --multi-label."
            )
        return row.tags
    cell = row.label or ""
    if label_key(cell) not in known and label_key(cell.rstrip(".。")) in {*known, NONE}:
        cell = cell.rstrip(".。")
    if kind == "classes" or label_key(cell) in known:
        return [cell]
    loosely = split_tags(_OTHER_SEPARATORS.sub(";", cell))
    return loosely if known.issuperset(map(label_key, loosely)) else split_tags(cell)


def _parents(answers: Answers, gold: Mapping[int, Gold], spellings: Spellings) -> dict[str, str]:
    """As the predictions give them, and as the gold rows do for labels that were never answered."""
    from_gold = {row.label: row.parent for row in gold.values() if row.label and row.parent}
    pairs = [*from_gold.items(), *answers.parents.items()] if any(answers.parents.values()) else []
    return {name: parent for label, parent in pairs if (name := spellings(label))}


def _matrix(rows: Sequence[tuple[str, ...] | None], labels: Sequence[str | None]) -> Sparse:
    """An empty row has the label None, if that is one. A row that is None has nothing."""
    column = {label: number for number, label in enumerate(labels)}
    empty = [None] if None in column else []
    held = [() if row is None else row or empty for row in rows]
    columns = np.array([column[label] for row in held for label in row], int)
    starts = np.cumsum([0, *map(len, held)])
    return sparse.csr_array((np.ones(len(columns), int), columns, starts), (len(rows), len(labels)))
