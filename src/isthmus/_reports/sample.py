"""The documents that a report looks at, however many the run has."""

import random
from collections.abc import Iterable, Iterator

from isthmus._core.records import Document

SIZE = 2_000  # shares within two points or so, in a second or two


class Sample:
    """A seeded, uniform sample of the documents that pass through it."""

    def __init__(self) -> None:
        self.documents: list[Document] = []
        self._seen = 0
        self._draw = random.Random(0)

    def add(self, document: Document) -> None:
        self._seen += 1
        if self._seen <= SIZE:
            self.documents.append(document)
        elif (place := self._draw.randrange(self._seen)) < SIZE:
            self.documents[place] = document

    def passing(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self.add(document)
            yield document
