"""Simulate audits: do the intervals of `shares` hold the truth, and how wide are they?

python -m benchmarks.shares DATA [--method NAME] [--answers FOLDER]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

import isthmus
from benchmarks.tasks import rows
from isthmus._metrics.comparison import Comparison, Sample, indicators
from isthmus._metrics.crossed_shares import crossed_shares
from isthmus._metrics.shares import corrected_shares

AUDITS = 40  # for each task and way of grouping
SAMPLES = (100, 200)
Z = 1.959964
RARE = 0.03
HARDER_AUDITS, MIX = 400, (0.5, 0.35, 0.15)
GROUPINGS = {
    "The whole collection": 1,
    "3 groups at random": 3,
    "4 groups, each with its own mix of labels": 4,
    "3 groups, from least to most confident": 3,
    "4 groups; in a small one, half the answers are forced to one label": 4,
    "36 groups, each with its own mix": 36,
}

Task = tuple[str, np.ndarray, np.ndarray, np.ndarray]  # kind; truths, answers, confidences


def real_tasks(data: Path, method: str, kept: Path | None) -> Iterator[Task]:
    """Answers are kept in `kept`, and read from there the next time."""
    for suite in ("classify", "beyond", "tags"):
        for folder in sorted(path.parent for path in data.glob(f"{suite}/*/gold.jsonl")):
            gold = rows(folder / "gold.jsonl")
            if len(gold) < 300 or folder.name.endswith(("-ar", "-sw", "french")):
                continue
            path = kept and kept / f"{folder.name}.json"
            if path and path.exists():
                answers = json.loads(path.read_text())
            else:
                target = list(isthmus.read(folder / "target.jsonl"))
                classifier = isthmus.Classifier(method=method)
                classifier.fit(isthmus.read(folder / "train.jsonl"), target)
                answers = {
                    x.id: [[x.label] if x.labels is None else x.labels, x.confidence or 0]
                    for x in classifier.predict(target)
                }
                if path:
                    path.write_text(json.dumps(answers))
            truths = [row.get("labels", [row.get("label")]) for row in gold]
            given, confidences = zip(*(answers[row["id"]] for row in gold), strict=True)
            labels = sorted({label for each in (*truths, *given) for label in each}, key=str)
            matrices = (np.array([[x in y for x in labels] for y in z]) for z in (truths, given))
            yield "tags" if suite == "tags" else "classes", *matrices, np.array(confidences)


def simulated_tasks() -> Iterator[Task]:
    """5,000 documents, with labels from 50% down to 1%, and models from poor to good."""
    random, shares = np.random.default_rng(0), np.array([0.5, 0.25, 0.14, 0.07, 0.03, 0.01])
    for errors in (0.4, 0.2, 0.05):
        confidences = random.random(5000)
        is_wrong = (random.random(5000) < 2 * errors * (1 - confidences))[:, None]
        classes = (np.eye(6, dtype=bool)[random.choice(6, 5000, p=p)] for p in (shares, None))
        tags = (random.random((5000, 6)) < p for p in (shares, 0.15))
        for kind, (truths, guesses) in {"classes": classes, "tags": tags}.items():
            yield kind, truths, np.where(is_wrong, guesses, truths), confidences


def grouped(name: str, task: Task, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each document's group, and the answers."""
    (_, truths, answers, confidences), count = task, GROUPINGS[name]
    groups = random.integers(count, size=len(truths))
    if "mix" in name:
        leanings = random.dirichlet(np.ones(count), truths.shape[1]).cumsum(axis=1)
        groups = (random.random((len(truths), 1)) > leanings[truths.argmax(axis=1), :-1]).sum(1)
    if "confident" in name:
        groups = confidences.argsort().argsort() * count // len(truths)
    if "forced" in name:
        groups = random.choice(count, len(truths), p=[0.1, 0.5, 0.3, 0.1])
        is_forced = (groups == 0) & (random.random(len(truths)) < 0.5)
        answers = np.where(is_forced[:, None], np.arange(truths.shape[1]) == 0, answers)
    return np.unique(groups, return_inverse=True)[1], answers


def wilson(hits: np.ndarray, trials: int, documents: int) -> tuple[np.ndarray, np.ndarray]:
    """With the correction for having checked a part of a finite group."""
    z = Z * np.sqrt(1 - trials / documents)
    half = z * np.sqrt(hits * (trials - hits) / max(trials, 1) + z**2 / 4)
    return (hits + z**2 / 2 - half) / (trials + z**2), (hits + z**2 / 2 + half) / (trials + z**2)


def ppi(truths: np.ndarray, checked: np.ndarray, rest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """PPI++ (Angelopoulos, Duchi and Zrnic), as ppi-python's `ppi_mean_ci` has it."""
    n, m = len(truths), len(rest)
    if n < 2 or m < 1:
        return np.zeros(truths.shape[1]), np.ones(truths.shape[1])
    covariance = (truths * checked).mean(axis=0) - truths.mean(axis=0) * checked.mean(axis=0)
    variance = np.vstack([checked, rest]).var(axis=0, ddof=1)
    weight = (covariance / np.maximum((1 + n / m) * variance, 1e-12)).clip(0, 1)
    errors, imputed = truths - weight * checked, weight * rest
    centre = errors.mean(axis=0) + imputed.mean(axis=0)
    half = Z * np.sqrt(errors.var(axis=0) / n + imputed.var(axis=0) / m)
    return (centre - half).clip(0, 1), (centre + half).clip(0, 1)


def audit(name: str, task: Task, size: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    """For each subset of cells, rows of (held, width) by Isthmus, Wilson and PPI."""
    (kind, truths, *_), (groups, answers) = task, grouped(name, task, random)
    sampled = random.permutation(len(truths)) < min(size, len(truths) // 3)
    matrices = (sparse.csr_array(x.astype(int)) for x in (answers, truths & sampled[:, None]))
    labels = list(map(str, range(truths.shape[1])))
    found = corrected_shares(
        Comparison(kind, labels, {}, *matrices, np.empty(0), Sample.simple(sampled), {}), groups
    )
    cells = defaultdict(list)
    for group in range(groups.max() + 1):
        inside = groups == group
        true, seen = truths[inside].mean(axis=0), inside & sampled
        intervals = (
            (found.low[group], found.high[group]),
            wilson(truths[seen].sum(axis=0), seen.sum(), inside.sum()),
            ppi(*(x.astype(float) for x in (truths[seen], answers[seen], answers[inside & ~seen]))),
        )
        row = np.column_stack(
            [x for lo, hi in intervals for x in ((lo - 1e-9 < true) & (true < hi + 1e-9), hi - lo)]
        )
        cells[name].append(row)
        cells["Of all those: cells with a share under 3%"].append(row[true < RARE])
        if not seen.any():
            cells["Of all those: groups with no checked document"].append(row)
        if "forced" in name and group == 0:
            cells["Of all those: the group with forced answers"].append(row)
    return {subset: np.vstack(found) for subset, found in cells.items()}


def report(title: str, tasks: list[Task]) -> None:
    random, cells = np.random.default_rng(0), defaultdict(list)
    for name in GROUPINGS:
        for task in tasks:
            for number in range(AUDITS):
                for subset, found in audit(name, task, SAMPLES[number % 2], random).items():
                    cells[subset].append(found)
    print(f"\n| {title} ({len(tasks)}) | Isthmus | Sample alone | PPI++ |\n|---|---|---|---|")
    for subset in sorted(cells, key=lambda name: name not in GROUPINGS):
        means = np.vstack(cells[subset]).mean(axis=0).reshape(3, 2)
        print(f"| {subset} | " + " | ".join(f"{x:.1%}, {width:.3f}" for x, width in means) + " |")


def harder_samples() -> None:
    """About 200 of 3,000 documents are drawn, in ways that would bias a plain correction."""
    random, cells = np.random.default_rng(0), defaultdict(list)
    everyone, is_late = np.zeros(3000, int), np.arange(3000) >= 2000

    def compared(answers: np.ndarray, truths: np.ndarray, sample: Sample) -> Comparison:
        known = np.eye(3, dtype=int)[truths] * sample.labelled[:, None] + sample.unsure[:, None]
        matrices = indicators(answers, 3), sparse.csr_array(known)
        return Comparison("classes", [*"abc"], {}, *matrices, np.empty(0), sample, {})

    def erring(truths: np.ndarray, rate: float | np.ndarray) -> np.ndarray:
        return np.where(random.random(3000) < rate, random.choice(3, 3000, p=MIX), truths)

    for _ in range(HARDER_AUDITS):
        aspect = random.choice(3, 3000, p=MIX)
        tone = np.where(random.random(3000) < 0.6, aspect, random.integers(3, size=3000))
        drawn, answers = Sample.simple(random.permutation(3000) < 200), erring(tone, 0.2)
        by = compared(erring(aspect, 0.2), aspect, drawn)
        is_skipped = drawn.labelled & (answers != tone) & (random.random(3000) < 0.5)
        skipping = replace(drawn, labelled=drawn.labelled & ~is_skipped, unsure=is_skipped)
        uneven = Sample.simple(random.random(3000) < np.where(is_late, 0.02, 0.09))
        drifted = erring(tone, np.where(is_late, 0.8, 0.1))
        found = {
            "Within a group that the model coded": (
                crossed_shares(compared(answers, tone, drawn), by, 2, everyone, drawn),
                tone[aspect == 2],
            ),
            "Half of the model's errors skipped": (
                corrected_shares(compared(answers, tone, skipping), everyone),
                tone,
            ),
            "Later documents, worse and less checked": (
                corrected_shares(
                    compared(drifted, tone, replace(uneven, strata=1 * is_late)), everyone
                ),
                tone,
            ),
        }
        for name, (shares, truths) in found.items():
            true = np.bincount(truths, minlength=3) / len(truths)
            cells[name].append(
                [(shares.low <= true) & (true <= shares.high), shares.high - shares.low]
            )
    print("\n| Harder samples | Coverage of the worst label, width |\n|---|---|")
    for name, rows_of in cells.items():
        held, widths = np.mean(rows_of, axis=0)
        print(f"| {name} | {held.min():.1%}, {widths.mean():.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with classify, beyond and tags")
    parser.add_argument("--method", default="fast")
    parser.add_argument("--answers", type=Path, help="a folder in which to keep the answers")
    arguments = parser.parse_args()
    harder_samples()
    report("Simulated collections", list(simulated_tasks()))
    report("Real tasks", list(real_tasks(arguments.data, arguments.method, arguments.answers)))


if __name__ == "__main__":
    main()
