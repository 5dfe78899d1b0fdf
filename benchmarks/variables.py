"""Several variables in one run, against a run for each. python -m benchmarks.variables DATA

Each time is the least CPU time of the whole command, with every text encoded anew.
"""

import argparse
import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from sklearn.metrics import f1_score

from benchmarks.classify import table_head, table_row
from benchmarks.tasks import rows


def classify(book: Path, target: Path, cache: Path) -> tuple[list[dict], float]:
    for stored in cache.glob("encodings.sqlite*"):
        stored.unlink()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    lines = subprocess.run(
        [sys.executable, "-m", "isthmus", "classify", book, target],
        env=os.environ | {"ISTHMUS_CACHE": str(cache)},
        capture_output=True,
        check=True,
    ).stdout.splitlines()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return list(map(json.loads, lines)), sum(after[:2]) - sum(before[:2])


def measure(task: Path, scratch: Path, repeats: int) -> None:
    with (task / "codebook.csv").open(encoding="utf-8") as file:
        codes = list(csv.DictReader(file))
    books = {"": task / "codebook.csv"}
    for variable in dict.fromkeys(code["variable"] for code in codes):
        books[variable] = scratch / f"{variable}.csv"
        with books[variable].open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["label", "description"], extrasaction="ignore")
            writer.writeheader()
            writer.writerows(code for code in codes if code["variable"] == variable)

    target, answers, seconds = task / "target.jsonl", {}, dict.fromkeys(books, float("inf"))
    classify(books[""], target, scratch)  # which builds the dictionary's cache
    for _ in range(repeats):
        for variable, book in books.items():
            answers[variable], time = classify(book, target, scratch)
            seconds[variable] = min(seconds[variable], time)
    gold = {row["id"]: row for row in rows(task / "gold.jsonl")}
    for variable in filter(None, books):
        scores = [
            f1_score(
                [gold[row["id"]][variable] for row in found],
                [row[column] or "" for row in found],
                labels=[code["label"] for code in codes if code["variable"] == variable],
                average="macro",
            )
            for found, column in ((answers[variable], "label"), (answers[""], variable))
        ]
        times = seconds[variable], seconds[""], seconds[""] / seconds[variable]
        table_row(f"{task.name}, {variable}", *scores, *times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    table_head("Variable", "Macro-F1 alone", "Together", "Seconds alone", "Together", "Ratio")
    with tempfile.TemporaryDirectory() as scratch:
        for task in sorted((arguments.data / "variables").iterdir()):
            measure(task, Path(scratch), arguments.repeats)


if __name__ == "__main__":
    main()
