"""A bounded random sample of a target, so that the cost of fitting stops growing."""

import heapq
import random
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from isthmus._core.progress import step
from isthmus._core.records import Document
from isthmus._formats import Reader
from isthmus._formats.files import File

# Enough for the first paper's 18,000 unlabelled pages. More costs time and memory in fitting.
DOCUMENTS = 20_000
CHARACTERS = 50_000_000
# Of a larger target, only files drawn at random are read, until they are this large and this many.
_BYTES = 2_000_000_000
_FILES = 20


class Sample(NamedTuple):
    """In the order of the input. If `whole`, these are all of its documents."""

    documents: list[Document]
    whole: bool


def draw(reader: Reader, files: Sequence[File]) -> Sample:
    """Give each record a random key and keep the smallest. The same input gives the same sample."""
    chance = random.Random(0)
    chosen = _some_files(files, chance)
    heap: list[tuple[float, int, Document]] = []
    bar, size = 1.0, 0
    with step("Reading the target") as advance:
        for position, record in enumerate(reader.records(chosen)):
            if (key := chance.random()) < bar:  # the others are never parsed
                document = record.document()
                heapq.heappush(heap, (-key, position, document))
                size += len(document.text)
                while len(heap) > DOCUMENTS or size > CHARACTERS:
                    negated, _, dropped = heapq.heappop(heap)
                    bar, size = -negated, size - len(dropped.text)
            advance(1)
    heap.sort(key=lambda entry: entry[1])
    return Sample([entry[2] for entry in heap], bar == 1 and len(chosen) == len(files))


def _some_files(files: Sequence[File], chance: random.Random) -> list[File]:
    order = chance.sample(range(len(files)), len(files))
    totals = accumulate(files[position].size for position in order)
    count = max(_FILES, sum(total <= _BYTES for total in totals))
    return [files[position] for position in sorted(order[:count])]
