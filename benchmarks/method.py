"""What each part of the default method adds: python -m benchmarks.method DATA

The second table draws the settings of adaptation at random, picks the best draw on some suites,
and scores it on the others.
"""

import argparse
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import suites
from benchmarks.classify import table_head, table_row
from benchmarks.tasks import Task
from isthmus import Document, Prediction
from isthmus._classify.answers import predictions
from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.default.fitting import Learned, learn
from isthmus._classify.default.params import DEFAULT
from isthmus._classify.documents import as_documents
from isthmus._classify.training import Training, gather
from isthmus._formats.labels.codebooks import codebook_of
from isthmus._formats.labels.reading import read_labels

SUITES = ["Field", "Topics", "Topics, skewed", "Beyond topics", "Aspects", "Codebooks", "Tags"]
WITHOUT = {
    "`auto`": {},
    "No self-training": {"rounds": 0, "tag_smoothing": 0},
    "Every text votes in full": {"half_voice": -9},
    "Classes taken to be even": {"bias": 99, "sparseness": 0},
    "Language taken to add no bias": {"bias": 0.01},
    "No word views": {"word_weight": 0, "lexicon_weight": 0},
    "Always a label": {"clear_support": -9},
    "No names of labels": {"name_trust": 0},
    "A linear kernel": {"locality": 0},
}
DRAWS = 20
DRAWN = ("merit", "word_weight", "bias", "cluster_error", "sparseness", "bandwidth", "absence")
DRAWN += ("anchor", "regression", "neighbours", "shared_words", "half_voice", "full_shift")
GROUPS = {"News": ["Topics", "Topics, skewed", "Codebooks"]}
GROUPS["The rest"] = [suite for suite in SUITES if suite not in GROUPS["News"]]


def training_of(task: Task) -> Training:
    book = codebook_of(task.codebook, task.name) if task.codebook else None
    settings = Settings(multi_label=task.has_tags)
    return gather(settings, read_labels(task.train), as_documents(task.target), book)


def answers_of(learned: Learned, pile: Sequence[Document]) -> dict[str, Prediction]:
    found = predictions(learned.training.task, pile, learned.scores(pile))
    return {document.text: answer for document, answer in zip(pile, found, strict=True)}


def drawn(seed: int) -> dict[str, float]:
    """Each between half and twice its default."""
    factors = 2 ** np.random.default_rng(seed).uniform(-1, 1, len(DRAWN))
    return {name: getattr(DEFAULT, name) * x for name, x in zip(DRAWN, factors, strict=True)}


def scores(task: Task) -> list[float]:
    training, cache, found = training_of(task), Cache(), []
    for changes in [*WITHOUT.values(), *map(drawn, range(DRAWS))]:
        learned = learn(training, cache, replace(DEFAULT, **changes))
        answers = answers_of(learned, training.unlabelled)
        given = (answers.get(row["text"]) for row in task.target)
        found.append(task.macro_f1([x and (x.labels if task.has_tags else x.label) for x in given]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    given = suites.published(parser.parse_args().data)
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    means = np.array([np.mean([*map(scores, given[suite])], axis=0) for suite in SUITES])
    table_head("Macro-F1", *SUITES)
    for name, row in zip(WITHOUT, means.T, strict=False):
        table_row(name, *row)
    groups = np.array([means[np.isin(SUITES, each)].mean(axis=0) for each in GROUPS.values()])
    draws = groups[:, len(WITHOUT) :]
    table_head("Settings", *GROUPS)
    table_row("The defaults", *groups[:, 0])
    for name, own in zip(GROUPS, draws, strict=True):
        table_row(f"Chosen on {name.lower()}", *draws[:, own.argmax()])
    table_row("The median draw", *np.median(draws, axis=1))


if __name__ == "__main__":
    main()
