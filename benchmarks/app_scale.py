"""CPU seconds for each step of the whole job in the app, on a sheet of 20,000 documents.

A document is three sentences of a news article, half of them Chinese, with an outlet and a date.
The labels are drawn at random: only time is measured.
"""

import argparse
import csv
import io
import random
import resource
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import httpx

from benchmarks.workspace_scale import runs
from isthmus._web.app import labelling_app
from isthmus._web.listening import address, listen, run
from isthmus._web.study import Study
from isthmus._workspace.opened import OpenWorkspace

DOCUMENTS, LABELS, SAMPLE = 20_000, 10, 100


@contextmanager
def timed(step: str, times: int = 1) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"| {step} | {(time.process_time() - start) / times:.2f} s |", flush=True)


def sheet(data: Path, draw: random.Random) -> bytes:
    pools, text = [runs(data, "en"), runs(data, "zh")], io.StringIO()
    rows = [
        (n, f"outlet {n % 4}", date(2024, 1, 1) + timedelta(n % 366), draw.choice(pools[n % 2]))
        for n in range(DOCUMENTS)
    ]
    csv.writer(text).writerows([("id", "outlet", "date", "text"), *rows])
    return text.getvalue().encode()


def measure(client: httpx.Client, data: Path) -> None:
    draw, topic = random.Random(0), {}

    def post(path: str, **body: object) -> httpx.Response:
        return client.post(path, json={**topic, **body}).raise_for_status()

    def upload(kind: str, content: bytes, **options: object) -> None:
        given = {"name": "sheet.csv", **options}
        sent = client.post(f"/upload/{kind}", params=given, content=content).raise_for_status()
        proposal = sent.json() or post("/propose/documents", files=1, **options).json()
        post("/apply", id=proposal["id"], token=proposal["token"])

    def view(queue: str) -> dict:
        while not (now := post("/view", reader="en", ids=[], have=[], queue=queue, wait=5).json())[
            "settled"
        ]:
            time.sleep(1)
        return now

    def label(now: dict) -> None:
        aspects = [draw.choice(now["aspects"][:-1])["id"]]
        post("/label", passage=now["queue"][0], aspects=aspects, expected=[[]])

    documents = sheet(data, draw)
    with timed("Add the sheet"):
        upload("documents", documents, batch="one", whole=True)
    post("/topic/create", name="all", query="", aspects=[])
    topic["topic"] = client.get("/workspace").json()["topics"][0]["id"]
    with timed("Open the topic with a codebook of ten labels"):
        upload("codebook", (data / "codebook" / "sogou" / "codebook.csv").read_bytes(), **topic)
        now = view("next")
    with timed("A label, until suggestions follow", LABELS):
        for _ in range(LABELS):
            label(now)
            now = view("next")
    post("/sample", size=SAMPLE)
    with timed("A label in the random sample", SAMPLE):
        for _ in range(SAMPLE):
            label(view("check"))
    for step, path, body in [
        ("Accuracy", "/accuracy", {}),
        ("Shares by outlet and month", "/shares", {"by": ["outlet", "date:month"]}),
        ("Their figure", "/shares/figure", {"by": ["outlet", "date:month"], "suffix": "png"}),
        ("The sheet, as Excel", "/export", {"suffix": "xlsx"}),
        ("The report", "/report", {}),
    ]:
        with timed(step):
            post(path, **body)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder, listen("127.0.0.1", 0, None) as listener:
        app = labelling_app(Study(OpenWorkspace(Path(folder, "workspace"))))
        threading.Thread(target=run, args=(app, listener), daemon=True).start()
        with httpx.Client(base_url=f"{address(listener)}/api", timeout=None) as client:
            measure(client, data)


if __name__ == "__main__":
    main()
