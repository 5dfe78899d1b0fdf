"""What each part of the default method adds, and what its setting is worth on unseen tasks.

python -m benchmarks.method DATA. Answers are taken before distillation.
"""

import argparse
import logging
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import suites
from benchmarks.classify import table_head, table_row
from benchmarks.tasks import Task
from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.default.fitting import learn
from isthmus._classify.default.params import DEFAULT, Params
from isthmus._classify.documents import as_documents
from isthmus._classify.training import Training, gather
from isthmus._formats.labels.codebooks import codebook_of
from isthmus._formats.labels.reading import read_labels

SUITES = ["Topics", "Topics, skewed", "Beyond topics", "Aspects", "Codebooks"]
SUITES += ["50 documents", "4 examples a label", "Sides swapped", "Another publisher"]
WITHOUT = {
    "`auto`": {},
    "Without the labels' names": {"name_trust": 0},
    "With a linear kernel": {"locality": 0},
    "Without the word views": {"word_weight": 0},
    "Without centring and debiasing": {"centring": 0, "debiasing": 0},
    "Debiased by the plain mean": {"sparseness": 0},
    "Without the regression": {"regression": 0},
    "Without the neighbours": {"neighbours": 0},
    "Without self-training": {"rounds": 0},
}
DRAWN = ("word_weight", "debiasing", "sparseness", "anchor", "regression", "neighbours")
DRAWN += ("largest_bias",)
DRAWS = 30


def training_of(task: Task, method: str = "auto") -> Training:
    book = codebook_of(task.codebook, task.name) if task.codebook else None
    settings = Settings(method, multi_label=task.has_tags)
    return gather(settings, read_labels(task.train), as_documents(task.target), book)


def macro_f1(task: Task, training: Training, cache: Cache, params: Params) -> float:
    learned = learn(training, cache, params)
    features, odds = learned.features, learned.adapted.odds
    found = {
        x.text: training.labels[y] for x, y in zip(features.texts, odds.argmax(1), strict=True)
    }
    return task.macro_f1([found.get(row["text"]) for row in task.target])


def drawn_settings() -> list[Params]:
    """Each number is between half and twice its default. The default itself is not among them."""
    draw = random.Random(0)
    return [
        replace(DEFAULT, **{x: getattr(DEFAULT, x) * 2 ** draw.uniform(-1, 1) for x in DRAWN})
        for _ in range(DRAWS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    given = suites.published(data) | suites.derived(data)
    settings = [*(replace(DEFAULT, **each) for each in WITHOUT.values()), *drawn_settings()]
    scores, families = defaultdict(list), defaultdict(list)
    for suite in SUITES:
        for task in given[suite]:
            start = training_of(task), Cache()
            scores[suite].append([macro_f1(task, *start, params) for params in settings])
            families[suite].append(suites.family(task))

    table_head("Macro-F1", *SUITES, "Mean")
    for column, name in enumerate(WITHOUT):
        means = [np.mean(scores[suite], axis=0)[column] for suite in SUITES]
        table_row(name, *means, np.mean(means))
    drawn = np.vstack([scores[suite] for suite in SUITES])[:, len(WITHOUT) :]
    every = np.concatenate([families[suite] for suite in SUITES])
    chosen = {x: len(WITHOUT) + drawn[every != x].mean(axis=0).argmax() for x in set(every)}
    means = [
        np.mean([row[chosen[x]] for row, x in zip(scores[suite], families[suite], strict=True)])
        for suite in SUITES
    ]
    table_row("Setting chosen without the task's family", *means, np.mean(means))


if __name__ == "__main__":
    main()
