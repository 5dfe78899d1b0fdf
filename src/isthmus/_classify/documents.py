"""What callers may pass for documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from isthmus._core.errors import Error
from isthmus._core.records import Document

DocumentLike = Document | str | tuple[str, Any] | Mapping[str, Any]


def as_documents(items: Iterable[DocumentLike]) -> Iterator[Document]:
    if isinstance(items, str | bytes | PathLike | Document | Mapping):
        raise Error(
            "Give a list of documents, not a single one. For a file, give isthmus.read(path)."
        )
    return map(_as_document, items)


def with_labels(documents: Iterable[Document], labels: Iterable[Any]) -> list[Document]:
    held, given = list(documents), list(labels)
    if len(held) != len(given):
        raise Error(f"There are {len(held)} texts and {len(given)} labels. Give one label a text.")
    return [replace(document, label=label) for document, label in zip(held, given, strict=True)]


def _as_document(item: Any) -> Document:
    match item:
        case Document():
            return item
        case str():
            return Document(item)
        case (str() as text, label):
            return Document(text, label=label)
        case {"text": text}:
            return Document(text or "", **{key: item.get(key) for key in ("id", "label", "lang")})
        case None | float() if item is None or item != item:  # a data frame's empty cell
            return Document("")
    raise Error(
        f"A {type(item).__name__} is no document. Give strings, (text, label) pairs, "
        'mappings with a "text" key, or Documents.'
    )
