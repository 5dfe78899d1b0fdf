"""Time from sending a label to the app until fresh suggestions have arrived, over loopback.

The result set has 2,000 passages, half English and half Chinese: those of the five aspect topics,
filled up with headlines. Labels name a passage's topic.
"""

import argparse
import random
import tempfile
import threading
import time
from pathlib import Path

import httpx
import numpy as np

from benchmarks.tasks import NONE, rows
from isthmus import Document, Workspace
from isthmus._web.app import labelling_app
from isthmus._web.listening import address, listen, run
from isthmus._web.study import Study
from isthmus._workspace.opened import OpenWorkspace

EACH_LANGUAGE = 1_000
FIRST_LABELS, TIMED_LABELS = 24, 20
PAGE = 20


def documents(data: Path, lang: str, filler: str) -> list[Document]:
    paths = sorted(data.glob(f"aspects/*/{lang}.jsonl"))
    texts = [(row["text"], path.parent.name) for path in paths for row in rows(path)]
    texts += [(row["text"], NONE) for row in rows(data / "classify" / "agnews-headlines" / filler)]
    return [
        Document(text, id=f"{lang}{at}", label=label, lang=lang)
        for at, (text, label) in enumerate(texts[:EACH_LANGUAGE])
    ]


def measure(client: httpx.Client, labels: dict[str, str | None]) -> None:
    topic = client.get("/workspace").json()["topics"][0]["id"]

    def post(path: str, **body: object) -> dict:
        return client.post(path, json={"topic": topic, **body}).raise_for_status().json()

    def refreshed(**wanted: object) -> None:
        while not post("/view", reader="en", wait=1, **wanted)["settled"]:
            pass

    def label(passage: str, aspect: str | None) -> None:
        post("/label", passage=passage, aspects=[numbers[aspect]], expected=[[]])

    aspects = post("/view", reader="en", ids=[], have=[])["aspects"]
    numbers = {aspect["name"]: aspect["id"] for aspect in aspects}
    page = [id for ids in post("/listing").values() for id in ids[:PAGE]]
    draw = iter(random.Random(0).sample(sorted(labels.items()), len(labels)))
    for _, (passage, aspect) in zip(range(FIRST_LABELS), draw, strict=False):
        label(passage, aspect)
    while not post("/view", reader="en", ids=page, have=[])["settled"]:
        time.sleep(1)
    screens = {
        "list": {"ids": page, "have": page},
        "label next": {"ids": [], "have": [], "queue": "next"},
    }
    for screen, wanted in screens.items():
        seconds = []
        for _, (passage, aspect) in zip(range(TIMED_LABELS), draw, strict=False):
            start, cpu = time.perf_counter(), time.process_time()
            label(passage, aspect)
            saved = time.perf_counter()
            refreshed(**wanted)
            seconds.append((saved - start, time.perf_counter() - start, time.process_time() - cpu))
        print(f"{screen}: seconds until saved, until refreshed, and of CPU")
        print("  median", np.median(seconds, 0).round(3), "worst", np.max(seconds, 0).round(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    given = documents(data, "en", "train.jsonl") + documents(data, "zh", "target.jsonl")
    with tempfile.TemporaryDirectory() as folder, listen("127.0.0.1", 0, None) as listener:
        workspace = Workspace(Path(folder, "workspace"))
        workspace.add(given, segmenter="none")
        workspace.set_topic("all", aspects=sorted({document.label for document in given}))
        gold = {document.id: document.label for document in given}
        labels = {passage.id: gold[passage.document] for passage in workspace.passages("all")}
        print(f"{len(labels):,} passages")
        app = labelling_app(Study(OpenWorkspace(Path(folder, "workspace"))))
        threading.Thread(target=run, args=(app, listener), daemon=True).start()
        with httpx.Client(base_url=f"{address(listener)}/api", timeout=None) as client:
            measure(client, labels)


if __name__ == "__main__":
    main()
