"""Fit `ib` on generated documents, as many as Ling et al. had real ones."""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.cost import ISTHMUS, cost
from benchmarks.tasks import Task, classification_task, rows
from isthmus._core.archive import read_archive
from isthmus._formats import writing

UNLABELLED = 18_000
WORDS, MADE_UP_WORDS = 150, 10  # in each labelled document
MADE_UP_TERMS = 505_000  # with the real ones, a little over the paper's 513,000


def write_labelled(path: Path, task: Task, count: int) -> None:
    """Words drawn from the English articles of a class, and a few from a long made-up tail."""
    chance, by_class = np.random.default_rng(0), defaultdict(list)
    for row in task.train:
        by_class[row["label"]] += row["text"].split()
    pools = {label: np.array(words, object) for label, words in by_class.items()}
    spellings = product(
        "bdfgklmnprtvz", "aou", "bdfgklmnprtvz", "aou", "bdfgklmnprtvz", "aou", "bdfgkmpvz"
    )
    tail = np.array(["".join(letters) for letters in spellings][:MADE_UP_TERMS], object)
    labels = sorted(pools)
    with writing(path, ()) as write:
        for number in range(count):
            pool = pools[label := labels[number % len(labels)]]
            real = pool[chance.integers(len(pool), size=WORDS - MADE_UP_WORDS)]
            made_up = tail[chance.integers(len(tail), size=MADE_UP_WORDS)]
            text = " ".join(real.tolist() + made_up.tolist())
            write({"text": text, "label": label, "lang": "en"})


def generated_target(task: Task) -> list[dict[str, str]]:
    """Each has 15 sentences drawn from the Chinese articles of one class, which its id names."""
    chance, sentences = random.Random(0), defaultdict(list)
    for row, label in zip(task.target, task.gold, strict=True):
        sentences[label] += re.findall("[^。]+。", row["text"])
    labels = chance.choices(sorted(sentences), k=UNLABELLED)
    return [{"id": x, "text": "".join(chance.choices(sentences[x], k=15))} for x in labels]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--labelled", type=int, default=1_270_000)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    task = classification_task(options.data / "classify/bbc-thucnews")
    with tempfile.TemporaryDirectory() as folder:
        train, target, output, model = (Path(folder, f"{x}.jsonl") for x in "abcd")
        write_labelled(train, task, options.labelled)
        with writing(target, ()) as write:
            for row in generated_target(task):
                write(row)
        settings = ("--method", "ib", "--jobs", options.jobs, "-o", output, "--save", model)
        run = cost(*ISTHMUS, "classify", train, target, *settings)
        state = read_archive(model, "model", 1, lambda state: state)
        right = np.mean([row["id"] == row["label"] for row in rows(output)])
        print(
            f"{options.labelled:,} labelled ({train.stat().st_size / 1e9:.1f} GB), "
            f"{state['summary']['unlabelled']:,} unlabelled, "
            f"{len(state['model']['vocabulary']):,} terms, "
            f"{len(state['summary']['rounds']) - 1} rounds\n"
            f"{run.seconds:.0f} s, {run.cpu_seconds:.0f} CPU s, peak {run.megabytes:.0f} MB, "
            f"accuracy {right:.3f}"
        )


if __name__ == "__main__":
    main()
