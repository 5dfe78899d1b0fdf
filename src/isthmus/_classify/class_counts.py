"""Read a labelled set of any size once, and keep only its class counts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from isthmus._classify.translation import CHUNK, Counted
from isthmus._core.arrays import Array
from isthmus._core.mapping import batches, current_map
from isthmus._core.progress import step
from isthmus._core.records import Document
from isthmus._text.counts import columns_of, document_frequency, one_each
from isthmus._text.language import languages_of
from isthmus.estimators._bottleneck import pool


@dataclass(frozen=True)
class Examples:
    """Labelled text in one language. A row is a document, or all those of a class together."""

    texts: Counted
    labels: list[str]  # of each row
    sizes: Array  # documents in each row
    frequencies: Array  # documents that hold each term

    @classmethod
    def of(cls, texts: Counted, labels: Sequence[str]) -> Self:
        return cls(texts, list(labels), np.ones(len(labels)), document_frequency(texts.counts))

    def renamed(self, name: Callable[[str], str]) -> "Examples":
        return replace(self, labels=[name(label) for label in self.labels]).pooled()

    def pooled(self) -> "Examples":
        labels = list(dict.fromkeys(self.labels))
        classes = class_numbers(self.labels, labels)
        texts = self.texts._replace(counts=pool(self.texts.counts, classes, len(labels)))
        return Examples(texts, labels, np.bincount(classes, self.sizes), self.frequencies)


def class_numbers(labels: Iterable[str], classes: Sequence[str]) -> Array:
    number = columns_of(classes)
    return np.array([number[label] for label in labels], int)


def pool_by_language(documents: Iterable[Document]) -> dict[str, Examples]:
    """Class counts for each language, where "" stands for text in none."""
    parts: defaultdict[str, list[Examples]] = defaultdict(list)
    rows = ((each.text, str(each.label), each.lang) for each in documents)
    with step("Counting the labelled set") as advance:
        for chunk in current_map()(_pool_chunk, batches(rows, CHUNK)):
            for lang, examples in chunk.items():
                parts[lang].append(examples)
                # Summing only when the cells have doubled keeps the time linear.
                summed, *waiting = (part.texts.counts.nnz for part in parts[lang])
                if sum(waiting) > summed:
                    parts[lang] = [_summed(parts[lang])]
                advance(int(examples.sizes.sum()))
    return {lang: _summed(each) for lang, each in parts.items()}


def _summed(parts: Sequence[Examples]) -> Examples:
    vocabulary, merge = one_each([term for part in parts for term in part.texts.vocabulary])
    counts = sparse.block_diag([part.texts.counts for part in parts], format="csr") @ merge
    labels = [label for part in parts for label in part.labels]
    sizes, frequencies = (
        np.hstack([x.sizes for x in parts]),
        np.hstack([x.frequencies for x in parts]),
    )
    return Examples(Counted(vocabulary, counts), labels, sizes, frequencies @ merge).pooled()


def _pool_chunk(rows: list[tuple[str, str, str | None]]) -> dict[str, Examples]:
    languages = languages_of([Document(text, lang=lang) for text, _, lang in rows])
    groups = defaultdict(list)
    for row, lang in zip(rows, languages, strict=True):
        groups[lang or ""].append(row)
    return {
        lang: Examples.of(Counted.of((x[0] for x in group), lang), [x[1] for x in group]).pooled()
        for lang, group in groups.items()
    }
