"""NLTK's IBMModel1 beside ours, in one run: python -m benchmarks.peers.alignment DATA

This needs both Isthmus and NLTK. NLTK is handed our terms, and its time leaves out finding them.
"""

import sys
import time
from pathlib import Path

from nltk.translate import AlignedSent, IBMModel1

from benchmarks.tasks import rows
from isthmus._models.lexicons.alignment import ROUNDS, train
from isthmus._text.analyzer import terms


def main(data: Path) -> None:
    pairs = [(row["zh"], row["en"]) for row in rows(data / "parallel" / "zh-en.jsonl")]
    bags = [(terms(zh, "zh"), terms(en, "en")) for zh, en in pairs]
    started = time.process_time()
    train(pairs, ("zh", "en"), "benchmark")
    print(f"Isthmus, from raw text, both directions: {time.process_time() - started:.1f} CPU s")
    for direction, order in (("en to zh", 1), ("zh to en", -1)):
        sentences = [AlignedSent(*bag[::order]) for bag in bags if all(bag)]
        started = time.process_time()
        IBMModel1(sentences, ROUNDS)
        print(f"NLTK, {direction}: {time.process_time() - started:.1f} CPU s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
