"""A large pile from start to finish, beside the small run: python -m benchmarks.large TASK

Each document of the pile is new. It joins pieces of three of the task's documents that share a
gold label: the first third of one, the middle of another and the end of a third. Needs a quiet
machine. Nothing is cached but the models.
"""

import argparse
import os
import random
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.cost import ISTHMUS, cost
from benchmarks.tasks import Task, classification_task, rows
from isthmus._formats import writing


def enlarged(task: Task, size: int) -> Task:
    texts, draw = defaultdict(list), random.Random(0)
    for row, label in zip(task.target, task.gold, strict=True):
        texts[label].append(row["text"])
    gold, target = draw.choices(task.gold, k=size), []
    for number, label in enumerate(gold):
        parts = enumerate(draw.choices(texts[label], k=3))
        text = "".join(x[len(x) * i // 3 : len(x) * (i + 1) // 3] for i, x in parts)
        target.append({"id": str(number), "text": text})
    return replace(task, target=target, gold=gold)


def measure(task: Task, train: Path, folder: Path, jobs: int) -> None:
    os.environ["ISTHMUS_CACHE"] = str(folder / "cache")
    pile, output = folder / "pile.jsonl", folder / "answers.jsonl"
    with writing(pile, ("id", "text")) as write:
        for row in task.target:
            write(row)
    run = cost(*ISTHMUS, "classify", train, pile, "-o", output, threads=jobs)
    score = task.macro_f1([row["label"] for row in rows(output)])
    print(
        f"| {task.name} | {len(task.gold):,} | {score:.3f} | {run.seconds:.0f} "
        f"| {run.cpu_seconds:.0f} | {run.megabytes:.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    parser.add_argument("--documents", type=int, nargs="+", default=[1_000, 100_000])
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    print("| Task | Documents | Macro-F1 | Seconds | CPU seconds | Largest process, MB |")
    for size in options.documents:
        task = enlarged(classification_task(options.task), size)
        with tempfile.TemporaryDirectory() as folder:
            measure(task, options.task / "train.jsonl", Path(folder), options.cores)


if __name__ == "__main__":
    main()
