"""How fast a lexicon is learned, and what it gives `ib`: python -m benchmarks.lexicons DATA"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from benchmarks.tasks import classification_tasks, rows
from isthmus import Classifier
from isthmus._models.lexicons.alignment import train


def main(data: Path, folder: Path) -> None:
    pairs = [(row["zh"], row["en"]) for row in rows(data / "parallel" / "zh-en.jsonl")]
    for name, combine in (("learned", True), ("uncombined", False)):
        started = time.process_time()
        train(pairs, ("zh", "en"), name, combine=combine).save(folder / name)
        print(f"{name}: {len(pairs):,} pairs, {time.process_time() - started:.1f} CPU seconds")

    lexicons = {
        "Dictionary": ["dictionary"],
        "Learned": [folder / "learned"],
        "Learned, not combined": [folder / "uncombined"],
        "Blend": [folder / "learned", "dictionary"],
    }
    print("| Task |", " | ".join(lexicons), "|")
    table = []
    for task in classification_tasks(data / "classify"):
        if "french" not in task.name:
            fitted = (
                Classifier(method="ib", lexicon=specs).fit(task.train, task.target)
                for specs in lexicons.values()
            )
            answers = ([x.label for x in each.predict(task.target)] for each in fitted)
            scores = list(map(task.macro_f1, answers))
            print(f"| {task.name} |", *(f"{score:.3f} |" for score in scores), flush=True)
            table.append(scores)
    print("| Mean |", *(f"{mean(column):.3f} |" for column in zip(*table, strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
