"""Simulate audits: do the intervals cover the truth, and beat those of the sample alone?

python -m benchmarks.audit DATA [--method NAME]
"""

import argparse
import sys
from pathlib import Path

import numpy as np

import isthmus
from benchmarks.tasks import NONE, Task, classification_tasks
from isthmus._metrics.scores import confusion_matrix
from isthmus._metrics.shares import corrected_shares, proportion

AUDITS = 300
SAMPLE = 100


def simulate(task: Task, method: str) -> list[float]:
    """Coverage of accuracy and of the shares, then the shares' width: corrected, sample alone."""
    texts = [row["text"] for row in task.target]
    classifier = isthmus.Classifier(method=method)
    classifier.fit([(row["text"], row["label"]) for row in task.train], texts)
    named = [prediction.label or NONE for prediction in classifier.predict(texts)]
    labels, numbers = np.unique(task.gold + named, return_inverse=True)
    gold, answers = numbers.reshape(2, -1)
    truth, answered = np.bincount(gold) / len(gold), np.bincount(answers, minlength=len(labels))

    alone = [proportion(k, SAMPLE) for k in range(SAMPLE + 1)]
    # The sample alone gets the same credit for having checked part of a finite collection.
    finite = np.sqrt(1 - SAMPLE / len(gold))
    random, rows = np.random.default_rng(0), []
    for _ in range(AUDITS):
        sample = random.choice(len(gold), SAMPLE, replace=False)
        confusion = confusion_matrix(gold[sample], answers[sample], len(labels))
        accuracy, shares = alone[confusion.trace()], corrected_shares(confusion, answered)
        for k in np.flatnonzero(truth):
            share, plain = shares[k], alone[confusion[k].sum()]
            rows.append(
                [
                    accuracy.low <= np.mean(gold == answers) <= accuracy.high,
                    share.low <= truth[k] <= share.high,
                    share.high - share.low,
                    (plain.high - plain.low) * finite,
                ]
            )
    return np.mean(rows, axis=0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of classification tasks")
    parser.add_argument("--method", default="ib")
    arguments = parser.parse_args()
    print("| Task | Accuracy covered | Shares covered | Width | Width, sample alone |")
    print("|---|---|---|---|---|")
    results = {}
    for task in classification_tasks(arguments.data):
        try:
            if len(task.gold) > SAMPLE:
                results[task.name] = simulate(task, arguments.method)
        except isthmus.Error as error:
            print(f"Left out {task.name}: {error}", file=sys.stderr)
    for name, row in {**results, "Mean": np.mean(list(results.values()), axis=0)}.items():
        print(f"| {name} | " + " | ".join(f"{value:.3f}" for value in row) + " |")


if __name__ == "__main__":
    main()
