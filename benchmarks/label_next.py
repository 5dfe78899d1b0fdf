"""Simulate a person who labels what the app's queue offers, against choosing at random.

Each run starts with no labels. A third of the passages is set aside as the topic's random sample,
which the queue never offers, and is scored. The person gives the gold label, or "none of these".
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.tasks import NONE, Task, rows
from isthmus import Document, Workspace
from isthmus._jobs.topics import checks
from isthmus._jobs.topics.label_next import most_typical
from isthmus._jobs.topics.live import LiveTopic
from isthmus._jobs.topics.snapshot import Snapshot
from isthmus._jobs.topics.suggest import suggested
from isthmus._workspace.opened import OpenWorkspace

POINTS = (16, 32, 64)
BETWEEN_FITS = 4

Strategy = Callable[[Snapshot, random.Random], list[str]]


def offered(view: Snapshot) -> list[str]:
    taken = {*view.contents.labels, *view.contents.sample.drawn}
    return [id for id in view.contents.found.ids if id not in taken]


def coverage_alone(view: Snapshot, draw: random.Random) -> list[str]:
    found = view.contents.found
    done, pool = ([found.places[id] for id in x] for x in (view.contents.labels, offered(view)))
    languages = [passage.lang for passage in found.passages]
    return [found.ids[at] for at in most_typical(view.rows, languages, done, pool, BETWEEN_FITS)]


STRATEGIES: dict[str, Strategy] = {
    "random": lambda view, draw: draw.sample(offered(view), BETWEEN_FITS),
    "coverage alone": coverage_alone,
    "label next": lambda view, draw: view.queue(BETWEEN_FITS),
}


def runs(folder: Path, path: Path, seed: int) -> Iterator[tuple[str, list[float]]]:
    """For each strategy, macro-F1 over the aspects and "none of these" at each of POINTS."""
    given = [(lang, row) for lang in ("en", "zh") for row in rows(folder / f"{lang}.jsonl")]
    gold = [row["label"] or NONE for _, row in given]
    workspace, opened = Workspace(path), OpenWorkspace(path)
    documents = [Document(row["text"], id=at, lang=lang) for at, (lang, row) in enumerate(given)]
    workspace.add(documents, segmenter="none")
    workspace.set_topic("all", aspects=sorted(set(gold)))
    with opened.store.writing() as db:
        db.execute("UPDATE topics SET seed = ?", (seed,))
    checks.draw(opened, opened.id_of("all"), len(given) // 3)
    topic, draw = LiveTopic(opened, opened.id_of("all")), random.Random(seed)
    topic.final()
    truth = {each.id: gold[int(each.document)] for each in workspace.passages("all")}
    for name, strategy in STRATEGIES.items():
        with opened.store.writing() as db:
            db.execute("DELETE FROM labels")
        view, curve = topic.view(None), []
        task = Task(folder.name, [], [], [truth[id] for id in view.contents.sample.drawn])
        while len(curve) < len(POINTS):
            for id in strategy(view, draw):
                workspace.label("all", id, truth[id])
            view = topic.view(None)
            if len(view.contents.labels) in POINTS:
                answers = (suggested(view.answer(id)) for id in view.contents.sample.drawn)
                curve.append(task.macro_f1([next(iter(label), None) for label in answers]))
        yield name, curve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=4)
    arguments = parser.parse_args()
    curves = defaultdict(list)
    for folder in sorted((arguments.data / "aspects").iterdir()):
        for seed in range(arguments.seeds):
            with tempfile.TemporaryDirectory() as scratch:
                for name, curve in runs(folder, Path(scratch, "workspace"), seed):
                    curves[name].append(curve)
    print(f"Mean at {POINTS} labels, and the gain on random choice with its standard error:")
    for name, found in curves.items():
        gains = np.array(found) - curves["random"]
        errors = gains.std(axis=0, ddof=1) / np.sqrt(len(gains))
        print(f"{name:16}", *(x.round(3) for x in (np.mean(found, 0), gains.mean(0), errors)))


if __name__ == "__main__":
    main()
