"""Why `ib` fails at the paper's size: python -m benchmarks.smoothing DATA

`ib` sees a labelled set only as class counts, so these are drawn directly, as a set of that many
documents would give them. The unlabelled documents are those of `paper_size`.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.paper_size import UNLABELLED, generated_target
from benchmarks.tasks import classification_task
from isthmus._classify.class_counts import Examples, class_numbers
from isthmus._classify.ling.learners import Problem
from isthmus._classify.translation import Counted
from isthmus._models.lexicons.cedict import dictionary
from isthmus.estimators._bottleneck import bottleneck_rounds

TERMS = 80  # in a generated document, once its stop words are out
BACKGROUND = 0.1  # the share of words from any class, where no class is to lack a word
SIZES, SAMPLE = (40_000, 1_270_000), 1_000  # the sample is weighted up to the whole target


def main(data: Path) -> None:
    task = classification_task(data / "classify/bbc-thucnews")
    labels, target = sorted(set(task.gold)), generated_target(task)[:SAMPLE]
    english = Counted.of((row["text"] for row in task.train), "en")
    examples = Examples.of(english, [row["label"] for row in task.train])
    examples.frequencies[:] = 3  # repeated, every word passes the threshold
    chinese = Counted.of((row["text"] for row in target), "zh")
    problem = Problem.of(labels, [(examples, None)], [(chinese, dictionary().table("zh", "en"))])
    gold, real = class_numbers((row["id"] for row in target), labels), problem.class_counts()

    def accuracy(counts: np.ndarray, alpha: float = 1, weight: float = 1) -> str:
        rounds = bottleneck_rounds(
            counts,
            np.ones(len(labels)),
            problem.unlabelled,
            alpha=alpha,
            weight=weight * UNLABELLED / SAMPLE,
        )
        first, *_, last = (np.mean(state.labels == gold) for state in rounds)
        return f"{first:.2f}, {last:.2f}"

    print("Each cell: naive Bayes, then ib. The real articles alone:", accuracy(real))
    print("| Documents | Repeats | As generated | Shared words | More alpha | More weight | Both |")
    own = real / real.sum(axis=1, keepdims=True)
    shared = (1 - BACKGROUND) * own + BACKGROUND * own.mean(axis=0)
    for size in SIZES:
        words = size * TERMS // len(labels)
        repeated, mixed = (np.random.default_rng(0).poisson(words * p) * 1.0 for p in (own, shared))
        repeats = words / real.sum(axis=1).mean()
        settings = (repeats, 1), (1, repeats), (repeats, repeats)
        cells = accuracy(repeated), accuracy(mixed), *(accuracy(repeated, *x) for x in settings)
        print(f"| {size:,} | {repeats:.0f} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
