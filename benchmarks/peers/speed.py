"""Time of a whole run with nothing cached but the model, and the two encoders side by side."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.peers.encoder import encode, with_our_encoder
from benchmarks.tasks import classification_task


def seconds(work, *arguments, **options) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def run(*arguments: str | Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "ISTHMUS_CACHE": cache}
        command = [sys.executable, "-m", *arguments]
        return seconds(subprocess.run, command, env=environment, capture_output=True, check=True)


def compare_encoders(texts: list[str]) -> None:
    vectors, times = [], []
    with tempfile.TemporaryDirectory() as os.environ["ISTHMUS_CACHE"]:
        for encoder in (encode, with_our_encoder):
            encoder(["Loading is not timed."])
            times.append(seconds(lambda: vectors.append(encoder(texts))))  # noqa: B023
    print(f"{len(texts)} texts: sentence-transformers {times[0]:.1f} s, Isthmus {times[1]:.1f} s")
    print(f"Largest difference in unit vectors: {np.abs(vectors[0] - vectors[1]).max():.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    folder = parser.parse_args().task
    peer = run("benchmarks.peers.encoder", folder)
    print(f"peer: {peer:.1f} s", flush=True)
    for method in ("auto", "fast"):
        files = folder / "train.jsonl", folder / "target.jsonl"
        own = run("isthmus", "classify", *files, "--method", method)
        print(f"{method}: {own:.1f} s, 1/{peer / own:.1f} of the peer's", flush=True)
    task = classification_task(folder)
    texts = [row["text"] for row in task.train[:60] + task.target[:60]]
    compare_encoders(texts + [text[:60] for text in texts])


if __name__ == "__main__":
    main()
