"""Macro-F1 and time of each method on a folder of tasks."""

import argparse
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import mean

import isthmus
from benchmarks.tasks import Task, classification_tasks


def predictions(task: Task, **settings) -> list[isthmus.Prediction]:
    classifier = isthmus.Classifier(multi_label=task.has_tags, **settings)
    return classifier.fit(task.train, task.target, codebook=task.codebook).predict(task.target)


def answers(task: Task, method: str, **settings) -> list[str | None]:
    return [each.label for each in predictions(task, method=method, **settings)]


def table_head(*names: str) -> None:
    print("\n|", " | ".join(names), "|\n|" + "---|" * len(names))


def table_row(name: str, *values: float) -> None:
    print(
        f"| {name} |",
        " | ".join(f"{x:.3f}".replace("0.", ".", int(abs(x) < 1)) for x in values),
        "|",
        flush=True,
    )


def compare(tasks: Sequence[Task], systems: Mapping[str, Callable[[Task], Sequence]]) -> None:
    """Print a Markdown table of macro-F1 and seconds, with the means of plain and skewed tasks."""
    print("| Task |", " | ".join(systems), "|\n|---|" + "---|" * len(systems))
    scores: dict[str, dict[str, list[float]]] = {}
    for task in tasks:
        group = scores.setdefault("skewed" if task.name.endswith("-skewed") else "plain", {})
        cells = []
        for name, system in systems.items():
            start = time.perf_counter()
            try:
                score = task.macro_f1(system(task))
            except isthmus.Error:  # no bridge for this pair of languages
                cells.append("")
                continue
            cells.append(f"{score:.3f} ({time.perf_counter() - start:.1f} s)")
            group.setdefault(name, []).append(score)
        print(f"| {task.name} |", " | ".join(cells), "|", flush=True)
    for kind, group in scores.items():
        cells = [f"{mean(group[n]):.3f} of {len(group[n])}" if n in group else "" for n in systems]
        print(f"| Mean, {kind} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, nargs="+", help="a task's folder, or a folder of them")
    parser.add_argument("--methods", nargs="+", default=["auto", "fast", "ib", "nb", "svm", "tsvm"])
    parser.add_argument("--lexicon", action="append", default=[])
    arguments = parser.parse_args()
    compare(
        [task for folder in arguments.tasks for task in classification_tasks(folder)],
        {m: partial(answers, method=m, lexicon=arguments.lexicon) for m in arguments.methods},
    )


if __name__ == "__main__":
    main()
