"""A label and its author. As people type them, `Sport` and `sport ` are one, as are 1 and 1.0."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from isthmus._core.errors import log, some
from isthmus._core.records import Document

NONE = "none of these"  # what a person writes for a document that fits no label

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")
_BLANK = r"[\s\u200b\u2060\ufeff]"
_EDGES = re.compile(rf"\A{_BLANK}+|(?<!{_BLANK}){_BLANK}+\Z")
_WHOLE_NUMBER = re.compile(r"\A(-?\d+)\.0+\Z")  # a column with a gap turns 1 into 1.0
_BETWEEN_TAGS = re.compile("[;；]")


class Author(NamedTuple):
    """A "teacher" is a language model, and the "model" is Isthmus. `name` tells coders apart."""

    kind: Literal["person", "teacher", "model"] = "person"
    name: str = ""


PERSON, MODEL = Author(), Author("model")


@dataclass(frozen=True, slots=True)
class Label:
    """What one author says of one item, which may be known by its id or its text alone.

    `variable` is "" in a study with only one. An empty `value` says that none of the labels fits.
    A `blind` label was given in a random sample, with no answer in sight: it tests, and never
    teaches.
    """

    item: Document
    variable: str
    value: tuple[str, ...]
    author: Author = PERSON
    blind: bool = False


@lru_cache(4096)
def label_key(label: str) -> str:
    """What all spellings of a label have in common."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFKC", label))
    return _WHOLE_NUMBER.sub(r"\1", " ".join(visible.casefold().split()))


def trimmed(label: str) -> str:
    """Without the spaces around it, even those of no width."""
    return _EDGES.sub("", label)


def split_tags(cell: str) -> tuple[str, ...]:
    """The tags of `a; b`. "none of these" is no tag."""
    tags = map(trimmed, _BETWEEN_TAGS.split(cell))
    return tuple(tag for tag in tags if label_key(tag) not in ("", NONE))


class Spellings:
    """Maps each label to the first spelling of it that was seen, and a blank one to None."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._typed: Counter[str] = Counter()

    def __call__(self, label: str | None) -> str | None:
        if label is None or not (key := label_key(label)):
            return None
        self._typed[label] += 1
        if key not in self._first:
            self._first[key] = trimmed(label)
        return self._first[key]

    def commonest(self) -> dict[str, str]:
        """For each key, the spelling that was typed most often."""
        return {label_key(x): trimmed(x) for x, _ in reversed(self._typed.most_common())}

    def warn(self, kept: dict[str, str] | None = None) -> None:
        """Log one warning for all that were merged into the first spellings, or into `kept`."""
        kept = kept or self._first
        if len(self._typed) > len(self._first):
            pairs = ((typed, kept[label_key(typed)]) for typed in self._typed)
            merged = some([f"{typed!r} as {name!r}" for typed, name in pairs if typed != name])
            log.warning(f"Labels that differ only in case or spacing count as one: read {merged}.")
