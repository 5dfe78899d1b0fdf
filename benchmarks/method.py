"""What each part of the default method adds, on the tasks as they are and in harder forms.

The peer here uses Isthmus's encoder, whose vectors benchmarks.peers.speed compares with its own.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from benchmarks.classify import answers
from benchmarks.peers.encoder import peer_answers, with_our_encoder
from benchmarks.tasks import Task, classification_tasks
from isthmus._classify.adaptive import adaptation, bridges, centring

WITHOUT = {
    "`auto`": [],
    "without the lexicon": [patch.dict(centring._VOTES, {bridges.LEXICON: 0})],
    "without the word vectors": [patch.dict(centring._VOTES, {bridges.VECTORS: 0})],
    "without the labels' names": [patch.object(bridges, "_NAME_TRUST", 0)],
    "native examples counted as others": [patch.object(bridges, "_NATIVE_EMPHASIS", 1)],
    "centred on the plain mean": [patch.object(centring, "_DENSITY_POWER", 0)],
    "without the regression": [patch.object(adaptation, "REGRESSION", 0)],
    "without the neighbours": [patch.object(adaptation, "_NEIGHBOURS", 0)],
    "without shared words": [patch.object(adaptation, "_WORDS", 0)],
    "without the class shares": [patch.object(adaptation, "_SHARES", 0)],
    "without any of those four": [
        patch.multiple(adaptation, REGRESSION=0, _NEIGHBOURS=0, _WORDS=0, _SHARES=0)
    ],
}


def forms(task: Task) -> Iterator[tuple[str, Task]]:
    if task.name.endswith("-skewed"):
        yield "Skewed", task
        return
    draw = random.Random(task.name)
    order = draw.sample(range(len(task.gold)), len(task.gold))
    by_label = {x: [i for i in order if task.gold[i] == x] for x in sorted(set(task.gold))}
    revealed = [{**row, "label": label} for row, label in zip(task.target, task.gold, strict=True)]

    def part(rows: list[int], **changes) -> Task:
        gold = [task.gold[i] for i in rows]
        return replace(task, target=[task.target[i] for i in rows], gold=gold, **changes)

    yield "As is", task
    yield "50 documents", part(order[:50])
    for large in draw.sample(sorted(by_label), 2):
        size = min(150, len(by_label[large]))
        rows = [
            i for x, held in by_label.items() for i in held[: size if x == large else size // 6]
        ]
        yield "Another skew", part(rows)
    few = [row for x in by_label for row in [r for r in task.train if r["label"] == x][:3]]
    yield "3 examples a label", part(order[:300], train=few)
    native = [i for held in by_label.values() for i in held[-3:]]
    rest = [i for i in order if i not in native][:300]
    yield "3 native examples more", part(rest, train=task.train + [revealed[i] for i in native])
    english = [{"text": row["text"]} for row in task.train]
    swapped = [revealed[i] for i in order[:400]], english, [row["label"] for row in task.train]
    yield "Sides swapped", Task(task.name, *swapped)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    scores = defaultdict(lambda: defaultdict(list))
    for whole in classification_tasks(parser.parse_args().tasks):
        for form, task in forms(whole):
            for name, patches in WITHOUT.items():
                with ExitStack() as stack:
                    for each in patches:
                        stack.enter_context(each)
                    scores[name][form].append(task.macro_f1(answers(task, "auto")))
            scores["without the encoder: `fast`"][form].append(task.macro_f1(answers(task, "fast")))
            scores["The peer"][form].append(task.macro_f1(peer_answers(task, with_our_encoder)))
    columns = list(scores["The peer"])
    print("| |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for name, row in scores.items():
        print(f"| {name} |", " | ".join(f"{mean(row[form]):.3f}" for form in columns), "|")


if __name__ == "__main__":
    main()
