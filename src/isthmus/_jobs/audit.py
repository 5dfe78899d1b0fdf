"""A sheet of a run's documents for a person to label: a random sample, or the most doubtful."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from isthmus._classify.documents import as_documents
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE
from isthmus._core.records import Document
from isthmus._formats import Reader, check_output
from isthmus._formats.labels.samples import BY_DOUBT, choices
from isthmus._formats.labels.sheets import AnswerTable, Pile, Table, is_path, rereadable
from isthmus._formats.tables.tags import joined
from isthmus._jobs.comparing import compare
from isthmus._jobs.fitting import Source
from isthmus._jobs.matching import check_texts, quoted, unambiguous
from isthmus._jobs.outputs import write_rows
from isthmus._metrics.comparison import Comparison
from isthmus._metrics.doubt import CANDIDATES, most_useful
from isthmus._text.likeness import COMPARED

T = TypeVar("T")

SAMPLE_SIZE = 100

_SHOWN = COMPARED  # characters of a text: enough to judge it by, and within what a cell can hold


def audit(
    predictions: Table,
    documents: Any,
    *more_documents: StrPath,
    output: StrPath | None = None,
    size: int = SAMPLE_SIZE,
    seed: int = 0,
    doubtful: int | None = None,
    variable: str | None = None,
    translator: str | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
    **reading: Any,
) -> list[dict[str, str]]:
    """The rows of a sheet with empty labels, which is also written to `output` if that is given.

    `documents` are those that were classified, and `reading` has keywords of `read` for them.
    A random sheet does not show the model's answers, since people tend to agree with what they
    are told. Either sheet is in such an order that its first half is a good sheet too.
    """
    from isthmus._models.chat import language_model
    from isthmus._models.translators import open_translator

    inputs, predictions = [documents, *more_documents], rereadable(predictions)
    check_output(output, [x for x in (predictions, *inputs) if is_path(x)])
    translating = open_translator(translator, language_model(llm, llm_url))
    table = AnswerTable(predictions)
    variables = [table.variable(variable)] if variable or doubtful else table.variables
    study = compare(table, variables)
    pile, comparisons = study.pile, study.comparisons
    numbers = _open_rows(pile, comparisons.values())
    if doubtful:
        drawn = _most_doubtful(comparisons[variables[0]], numbers, max(doubtful, CANDIDATES))
    else:
        drawn = random_ids(numbers, size, seed)
    found = _documents(pile, drawn, _read(inputs, Reader.of(**reading)))
    if doubtful:
        order = _most_useful(comparisons[variables[0]], drawn, found, doubtful)
        drawn, found = [drawn[x] for x in order], [found[x] for x in order]
    if not is_path(predictions) or Path(predictions).is_file() or Path(predictions).is_dir():
        again = AnswerTable(predictions).read((), with_text={pile.ids[x] for x in drawn})
        check_texts(again, {x: y.text for x, y in zip(drawn, found, strict=True)}, "INPUT")

    rows = [{"id": str(each.id), "text": _start(each.text)} for each in found]
    if translating:
        shown = [Document(x["text"], lang=y.lang) for x, y in zip(rows, found, strict=True)]
        for row, translation in zip(rows, translating.translate(shown), strict=True):
            row["translation"] = translation or ""
    hints = _hints(comparisons[variables[0]], drawn, found) if doubtful else [{}] * len(rows)
    offers = {f"{x}.choices" if x else "choices": choices(y.labels) for x, y in comparisons.items()}
    for row, hint in zip(rows, hints, strict=True):
        row |= {name or "label": "" for name in variables} | hint | offers
        row |= {"drawn": BY_DOUBT} if doubtful else {}
    if output:
        write_rows(output, rows)
    return rows


def random_ids(ids: Sequence[T], size: int, seed: int = 0) -> list[T]:
    """In random order, so that any first part is a random sample too."""
    if size < 1:
        raise Error(f"A sample cannot have {size} documents. Ask for 1 or more.")
    return random.Random(seed).sample(ids, min(size, len(ids)))


def _read(inputs: Sequence[Any], reader: Reader) -> Iterable[Document]:
    source, reader = Source.of(*inputs), reader.unlabelled()
    if source.held is None:
        return reader.documents(source.files)
    return as_documents(source.held, reader.columns)


def _open_rows(pile: Pile, comparisons: Iterable[Comparison]) -> list[int]:
    """Those that can be named on a sheet, and that still have an answer of the model."""
    numbers = unambiguous(pile.ids)
    if not numbers:
        raise Error("No prediction has an id of its own. Give each row one, and classify again.")
    if shared := set(pile.ids) - numbers.keys():
        log.warning(
            f"Rows that share an id cannot be drawn, so intervals will allow for any label on "
            f"them: {quoted(shared)}. Give each row its own id."
        )
    by_person = np.all([each.sample.by_person for each in comparisons], axis=0)
    if not (rows := [number for number in numbers.values() if not by_person[number]]):
        raise Error("A person has labelled every document, so none is left to check.")
    return rows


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


def _most_useful(
    comparison: Comparison, drawn: Sequence[int], documents: Sequence[Document], count: int
) -> list[int]:
    from isthmus._classify.default.reading.features import topic_rows

    scores, tags = np.nan_to_num(comparison.scores[drawn]), comparison.kind != "classes"
    scores = scores[:, ~np.isnan(comparison.scores).all(axis=0)]
    return most_useful(scores, count, tags=tags, rows=topic_rows(documents))


def _documents(pile: Pile, drawn: Sequence[int], documents: Iterable[Document]) -> list[Document]:
    wanted = {pile.ids[number] for number in drawn}
    found = [each for each in documents if each.id in wanted]
    place = unambiguous([str(each.id) for each in found])
    if missing := wanted - place.keys():
        raise Error(
            f"The input has no single document for the ids {quoted(missing)}. "
            "Give the inputs that were classified, under the same names and options."
        )
    return [found[place[pile.ids[number]]] for number in drawn]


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
