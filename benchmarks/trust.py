"""Calibration, saved models on unseen documents, and --allow-none, for `auto` and `fast`."""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import numpy as np

import isthmus
from benchmarks.tasks import NONE, Task, classification_tasks


def calibration_error(task: Task, predictions: list[isthmus.Prediction]) -> float:
    """Expected calibration error over ten bins of equal width."""
    confidence = np.array([each.confidence or 0 for each in predictions])
    right = np.array([each.label for each in predictions]) == task.gold
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def measure(task: Task, method: str) -> tuple[dict[str, float], list[str]]:
    whole = isthmus.Classifier(method=method).fit(task.train, task.target)
    predictions = whole.predict(task.target)
    unseen = Task(task.name, task.train, task.target[1::2], task.gold[1::2])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        isthmus.Classifier(method=method).fit(task.train, task.target[::2]).save(path)
        later = isthmus.Classifier.load(path).predict(unseen.target)
    allowed = whole.predict(task.target, allow_none=True)
    figures = {
        "F1": task.macro_f1([each.label for each in predictions]),
        "Calibration error": calibration_error(task, predictions),
        "F1 with --allow-none": task.macro_f1([each.label for each in allowed]),
        "Second half, in the fit": unseen.macro_f1([each.label for each in predictions[1::2]]),
        "Second half, unseen": unseen.macro_f1([each.label for each in later]),
    }
    return figures, whole.summary["needs"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, nargs="+")
    tasks = [task for folder in parser.parse_args().tasks for task in classification_tasks(folder)]
    for method in ("auto", "fast"):
        rows = []
        for task in tasks:
            figures, needs = measure(task, method)
            print(method, task.name, *(f"{x:.3f}" for x in figures.values()), needs, flush=True)
            rows += [figures] * (NONE not in task.gold)
        for name in rows[0] if rows else ():
            print(f"{method}, mean where every document has a label: {name}", end=" ")
            print(f"{mean(row[name] for row in rows):.3f}")


if __name__ == "__main__":
    main()
