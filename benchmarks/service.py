"""The service under load: python -m benchmarks.service DATA [waiting|memory]

`waiting` times one sentence behind four requests of 400, with the default method. `memory` has
sixteen clients send 4 MB texts.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import Request, urlopen

import psutil

from benchmarks.cost import ISTHMUS, cost
from benchmarks.reading import articles

CLIENTS, TEXT_BYTES = 16, 4_000_000


@contextmanager
def serving(*fit: object) -> Iterator[tuple[str, psutil.Process]]:
    """The server has a cache of its own, so that every sentence is new to it."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model")
        cost(*ISTHMUS, "classify", *fit, "--save", model)
        command, own = [*ISTHMUS, "serve", model, "--port", "0"], {"ISTHMUS_CACHE": folder}
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=os.environ | own
        ) as server:
            try:
                line = next(line for line in server.stderr if "http://" in line)
                yield re.search(r"http://[\d.:]+", line)[0], psutil.Process(server.pid)
            finally:
                server.terminate()


def ask(address: str, texts: list[str]) -> float:
    """The seconds until the answer."""
    body = json.dumps({"documents": [{"text": x} for x in texts]}, ensure_ascii=False).encode()
    started = time.perf_counter()
    with urlopen(Request(f"{address}/v1/predict", body, {"Content-Type": "application/json"})) as r:
        assert len(json.load(r)["predictions"]) == len(texts)
    return time.perf_counter() - started


def waiting(data: Path) -> None:
    text = "".join(row["text"] for row in articles(data, 400))
    sentences = list(dict.fromkeys(re.findall("[^。\n]{20,80}。", text)))
    examples = Path(__file__).parent.parent / "examples"
    with (
        serving(examples / "english.csv", examples / "chinese.csv") as (address, _),
        ThreadPoolExecutor(4) as clients,
    ):
        alone, waits = ask(address, [sentences.pop()]), []
        large = [clients.submit(ask, address, sentences[n:1600:4]) for n in range(4)]
        while not all(each.done() for each in large):
            time.sleep(0.5)
            waits.append(ask(address, [sentences.pop()]))
    print(
        f"One sentence: {alone:.2f} s alone, under load {median(waits):.2f} s as a rule and "
        f"{max(waits):.2f} s at worst of {len(waits)}. "
        f"The four large requests took {max(each.result() for each in large):.0f} s."
    )


def memory(data: Path) -> None:
    text = "".join(row["text"] for row in articles(data, 2_000)).encode()[:TEXT_BYTES]
    task = data / "classify/bbc-thucnews"
    with serving(task / "train.jsonl", task / "target.jsonl", "--method", "fast") as running:
        load(text.decode(errors="ignore"), *running)


def load(text: str, address: str, server: psutil.Process) -> None:
    def health() -> float:
        started = time.perf_counter()
        urlopen(f"{address}/health").close()
        return time.perf_counter() - started

    def megabytes() -> float:
        return sum(each.memory_info().rss for each in [server, *server.children()]) / 1e6

    health()
    idle = peak = megabytes()
    slowest = 0.0
    with ThreadPoolExecutor(CLIENTS) as clients:
        answers = [clients.submit(ask, address, [text]) for _ in range(CLIENTS)]
        while not all(answer.done() for answer in answers):
            slowest, peak = max(slowest, health()), max(peak, megabytes())
            time.sleep(0.05)
    assert all(answer.result() for answer in answers)
    print(
        f"Idle {idle:.0f} MB; peak of all processes {peak:.0f} MB; slowest /health {slowest:.2f} s"
    )


if __name__ == "__main__":
    for name in sys.argv[2:] or ("waiting", "memory"):
        {"waiting": waiting, "memory": memory}[name](Path(sys.argv[1]))
