"""A teacher beside the local model, through a stand-in server, and `ib` through a translator.

python -m benchmarks.teacher DATA [PART...]. Gold labels reach fitting only as the answers of the
simulated teachers.
"""

import argparse
import logging
import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import isthmus
from benchmarks.classify import table_head, table_row
from benchmarks.stand_in import StandIn
from benchmarks.tasks import Task, classification_task, classification_tasks, rows

APERTIUM = "apertium -u spa-eng"
REFUSAL = "I cannot categorise this text."


def score(task: Task, said: list[Any] | None = None, **options: Any) -> float:
    """Macro-F1, with a teacher that has `said` this of each document."""
    known = dict(zip((x["text"] for x in task.target), said or (), strict=False))

    def answer(text: str, _: Mapping[str, Any]) -> Any:
        return REFUSAL if known[text] is None else {"label": known[text]}

    with StandIn(answer) as server:
        if said:  # a name of its own, so that no earlier run's replies are found
            options |= {"llm": f"stand-in-{random.getrandbits(64):x}", "llm_url": server.url}
        answers = isthmus.classify(task.train, task.target, codebook=task.codebook, **options)
    return task.macro_f1([list(x.labels or ()) if task.has_tags else x.label for x in answers])


def simulated(task: Task, right: float | None, seed: int) -> list[Any]:
    """Right so often, and else any other label, or another document's tags. None is at random."""
    draw = random.Random(seed)
    choices = task.gold if task.has_tags else sorted(set(task.gold))
    if right is None:
        return [draw.choice(choices) for _ in task.gold]
    return [
        gold if draw.random() < right else draw.choice([x for x in choices if x != gold])
        for gold in task.gold
    ]


def replayed(data: Path) -> None:
    table_head("Macro-F1", "Local", "GPT-4", "Both, all documents", "Both, 30%")
    found = []
    for task in classification_tasks(data / "llm"):
        replies = {x["id"]: x["label"] for x in rows(data / "llm" / task.name / "replies.jsonl")}
        said = [replies[row["id"]] for row in task.target]
        both = (score(task, said, llm_documents=n) for n in ("all", round(0.3 * len(said))))
        found.append([score(task), task.macro_f1(said), *both])
        table_row(task.name, *found[-1])
    table_row("Mean", *np.mean(found, axis=0))


def field(data: Path) -> None:
    table_head("Macro-F1", "Local", "90% teacher", "Both", "With a random teacher")
    found = []
    for task in classification_tasks(data / "field"):
        good, chance = simulated(task, 0.9, 0), simulated(task, None, 0)
        both = (score(task, said, llm_documents="all") for said in (good, chance))
        found.append([score(task), task.macro_f1(good), *both])
        table_row(task.name, *found[-1])
    table_row("Mean", *np.mean(found, axis=0))


def translator(data: Path) -> None:
    task = classification_task(data / "special/sib200-es")
    rows = isthmus.translate(task.target, translator=APERTIUM) or []
    beforehand = replace(task, target=[{"text": row["translation"]} for row in rows])
    table_head("Macro-F1", "With --translator", "Translated beforehand")
    for method in ("ib", "nb", "fast", "auto"):
        both = score(task, method=method, translator=APERTIUM), score(beforehand, method=method)
        table_row(f"`{method}`", *both)


PARTS = {part.__name__: part for part in (replayed, field, translator)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    arguments = parser.parse_args()
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    for part in arguments.parts:
        PARTS[part](arguments.data)


if __name__ == "__main__":
    main()
