"""Every suite of tasks, beside the best peer: python -m benchmarks.accuracy DATA"""

import argparse
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.metrics import average_precision_score, f1_score

from benchmarks import suites
from benchmarks.classify import predictions, table_head, table_row
from benchmarks.peers import encoder as peer
from benchmarks.tasks import Task
from isthmus import Prediction

# LaBSE takes four times as long as the other peers, and leads only where they lack the language.
WITH_LABSE = ("Field", "Little training text", "Beyond topics")


def calibration_error(task: Task, answers: Sequence[Prediction]) -> float:
    """Expected calibration error over ten bins of equal width. Each tag's chance counts."""
    pairs = [(x, gold) for x, gold in zip(answers, task.gold, strict=True) if gold is not None]
    if task.has_tags:
        cells = [(p, tag in gold) for x, gold in pairs for tag, p in x.scores.items()]
    else:
        cells = [(x.confidence or 0, x.label == gold) for x, gold in pairs]
    confidence, right = np.array(cells).T
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def measure(task: Task, settings: dict) -> tuple[float, float, float]:
    """The macro-F1 of `auto`, its calibration error, and the macro-F1 of `fast`."""
    auto, fast = (predictions(task, method=method, **settings) for method in ("auto", "fast"))
    scores = [
        task.macro_f1([x.labels if task.has_tags else x.label for x in y]) for y in (auto, fast)
    ]
    return scores[0], calibration_error(task, auto), scores[1]


def labelled_suites(data: Path, chosen: Sequence[str], settings: dict) -> None:
    published, derived = suites.published(data), suites.derived(data)
    table_head("Task", "`auto`", "Calibration error", "`fast`", "Best peer")
    for suite, tasks in (published | derived).items():
        if chosen and suite not in chosen:
            continue
        found = defaultdict(list)
        for task in tasks:
            best = peer.best_answers(task, labse=suite in WITH_LABSE)
            found[task.name].append((*measure(task, settings), task.macro_f1(best)))
        means = {name: np.mean(rounds, axis=0) for name, rounds in found.items()}
        for name, row in means.items() if suite in published else ():
            table_row(name, *row)
        table_row(f"**{suite}** ({len(tasks)})", *np.mean(list(means.values()), axis=0))


def one_label(data: Path, settings: dict) -> None:
    table_head("One label", "Average precision", "The peer's", "F1", "Share kept")
    for name, share in (("A quarter fits", None), ("A tenth fits", 0.1), ("Nothing fits", 0)):
        found = []
        for task in suites.one_label(data, share):
            label, answers = task.train[0]["label"], predictions(task, **settings)
            fits, kept = np.array(task.gold) == label, [x.label == label for x in answers]
            rankings = [x.scores.get(label, 0) for x in answers], peer.likeness(task)
            ranked = [average_precision_score(fits, x) if fits.any() else 0 for x in rankings]
            found.append((*ranked, f1_score(fits, kept, zero_division=0), mean(kept)))
        table_row(name, *np.mean(found, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--suites", nargs="+", default=[], help='such as Topics, or "One label"')
    parser.add_argument("--encoder", action="append")
    options = parser.parse_args()
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    labelled_suites(options.data, options.suites, {"encoder": options.encoder})
    if not options.suites or "One label" in options.suites:
        one_label(options.data, {"encoder": options.encoder})


if __name__ == "__main__":
    main()
