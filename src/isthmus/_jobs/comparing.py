"""From a table of predictions and one of gold labels to the arrays that are scored and counted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Sparse
from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, Label, Vocabulary, label_key, nearest
from isthmus._core.limits import LABELS
from isthmus._formats import Reader, as_text
from isthmus._formats.labels.sheets import (
    Answers,
    Table,
    holds_answers,
    is_by_doubt,
    name_of,
    read_answers,
    read_checked,
)
from isthmus._jobs.matching import match, quoted
from isthmus._metrics.comparison import Comparison, Kind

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
    rows = read_checked(gold, name, Reader.of(**vars(options)))
    wanted = {row.item.id or "" for row in rows if row.item.text}
    answers = read_answers(predictions, keep=keep, with_text=None if "" in wanted else wanted)
    pairs = match(answers, rows, name)
    if not options.label:
        _refuse_copies(pairs, answers, name)
    comparison = comparison_of(answers, _without_doubtful(pairs, answers, name))
    checked = comparison.checked
    if checked.sum() >= _TOO_GOOD and not (comparison.answers - comparison.truths)[checked].nnz:
        log.warning(
            f"All {checked.sum():,} labels of {name} agree with the model's answers. "
            "If they were copied from those answers, they check nothing."
        )
    return comparison, answers


def comparison_of(answers: Answers, gold: Mapping[int, Label]) -> Comparison:
    """`gold` is by the number of its prediction. Labels are spelled as in the predictions."""
    kind, spellings = _kind(answers), Vocabulary(closed=False)

    def spelled(labels: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(spellings.admit(x) for x in labels if label_key(x) != NONE))

    scored = [next(iter(spelled([label])), None) for label in answers.scored]
    spelling_of = {labels: spelled(labels) for labels in dict.fromkeys(answers.labels)}
    if kind == "one":  # a correction may name another label, which says that this one does not fit
        spelling_of = {x: tuple(z for z in y if z in scored) for x, y in spelling_of.items()}
    given = [spelling_of[labels] for labels in answers.labels]
    known = {*filter(None, scored), *(label for each in spelling_of.values() for label in each)}
    said = _said(gold, kind, known, is_closed=kind != "one" and bool(scored))
    parents = _parents(answers, gold, spellings)
    strangers = {label for labels in said.values() for label in labels} - known
    if kind == "one":
        said = {number: tuple(known.intersection(labels)) for number, labels in said.items()}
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
    sampled[list(said)] = True
    return Comparison(
        kind,
        labels,
        {label: parent for label, parent in parents.items() if parent},
        _matrix(given, labels),
        _matrix(truths, labels),
        scores,
        sampled,
        np.array(answers.by_person),
        is_audit=all("choices" in row.item.fields for row in gold.values()),
    )


def _kind(answers: Answers) -> Kind:
    if answers.has_tags:
        return "tags"
    by_model = {
        x for x, by_person in zip(answers.labels, answers.by_person, strict=True) if not by_person
    }
    keys = {label_key(label) for labels in (answers.scored, *by_model) for label in labels}
    return "one" if len(answers.scored) == len(keys - {NONE}) == 1 else "classes"


def _refuse_copies(pairs: Mapping[int, Label], answers: Answers, name: str) -> None:
    """An answer sheet whose scores were deleted still has the model's confidences."""
    copies = sum(
        as_text(row.item.fields.get("confidence")).replace(",", ".")
        in {f"{x:.4g}" for x in answers.scores[number] if 0 < x < 1}
        for number, row in pairs.items()
        if not row.item.by
    )
    if 2 * copies > len(pairs):
        raise holds_answers(name, copies)


def _without_doubtful(pairs: dict[int, Label], answers: Answers, name: str) -> dict[int, Label]:
    """Rows chosen by doubt are no sample, unless they leave no answer of the model unchecked."""
    if not any(is_by_doubt(row) for row in pairs.values()):
        return pairs
    if not all(answers.by_person[number] for number in pairs) and all(
        by_person or number in pairs for number, by_person in enumerate(answers.by_person)
    ):
        return pairs
    rest = {number: row for number, row in pairs.items() if not is_by_doubt(row)}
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


def _said(
    gold: Mapping[int, Label], kind: Kind, known: set[str], *, is_closed: bool
) -> dict[int, tuple[str, ...]]:
    """Where the answers do not list the labels, one that is like none of theirs is a new one."""
    typed = {x for label in gold.values() for x in label.value or ()}
    new = (
        [] if is_closed or kind == "tags" else [x for x in typed if not nearest(x, [*known, NONE])]
    )
    vocabulary, said = Vocabulary([*new, *known], tags=kind == "tags"), {}
    for number, label in gold.items():
        if (value := vocabulary.spell(label)) is not None:
            said[number] = value
        if value and value[1:] and kind == "classes":
            raise Error(
                f"{label.place} has several labels. Keep one, or classify with --multi-label."
            )
    vocabulary.warn()
    return said


def _parents(answers: Answers, gold: Mapping[int, Label], spellings: Vocabulary) -> dict[str, str]:
    """As the predictions give them, and as the gold rows do for labels that were never answered."""
    given = ((x.item.label, as_text(x.item.fields.get("parent"))) for x in gold.values())
    pairs = [*(x for x in given if x[1]), *answers.parents.items()] * any(answers.parents.values())
    return {spellings.admit(label): parent for label, parent in pairs if label}


def _matrix(rows: Sequence[tuple[str, ...] | None], labels: Sequence[str | None]) -> Sparse:
    """An empty row has the label None, if that is one. A row that is None has nothing."""
    column = {label: number for number, label in enumerate(labels)}
    empty = [None] if None in column else []
    held = [() if row is None else row or empty for row in rows]
    columns = np.array([column[label] for row in held for label in row], int)
    starts = np.cumsum([0, *map(len, held)])
    return sparse.csr_array((np.ones(len(columns), int), columns, starts), (len(rows), len(labels)))
