"""Saved models on documents that they never saw, and --allow-none.

python -m benchmarks.trust TASK...
"""

import argparse
import logging
import tempfile
from pathlib import Path

import numpy as np

import isthmus
from benchmarks.classify import table_head, table_row
from benchmarks.tasks import Task, classification_tasks


def measure(task: Task, method: str) -> list[float]:
    whole = isthmus.Classifier(method=method).fit(task.train, task.target)
    plain, allowed = (whole.predict(task.target, allow_none=x) for x in (False, True))
    unseen = task.part(range(1, len(task.gold), 2))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        isthmus.Classifier(method=method).fit(task.train, task.target[::2]).save(path)
        saved = isthmus.Classifier.load(path)
    scored = (
        (task, plain),
        (task, allowed),
        (unseen, plain[1::2]),
        (unseen, saved.predict(unseen.target)),
    )
    return [
        *(x.macro_f1([each.label for each in y]) for x, y in scored),
        not saved.summary["needs"],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    table_head("Macro-F1", "All", "With --allow-none", "Half, in the fit", "Half, unseen", "Alone")
    rows = []
    for task in (task for folder in options.tasks for task in classification_tasks(folder)):
        rows.append(measure(task, options.method))
        table_row(task.name, *rows[-1])
    table_row("Mean", *np.mean(rows, axis=0))


if __name__ == "__main__":
    main()
