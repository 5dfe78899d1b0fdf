"""Learning curves: what corrections add on the other documents. python -m benchmarks.learning DATA

The gold labels of the chosen documents are the corrections. A gain is against the answers that
the same other documents had with no corrections.
"""

import argparse
import logging
import warnings
from pathlib import Path

import numpy as np

from benchmarks import suites
from benchmarks.classify import table_head, table_row
from benchmarks.method import training_of
from benchmarks.tasks import Task
from isthmus._classify.default.fitting import learn
from isthmus._classify.default.stages.self_training import Anchors
from isthmus._metrics.doubt import most_useful

SIZES = (10, 30, 100, 300)
WAYS = ("At random", "By doubt", "From errors only")


def gains(task: Task, seeds: int) -> np.ndarray:
    """For each way and size. NaN where under 50 documents, or under 10 errors, would be left."""
    start = learn(training_of(task))
    features, labels = start.features, np.array(start.training.labels)
    gold = {row["text"]: label for row, label in zip(task.target, task.gold, strict=True)}
    task = Task(task.name, [], [{}] * len(features.texts), [gold[x.text] for x in features.texts])
    before = labels[start.adapted.odds.argmax(axis=1)]

    def gain(rows: np.ndarray) -> float:
        fit = start.again(Anchors(rows, 1.0 * (np.array(task.gold)[rows, None] == labels)))
        after, rest = (
            labels[fit.adapted.odds.argmax(axis=1)],
            np.setdiff1d(range(len(before)), rows),
        )
        return task.part(rest).macro_f1(after[rest]) - task.part(rest).macro_f1(before[rest])

    def mean_gain(orders: list[np.ndarray], size: int) -> float:
        enough = size + 50 <= len(before) and size + 10 <= len(orders[0])
        return np.mean([gain(order[:size]) for order in orders]) if enough else np.nan

    shuffled = [np.random.default_rng(seed).permutation(len(before)) for seed in range(seeds)]
    doubtful = np.array(most_useful(start.adapted.probabilities, max(SIZES) + 10))
    wrong = before != np.array(task.gold)
    ways = shuffled, [doubtful], [order[wrong[order]] for order in shuffled]
    return np.array([[mean_gain(orders, size) for size in SIZES] for orders in ways])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=4)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "Mean of empty slice")
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    given = suites.published(options.data)
    table_head("Gain in macro-F1", *(f"{size} labels" for size in SIZES), "Worst task and size")
    for suite in ("Codebooks", "Topics", "Topics, skewed", "Beyond topics"):
        found = np.array([gains(task, options.seeds) for task in given[suite]])
        for way, rows in zip(WAYS, found.swapaxes(0, 1), strict=True):
            table_row(f"{suite}: {way.lower()}", *np.nanmean(rows, axis=0), np.nanmin(rows))


if __name__ == "__main__":
    main()
