"""CPU time on one core, beside another release: python -m benchmarks.speed PART DATA OLD/src

encoders  microseconds a token, and with --peers PYTHON those of CTranslate2 in eight bits
first     a whole `classify`, with nothing cached but the models
saved     a model fitted on half of a target, on the other half, less its start-up
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.classify import table_head
from benchmarks.cost import ISTHMUS, Cost, cost
from benchmarks.tasks import Task, classification_task, rows
from isthmus._core.cache import cache_folder
from isthmus._formats import writing
from isthmus._models.encoders import lookup
from isthmus._models.encoders.spec import KNOWN

SOURCE = str(Path(__file__).parents[1] / "src")
EVEN = ("agnews-headlines", "bbc-thucnews", "masakha-french")
EVEN += ("masakha-sogou", "newsgroups-sogou", "sib200-zh")


def table_row(name: str, *values: float) -> None:
    print(f"| {name} |", " | ".join(f"{x:.4g}" for x in values), "|", flush=True)


def run(source: str, cache: Path, *command: object) -> Cost:
    with patch.dict(os.environ, PYTHONPATH=source, ISTHMUS_CACHE=str(cache)):
        return cost(*command)


def encoders(data: Path, earlier: str, peers: str | None, names: list[str], folder: Path) -> None:
    """The versions take turns, and each has its best time."""
    table_head("Microseconds a token", "Earlier", "Now", "Peer", "Cosine", "The peer's cosine")
    for name in names or [spec.name for spec in KNOWN]:
        found = lookup.locate(name)
        count = 240 if found.cost < 3e6 else 80
        texts = [x["text"] for x in rows(data / "classify/sib200-zh/target.jsonl")[: count // 4]]
        texts += [
            x["text"] for x in rows(data / "classify/bbc-thucnews/train.jsonl")[: count // 16]
        ]
        given = {"texts": texts, "folder": str(found.folder), "layers": found.spec.layers}
        (job := folder / "job.json").write_text(json.dumps(given | {"pooling": found.spec.pooling}))
        runners = [(sys.executable, earlier, "isthmus"), (sys.executable, SOURCE, "isthmus")]
        runners += [(peers, SOURCE, "ctranslate2")] * bool(peers)
        seconds, vectors = np.full((2, 3), np.nan), [np.nan] * 3
        for turn, number in np.ndindex(2, len(runners)):
            python, source, kind = runners[number]
            command = (python, "-m", "benchmarks.peers.timed", kind, name, job)
            result = json.loads(run(source, folder, *command).output)
            seconds[turn, number], vectors[number] = result["seconds"], unit(result["vectors"])
        times = 1e6 * seconds.min(axis=0) / sum(found.tokens(texts, 128))
        table_row(name, *times, *((vectors[0] * x).sum(axis=1).mean() for x in vectors[1:]))


def unit(vectors: list[list[float]]) -> np.ndarray:
    """Less their mean, which makes any two look alike."""
    centred = vectors - np.mean(vectors, axis=0)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)


def first(path: Path, source: str, folder: Path) -> tuple[float, float]:
    inputs, output = (path / "train.jsonl", path / "target.jsonl"), folder / "answers.jsonl"
    spent = run(source, folder, *ISTHMUS, "classify", *inputs, "-o", output, "--jobs", 1)
    return spent.cpu_seconds, score(classification_task(path), output)


def saved(path: Path, source: str, folder: Path) -> tuple[float, float]:
    task, model, output = classification_task(path), folder / "model", folder / "answers.jsonl"
    seen, unseen = (task.part(range(start, len(task.gold), 2)) for start in (0, 1))
    for name, part in (("seen", seen.target), ("unseen", unseen.target)):
        with writing(folder / f"{name}.jsonl", ("id", "text")) as write:
            for row in part:
                write(row)
    fit = ("classify", path / "train.jsonl", folder / "seen.jsonl", "--save", model)
    run(source, cache_folder(), *ISTHMUS, *fit)
    command = (sys.executable, "-m", "benchmarks.peers.timed", "saved", model, folder)
    milliseconds = float(run(source, folder, *command).output)
    return milliseconds, score(unseen, output)


def score(task: Task, output: Path) -> float:
    return task.macro_f1([row["label"] for row in rows(output)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("encoders", "first", "saved"))
    parser.add_argument("data", type=Path)
    parser.add_argument("earlier", metavar="OLD/src")
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--only", nargs="+", default=[], help="these encoders or tasks")
    options = parser.parse_args()
    if options.part == "encoders":
        with tempfile.TemporaryDirectory() as folder:
            encoders(options.data, options.earlier, options.peers, options.only, Path(folder))
        return
    measure, title = (first, "Seconds") if options.part == "first" else (saved, "Milliseconds")
    table_head(title, "Earlier", "Its macro-F1", "Now", "Its macro-F1")
    table = []
    for name in options.only or EVEN:
        table.append([])
        for source in (options.earlier, SOURCE):
            with tempfile.TemporaryDirectory() as folder:
                table[-1] += measure(options.data / "classify" / name, source, Path(folder))
        table_row(name, *table[-1])
    table_row("Mean", *np.mean(table, axis=0))


if __name__ == "__main__":
    main()
