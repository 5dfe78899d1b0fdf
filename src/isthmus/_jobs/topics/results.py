"""A topic's results: its accuracy, shares and report, as the jobs for files make them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.labels import NONE
from isthmus._core.records import Document, Prediction
from isthmus._formats import Tally, as_text, with_columns
from isthmus._formats.tables.dates import PERIODS, looks_like_dates
from isthmus._jobs.evaluate import measure_accuracy
from isthmus._jobs.shares import measure_shares
from isthmus._jobs.topics.live import Snapshot
from isthmus._jobs.topics.suggest import as_document
from isthmus._metrics.evaluation import Evaluation
from isthmus._reports.shares import ShareTable
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Passage

Row = dict[str, Any]

_ANSWER = ("id", "label", "labels", "parent", "by", "scores", "confidence")
_LOOKED_AT = 200  # passages, to tell dates and text from other columns
_LONGEST_NAME = 80  # characters of a group's name, on average


def accuracy(view: Snapshot) -> Evaluation:
    """Of the model's answers, on the part of the random sample that has been checked."""
    if not view.contents.checked:
        raise Error("No passage of a random sample has been checked yet.")
    return measure_accuracy([_row(answer) for answer in _answers(view)], _sample(view))


def columns_of(workspace: OpenWorkspace, view: Snapshot) -> list[Row]:
    """For each passage, what its shares may be grouped by."""
    passages = view.contents.passages
    return [
        with_columns(fields, {"language": passage.lang, "file": passage.source}, _ANSWER)
        for passage, fields in zip(passages, workspace.columns(passages), strict=True)
    ]


def groupings(view: Snapshot, columns: Sequence[Row]) -> list[str]:
    """Each column but the ids and the text, and each period of those that hold dates."""
    cells: dict[str, list[tuple[Any, str]]] = {}
    for passage, row in zip(view.contents.passages, columns, strict=True):
        for name, cell in row.items():
            if len(seen := cells.setdefault(name, [])) < _LOOKED_AT and as_text(cell).strip():
                seen.append((cell, passage.text))
    found = []
    for name, seen in cells.items():
        typed = [as_text(cell) for cell, _ in seen]
        is_text = sum(map(len, typed)) > _LONGEST_NAME * len(seen) or all(a == b for a, b in seen)
        if name in ("id", "input_id") or is_text:
            continue
        is_date = looks_like_dates([cell for cell, _ in seen])
        found += [f"{name}:{period}" for period in PERIODS] if is_date else [name]
    return found


def shares(
    view: Snapshot, columns: Sequence[Row], by: Sequence[str], day_first: bool | None
) -> ShareTable:
    kept = {*by, *(name.rpartition(":")[0] for name in by)}
    rows = [
        {name: own[name] for name in kept if name in own} | _row(answer)
        for own, answer in zip(columns, _answers(view), strict=True)
    ]
    return measure_shares(rows, sample=_sample(view) or None, by=by, day_first=day_first)


def write_report(path: StrPath, view: Snapshot) -> None:
    from isthmus._reports.classification import Classification, write_classification_report

    contents, model, answers = view.contents, view.fitted(), _answers(view)
    target: list[Document] = list(map(as_document, contents.passages))
    tally = Tally()
    for document, answer in zip(target, answers, strict=True):
        tally.add(document, answer)
    checked = accuracy(view) if contents.checked else None
    sources: Mapping[str, list[str]] = {
        "Labelled set": [name for name, *_ in contents.example_sources],
        "Target": list(dict.fromkeys(each.source for each in contents.passages if each.source)),
    }
    run = Classification(
        model.classifier(),
        [*model.training.labelled, *model.training.corrections],
        [replace(x, id=y.document) for x, y in zip(target, contents.passages, strict=True)],
        tally,
        sources={role: names for role, names in sources.items() if names},
        checked=checked,
        answers=answers,
        are_files=False,
    )
    write_classification_report(path, run)


def _answers(view: Snapshot) -> list[Prediction]:
    """A passage of the random sample keeps the model's answer, which is what the sample tests."""
    view.fitted()
    return [_answer(view, passage) for passage in view.contents.passages]


def _answer(view: Snapshot, passage: Passage) -> Prediction:
    topic, label = view.contents.topic, view.contents.taught.get(passage.id, ())
    if not label and (answer := view.answer(passage.id)):
        return answer
    tags = tuple(name for name in label if name != NONE)
    return Prediction(
        id=passage.id,
        label=next(iter(tags), None),
        confidence=1.0 if tags else None,
        scores={name: float(name in label) for name in view.fitted().training.labels},
        lang=passage.lang,
        labels=tags if topic.multi_label else None,
        parent=topic.parents.get(tags[0]) if tags else None,
        by="person",
    )


def _row(answer: Prediction) -> Row:
    row: Row = {"id": answer.id, "label": None if answer.label == NONE else answer.label}
    row |= {} if answer.labels is None else {"labels": answer.labels}
    return row | {"parent": answer.parent, "by": answer.by or "model", "scores": answer.scores}


def _sample(view: Snapshot) -> list[Row]:
    contents = view.contents
    if not contents.topic.multi_label:
        return [{"id": id, "label": contents.labels[id][0]} for id in contents.checked]
    return [
        {"id": id, "labels": [name for name in contents.labels[id] if name != NONE]}
        for id in contents.checked
    ]
