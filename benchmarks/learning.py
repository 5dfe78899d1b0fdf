"""What true labels add on the other documents: python -m benchmarks.learning DATA

The gold labels of the chosen documents are the corrections. A gain is against the answers that
the same other documents had with no corrections.
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import suites
from benchmarks.classify import table_head, table_row
from benchmarks.method import training_of
from benchmarks.tasks import Task
from isthmus._classify.cache import Cache
from isthmus._classify.default.fitting import learn
from isthmus._classify.default.reading.features import topic_rows
from isthmus._classify.default.reading.words import Text
from isthmus._metrics.doubt import most_useful

SUITES = ("Field", "Topics", "Topics, skewed", "Beyond topics", "Codebooks")
SIZES = (30, 100)
WAYS = ("at random", "by `audit`", "by the app")
DRAWS = 3


def gains(task: Task) -> list[float]:
    """For each size and way. Each draw offers four fifths of the documents."""
    training, cache = training_of(task), Cache()
    start, labels = learn(training, cache), np.array(training.labels)
    pile = [x for x in training.unlabelled if Text(x.lang, x.text) in start.features.rows]
    truth = {row["text"]: label for row, label in zip(task.target, task.gold, strict=True)}
    task = Task(task.name, [], [{}] * len(pile), [truth[x.text] for x in pile])
    before = start.scores(pile).probabilities

    def gain(rows: np.ndarray) -> float:
        rest = np.setdiff1d(range(len(pile)), rows)
        corrections = [replace(pile[row], labels=(task.gold[row],)) for row in rows]
        after = learn(replace(training, corrections=corrections), cache).scores(pile).probabilities
        old, new = (task.part(rest).macro_f1(labels[x[rest].argmax(1)]) for x in (before, after))
        return new - old

    places = start.features.places([Text(x.lang, x.text) for x in pile])
    likenesses = topic_rows(pile), start.features.neighbourhood.coordinates[places]
    found = []
    for seed in range(DRAWS):
        offered = np.random.default_rng(seed).permutation(len(pile))[: len(pile) * 4 // 5]
        chosen = [most_useful(before[offered], max(SIZES), rows=x[offered]) for x in likenesses]
        orders = offered, *(offered[each] for each in chosen)
        found.append([gain(order[:size]) for size in SIZES for order in orders])
    return np.mean(found, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    given = suites.published(parser.parse_args().data)
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    table_head("Gain in macro-F1", *(f"{size} {way}" for size in SIZES for way in WAYS))
    for suite in SUITES:
        tasks = [x for x in given[suite] if not x.has_tags and len(x.gold) >= 2 * max(SIZES)]
        table_row(suite, *np.mean([*map(gains, tasks)], axis=0))


if __name__ == "__main__":
    main()
