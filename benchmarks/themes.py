"""Themes against the true classes, beside k-means: python -m benchmarks.themes DATA [--bertopic]

Scores are adjusted mutual information. The peer is the better default encoder's first 128 tokens,
with k-means at the true number. BERTopic gets the vectors of its own default, MiniLM.
"""

import argparse
import logging
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score as agreement

from benchmarks.classify import table_head, table_row
from benchmarks.peers.encoder import encoded
from benchmarks.tasks import Task, classification_tasks
from isthmus import Document
from isthmus._classify.choices import Settings
from isthmus._classify.themes.finding import find_themes
from isthmus._core.sampling import shuffle_key
from isthmus._models.encoders.spec import DEFAULT


def ours(texts: list[str], count: int | None) -> list[str]:
    found = find_themes(list(map(Document, texts)), count, settings=Settings())
    return list(map(str, found.labels))


def bertopic(texts: list[str], count: int) -> list[int]:
    """Its outliers are one more topic."""
    from bertopic import BERTopic
    from umap import UMAP

    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=0)
    model = BERTopic(language="multilingual", umap_model=reducer, nr_topics=count + 1)
    return model.fit_transform(texts, encoded(texts))[0]


def scores(task: Task, with_bertopic: bool) -> list[float]:
    texts, count = [row["text"] for row in task.target], len(set(task.gold))
    means = KMeans(count, n_init=10, random_state=0)
    peer = max(agreement(task.gold, means.fit_predict(encoded(texts, x.name))) for x in DEFAULT)
    found = [agreement(task.gold, ours(texts, number)) for number in (count, None)]
    return [
        *found,
        peer,
        *([agreement(task.gold, bertopic(texts, count))] if with_bertopic else []),
    ]


def mixed(task: Task, size: int = 150) -> list[float]:
    """On as many English as Chinese texts: agreement with the classes, and with the languages."""
    sides = (
        [(x["text"], x["label"]) for x in task.train],
        [(x["text"], label) for x, label in zip(task.target, task.gold, strict=True)],
    )
    rows = [x for side in sides for x in sorted(side, key=lambda x: shuffle_key(x[0]))[:size]]
    found = ours([text for text, _ in rows], len(set(task.gold)))
    return [agreement([x for _, x in rows], found), agreement(np.repeat([0, 1], size), found)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bertopic", action="store_true")
    options = parser.parse_args()
    logging.getLogger("isthmus").setLevel(logging.ERROR)
    tasks = [x for x in classification_tasks(options.data / "classify") if "skewed" not in x.name]
    table_head("Task", "True number", "Number chosen", "k-means", *["BERTopic"] * options.bertopic)
    rows = []
    for task in tasks:
        rows.append(scores(task, options.bertopic))
        table_row(task.name, *rows[-1])
    table_row("Mean", *np.mean(rows, axis=0))
    table_head("Half English", "With the classes", "With the languages")
    table_row("Mean", *np.mean([mixed(x) for x in tasks if "french" not in x.name], axis=0))


if __name__ == "__main__":
    main()
