"""Load the tasks that Isthmus and its peers are both scored on."""

import csv
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sklearn.metrics import f1_score

Row = dict[str, Any]
NONE = "none of these"


@dataclass(frozen=True)
class Task:
    """Target rows carry no labels; `gold` has them, in the same order. Tags come as lists.

    A row whose gold is None is not scored.
    """

    name: str
    train: list[Row]
    target: list[Row]
    gold: list[Any]
    codebook: list[Row] | None = None

    @property
    def has_tags(self) -> bool:
        return isinstance(self.gold[0], list)

    def part(self, rows: Sequence[int]) -> "Task":
        return replace(
            self, target=[self.target[i] for i in rows], gold=[self.gold[i] for i in rows]
        )

    def macro_f1(self, answers: Sequence[Any]) -> float:
        if self.has_tags:
            tags = sorted({tag for row in self.gold for tag in row})
            sides = ([[tag in row for tag in tags] for row in x] for x in (self.gold, answers))
            return float(f1_score(*sides, average="macro", zero_division=0))
        pairs = [(x, y or NONE) for x, y in zip(self.gold, answers, strict=True) if x]
        gold, named = zip(*pairs, strict=True)
        return float(
            f1_score(gold, named, labels=sorted({*gold}), average="macro", zero_division=0)
        )


def rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def classification_task(folder: Path) -> Task:
    gold = {x["id"]: x.get("labels", x.get("label") or NONE) for x in rows(folder / "gold.jsonl")}
    target = rows(folder / "target.jsonl")
    truths = [gold[row["id"]] for row in target]
    if not (folder / "codebook.csv").exists():
        return Task(folder.name, rows(folder / "train.jsonl"), target, truths)
    with (folder / "codebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return Task(folder.name, [], target, truths, list(csv.DictReader(file)))


def classification_tasks(folder: Path) -> list[Task]:
    return [classification_task(path.parent) for path in sorted(folder.glob("**/gold.jsonl"))]


def aspect_round(folder: Path, seed: int, *, examples: int = 4, background: int = 0) -> Task:
    """Draw `examples` passages per aspect and language; the other labelled ones are the target.

    With `background`, that many passages on no aspect are labelled NONE, half in each
    language, and the rest of them join the target.
    """
    train, rest = [], []
    for lang in ("en", "zh"):
        draw = random.Random(f"{folder.name} {lang} {seed}")
        passages = [
            {**row, "label": row["label"] or NONE}
            for row in rows(folder / f"{lang}.jsonl")
            if row["label"] or background
        ]
        chosen = []
        for label in sorted({row["label"] for row in passages}, key=lambda x: (x == NONE, x)):
            pool = [row for row in passages if row["label"] == label]
            chosen += draw.sample(pool, background // 2 if label == NONE else examples)
        train += chosen
        rest += [row for row in passages if row not in chosen]
    target = [{"id": row["id"], "text": row["text"]} for row in rest]
    return Task(folder.name, train, target, [row["label"] for row in rest])
