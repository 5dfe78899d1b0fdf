"""What true labels add on the other documents: python -m benchmarks.learning DATA

The gold labels of the chosen documents are the corrections. A gain is against the answers that
the same other documents had with no corrections. The last column also counts the corrected ones.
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

SUITES = ("Field", "Little training text", "Topics", "Topics, skewed", "Beyond topics", "Codebooks")
SIZE = 30
WAYS = ("At random", "By `audit --doubtful`", "By the app")
DRAWS = 6


def gains(task: Task) -> list[float]:
    """For each way. Each draw offers four fifths of the documents."""
    training, cache = training_of(task), Cache()
    start, labels = learn(training, cache), np.array(training.labels)
    pile = [x for x in training.unlabelled if Text(x.lang, x.text) in start.features.rows]
    truth = {row["text"]: label for row, label in zip(task.target, task.gold, strict=True)}
    task = Task(task.name, [], [{}] * len(pile), [truth[x.text] for x in pile])
    before = start.scores(pile).probabilities

    def gain(rows: np.ndarray) -> tuple[float, float]:
        rest = np.setdiff1d(range(len(pile)), rows)
        corrections = [replace(pile[row], labels=(task.gold[row],)) for row in rows]
        after = learn(replace(training, corrections=corrections), cache).scores(pile).probabilities
        old, new = (task.part(rest).macro_f1(labels[x[rest].argmax(1)]) for x in (before, after))
        final = labels[after.argmax(1)].tolist()
        for row in rows:
            final[row] = task.gold[row]
        return new - old, task.macro_f1(final) - task.macro_f1(labels[before.argmax(1)])

    places = start.features.places([Text(x.lang, x.text) for x in pile])
    likenesses = topic_rows(pile), start.features.neighbourhood.coordinates[places]
    found = []
    for seed in range(DRAWS):
        offered = np.random.default_rng(seed).permutation(len(pile))[: len(pile) * 4 // 5]
        chosen = [most_useful(before[offered], SIZE, rows=x[offered]) for x in likenesses]
        orders = offered, *(offered[each] for each in chosen)
        others, whole = zip(*(gain(order[:SIZE]) for order in orders), strict=True)
        found.append([*others, whole[-1]])
    return np.mean(found, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    given = suites.published(parser.parse_args().data)
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    table_head("Gain in macro-F1", *WAYS, "The same, on all documents")
    found = []
    for suite in SUITES:
        tasks = [x for x in given[suite] if not x.has_tags and len(x.gold) >= 200]
        found.append(np.mean([*map(gains, tasks)], axis=0))
        table_row(suite, *found[-1])
    table_row("Mean", *np.mean(found, axis=0))


if __name__ == "__main__":
    main()
