"""A sheet of a run's documents for a person to label: a random sample, or the most doubtful."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE
from isthmus._core.records import Document
from isthmus._formats import check_output, read, writing
from isthmus._formats.labels.sheets import (
    BY_DOUBT,
    Answers,
    Table,
    is_path,
    read_answers,
)
from isthmus._formats.labels.tags import joined
from isthmus._jobs.comparing import comparison_of
from isthmus._jobs.matching import check_texts, quoted, unambiguous
from isthmus._metrics.comparison import Comparison
from isthmus._metrics.doubt import most_useful
from isthmus._text.likeness import COMPARED

T = TypeVar("T")

SAMPLE_SIZE = 100

_COLUMNS = ("id", "text", "label", "choices")
_DOUBTFUL_COLUMNS = (
    "id",
    "text",
    "label",
    "suggestion",
    "runner_up",
    "glosses",
    "choices",
    "drawn",
)
_SHOWN = COMPARED  # characters of a text: enough to judge it by, and within what a cell can hold


def audit(
    predictions: Table,
    inputs: Sequence[StrPath],
    output: StrPath,
    *,
    size: int = SAMPLE_SIZE,
    seed: int = 0,
    doubtful: int | None = None,
    reading: Mapping[str, Any] | None = None,
) -> int:
    """Write the sheet, and return its length. `reading` has keywords of `read`, for `inputs`."""
    check_output(output, [*[predictions] * is_path(predictions), *inputs])
    documents = read(*inputs, **(reading or {}))
    rows = draw_sheet(predictions, documents, size=size, seed=seed, doubtful=doubtful)
    with writing(output, _DOUBTFUL_COLUMNS if doubtful else _COLUMNS) as write:
        for row in rows:
            write(row)
    return len(rows)


def draw_sheet(
    predictions: Table,
    documents: Iterable[Document],
    *,
    size: int = SAMPLE_SIZE,
    seed: int = 0,
    doubtful: int | None = None,
) -> list[dict[str, str]]:
    """Rows with an empty `label`, for documents that no person has labelled.

    A random sheet does not show the model's answers, since people tend to agree with what they
    are told. Either sheet is in such an order that its first half is a good sheet too.
    """
    answers = read_answers(predictions)
    comparison = comparison_of(answers, {})
    numbers = list(unambiguous(answers.ids, "predictions").values())
    if not numbers:
        raise Error("No prediction has an id of its own. Give each row one, and classify again.")
    numbers = [number for number in numbers if not answers.by_person[number]]
    if not numbers:
        raise Error("A person has labelled every document, so none is left to check.")
    if doubtful:
        drawn = _most_doubtful(comparison, numbers, doubtful)
    else:
        drawn = random_ids(numbers, size, seed)
    found = _documents(answers, drawn, documents)
    if _can_be_read_again(predictions):
        texts = {number: each.text for number, each in zip(drawn, found, strict=True)}
        ids = {answers.ids[number] for number in drawn}
        check_texts(read_answers(predictions, with_text=ids), texts, "INPUT")

    choices = " | ".join([*filter(None, comparison.labels), NONE])
    hints = _hints(comparison, drawn, found) if doubtful else [{}] * len(drawn)
    mark = {"drawn": BY_DOUBT} if doubtful else {}
    return [
        {"id": str(each.id), "text": _start(each.text), "label": "", **hint, "choices": choices}
        | mark
        for each, hint in zip(found, hints, strict=True)
    ]


def random_ids(ids: Sequence[T], size: int, seed: int = 0) -> list[T]:
    """In random order, so that any first part is a random sample too."""
    return random.Random(seed).sample(ids, min(size, len(ids)))


def _can_be_read_again(table: Table) -> bool:
    if is_path(table):
        return Path(table).is_file() or Path(table).is_dir()
    return not isinstance(table, Iterator)


def _most_doubtful(comparison: Comparison, numbers: Sequence[int], count: int) -> list[int]:
    """A document with no scores, such as an empty one, has nothing to teach."""
    is_scored = ~np.isnan(comparison.scores)
    rows = np.array(numbers)[is_scored[numbers].any(axis=1)]
    if not len(rows):
        raise Error(
            "The predictions have no scores, so the doubtful ones cannot be found. "
            "Name the output of classify or predict, with all its columns."
        )
    scores = np.nan_to_num(comparison.scores[rows][:, is_scored.any(axis=0)])
    return rows[most_useful(scores, count, tags=comparison.kind != "classes")].tolist()


def _documents(
    answers: Answers, drawn: Sequence[int], documents: Iterable[Document]
) -> list[Document]:
    wanted = {answers.ids[number] for number in drawn}
    found = [each for each in documents if each.id in wanted]
    place = unambiguous([str(each.id) for each in found], "input")
    if missing := wanted - place.keys():
        raise Error(
            f"The input has no single document for the ids {quoted(missing)}. "
            "Give the inputs that were classified, under the same names and options."
        )
    return [found[place[answers.ids[number]]] for number in drawn]


def _hints(
    comparison: Comparison, drawn: Sequence[int], documents: Sequence[Document]
) -> list[dict[str, str]]:
    from isthmus._classify.main_words import main_words
    from isthmus._text.language import languages_of

    glossed = main_words([each.text for each in documents], languages_of(documents))
    if not any(glossed):
        log.info("The sheet has no glosses: the bundled dictionary is from Chinese to English.")
    names = [label or NONE for label in comparison.labels]
    hints = []
    for number, words in zip(drawn, glossed, strict=True):
        given = comparison.answers[[number]].indices.tolist()
        ranked = np.argsort(-np.nan_to_num(comparison.scores[number], nan=-1), kind="stable")
        hints.append(
            {
                "suggestion": joined(names[k] for k in given) or NONE,
                "runner_up": next((names[k] for k in ranked if k not in given), NONE),
                "glosses": ", ".join(f"{word} ({gloss})" for word, gloss in words),
            }
        )
    return hints


def _start(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"
