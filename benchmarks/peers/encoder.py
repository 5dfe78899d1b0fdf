"""The usual recipe: an encoder's first 128 tokens, and logistic regression or the nearest label.

The best peer is picked on each task with its gold labels, which no user could do: from two
or three encoders, each plain or with each side's mean subtracted, and from three values of C.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.tasks import Task
from isthmus._core.arrays import unit_rows
from isthmus._models.encoders import lookup
from isthmus._models.encoders.spec import DEFAULT, KNOWN, Spec


def encoded(texts: Sequence[str], name: str = DEFAULT[0].name) -> np.ndarray:
    """The vectors of sentence-transformers (see benchmarks.peers.encoders), with no torch."""
    return unit_rows(lookup.locate(name).encode(texts, 128))


def best_answers(task: Task, *, labse: bool = False) -> list[Any]:
    return max(_all_answers(task, DEFAULT + KNOWN[-1:] * labse), key=task.macro_f1)


def _all_answers(task: Task, specs: Sequence[Spec]) -> Iterator[list[Any]]:
    """A label with no example has its name and description for one."""
    given = {row.get("label") for row in task.train}
    train = task.train + [
        {"text": ": ".join(filter(None, (x["label"], x.get("description")))), "label": x["label"]}
        for x in task.codebook or ()
        if x["label"] not in given
    ]
    for spec in specs:
        plain = [encoded([row["text"] for row in x], spec.name) for x in (train, task.target)]
        for known, new in (plain, [unit_rows(x - x.mean(axis=0)) for x in plain]):
            if not task.train:
                yield [train[row]["label"] for row in (new @ known.T).argmax(axis=1)]
                continue
            for strength in (1, 10, 100):
                model = LogisticRegression(C=strength, max_iter=300, class_weight="balanced")
                yield _answers(model, known, train, new)


def _answers(model: Any, known: np.ndarray, train: list[dict], new: np.ndarray) -> list[Any]:
    if "labels" not in train[0]:
        return list(model.fit(known, [row["label"] for row in train]).predict(new))
    tags = sorted({tag for row in train for tag in row["labels"]})
    found = [model.fit(known, [tag in x["labels"] for x in train]).predict(new) for tag in tags]
    return [[tag for tag, has in zip(tags, row, strict=True) if has] for row in np.array(found).T]


def likeness(task: Task) -> np.ndarray:
    """For one label: granite-107m's mean example less the target's mean."""
    known, new = (
        encoded([x["text"] for x in y], DEFAULT[1].name) for y in (task.train, task.target)
    )
    return new @ (known.mean(axis=0) - new.mean(axis=0))
