"""Pk and speed of each way to cut passages: python -m benchmarks.segmentation DATA"""

import random
import sys
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from benchmarks.tasks import rows


@dataclass(frozen=True)
class Sample:
    """Gold segments of sentences, and what joins one sentence to the next."""

    segments: list[list[str]]
    lang: str
    joint: str

    @property
    def sentences(self) -> list[str]:
        return [sentence for segment in self.segments for sentence in segment]

    @property
    def text(self) -> str:
        return self.joint.join(self.sentences)

    def pk(self, starts: list[int]) -> float:
        """How often two sentences half a mean segment apart are wrongly joined or parted."""
        ends = accumulate(len(sentence + self.joint) for sentence in self.sentences)
        middles = [(start + end) // 2 for start, end in pairwise([0, *ends])]
        found = np.array([bisect_right(starts, middle) for middle in middles])
        gold = np.repeat(range(len(self.segments)), list(map(len, self.segments)))
        k = max(1, round(len(gold) / len(self.segments) / 2))
        return float(np.mean((gold[k:] == gold[:-k]) != (found[k:] == found[:-k])))


def choi(data: Path, joint: str = "\n") -> list[Sample]:
    samples = []
    for row in rows(data / "segmentation" / "choi.jsonl"):
        lines, bounds = row["text"].split("\n"), pairwise([0, *accumulate(row["segments"])])
        samples.append(Sample([lines[start:stop] for start, stop in bounds], "en", joint))
    return samples


def xquad(data: Path, lang: str, joint: str) -> list[Sample]:
    """100 documents, each of a paragraph from 10 different articles, with no line breaks."""
    from isthmus._passages.sentences import sentences

    articles = defaultdict(list)
    for row in rows(data / "search" / f"paragraphs.{lang}.jsonl"):
        spans = sentences(row["text"], lang)
        articles[row["id"].split("/")[0]].append([row["text"][start:end] for start, end in spans])
    draw = random.Random(2008)
    chosen = [draw.sample(sorted(articles), 10) for _ in range(100)]
    return [Sample([draw.choice(articles[x]) for x in titles], lang, joint) for titles in chosen]


def measure(cut: Callable[[Sample], list[int]], samples: list[Sample]) -> tuple[float, float]:
    """Mean Pk, and CPU milliseconds a document. `cut` gives the offset of each passage."""
    started = time.process_time()
    found = [cut(sample) for sample in samples]
    milliseconds = 1000 * (time.process_time() - started) / len(samples)
    return float(np.mean(list(map(Sample.pk, samples, found)))), milliseconds


def main(data: Path) -> None:
    from isthmus._models.encoders import lookup
    from isthmus._passages.segmentation import segment

    sets = {
        "Choi": choi(data),
        "Choi, no line breaks": choi(data, " "),
        "XQuAD Chinese": xquad(data, "zh", ""),
        "XQuAD English": xquad(data, "en", " "),
    }
    methods = {
        "cohesion, word vectors": {
            "vectors": lookup.locate("paraphrase-multilingual-MiniLM-L12-v2").vectors
        },
        "cohesion, no model": {},
        "texttiling": {"method": "texttiling"},
    }
    print("| Method |", " | ".join(sets), "| ms a Choi document |")
    for name, options in methods.items():

        def cut(sample: Sample, options: dict = options) -> list[int]:
            return [start for start, _ in segment(sample.text, sample.lang, **options)]

        results = [measure(cut, samples) for samples in sets.values()]
        print(f"| {name} |", *(f"{pk:.3f} |" for pk, _ in results), f"{results[0][1]:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
