"""Whether what a user adds counts, and what fits no label: python -m benchmarks.evidence DATA

The Creole word list and the exclusions are model-written.
"""

import argparse
import logging
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import isthmus
from benchmarks.classify import predictions, table_head, table_row
from benchmarks.tasks import NONE, classification_task
from isthmus._models.encoders.spec import DEFAULT
from isthmus._models.lexicons.pairs import from_pairs

# A label, what it excludes, and the label that those documents have.
EXCLUSIONS = [
    ("Careers", "schools, universities and exams", "Education"),
    ("Finance", "internet and computer companies", "Information technology"),
    ("Travel", "history, literature and the arts", "Culture"),
]


def lexicon(data: Path) -> None:
    task = classification_task(data / "field/needs-ht")
    lines = Path(__file__).with_name("creole.tsv").read_text("utf-8").splitlines()
    table_head("needs-ht", "Alone", "With 20 Creole words")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "creole.lexicon")
        from_pairs("ht", "en", [(*line.split(), 1) for line in lines], "a list").save(path)
        for name, encoder in ("LaBSE", None), ("The small encoders", [x.name for x in DEFAULT]):
            found = (predictions(task, encoder=encoder, lexicon=x) for x in ((), path))
            table_row(name, *(task.macro_f1([x.labels for x in y]) for y in found))


def exclusions(data: Path) -> None:
    task = classification_task(data / "codebook/sogou")
    written = {label: text for label, text, _ in EXCLUSIONS}
    book = [row | {"exclusions": written.get(row["label"], "")} for row in task.codebook]
    table_head("sogou", "Macro-F1", "Chance of the label that excludes a document")
    for name, own in ("Descriptions", task), ("With exclusions", replace(task, codebook=book)):
        found = predictions(own)
        drawn = [
            answer.scores[label]
            for answer, gold in zip(found, task.gold, strict=True)
            for label, _, other in EXCLUSIONS
            if gold == other
        ]
        table_row(name, task.macro_f1([x.label for x in found]), np.mean(drawn))


def misfits(data: Path) -> None:
    task = classification_task(data / "special/masakha-sogou-offtopic")
    classifier = isthmus.Classifier().fit(task.train, task.target)
    table_head("A third fits no label", "Macro-F1", "Share of those found")
    forced = [max(x.scores, key=x.scores.get) for x in classifier.predict(task.target)]
    table_row("Always a label", task.macro_f1(forced), 0)
    for name, allowed in ("By default", False), ("`--allow-none`", True):
        found = [x.label for x in classifier.predict(task.target, allow_none=allowed)]
        caught = [x is None for x, gold in zip(found, task.gold, strict=True) if gold == NONE]
        table_row(name, task.macro_f1(found), np.mean(caught))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    for table in (exclusions, misfits, lexicon):
        table(data)


if __name__ == "__main__":
    main()
