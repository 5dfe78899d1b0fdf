"""A label and its author. As people type them, `Sport` and `sport.` are one, as are 1 and 1.0."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, NamedTuple

from isthmus._core.errors import Error, log, some
from isthmus._core.limits import LABELS
from isthmus._core.records import Document

NONE = "none of these"  # what a person writes for a document that fits no label
UNSURE = "cannot tell"

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\u0640]")
_BLANK = r"[\s\u200b\u2060\ufeff]"
_EDGES = re.compile(rf"\A{_BLANK}+|(?<!{_BLANK}){_BLANK}+\Z")
_FULL_STOP = re.compile(r"(?<=[^\s.。]) ?[.。۔।]\Z|(?<=\w) ?[,;、،!]\Z")
_QUOTED = re.compile(r"""\A["'“‘]([^"'“”]+)["'”]\Z""")
_WHOLE_NUMBER = re.compile(r"\A(-?\d+)\.0+\Z")  # a column with a gap turns 1 into 1.0
# Arabic and Persian keyboards have their own yeh and kaf, and word processors curl an apostrophe.
_KEYBOARDS = str.maketrans("يىك’", "ییک'")
_BETWEEN_TAGS = re.compile(r"[;；]|(?<=\w)#(?=\w)")  # doccano writes a#b


class Author(NamedTuple):
    """A "teacher" is a language model, and the "model" is Isthmus. `name` tells coders apart."""

    kind: Literal["person", "teacher", "model"] = "person"
    name: str = ""


PERSON, MODEL = Author(), Author("model")


@dataclass(frozen=True, slots=True)
class Label:
    """What one author says of one item, which may be known by its id or its text alone.

    `variable` is "" in a study with only one. An empty `value` says that none of the labels fits,
    and None that the item is not labelled yet. A `blind` label was given in a random sample, with
    no answer in sight: it tests, and never teaches. A label `of_target` is of a document that is
    to be classified, and any other is of an example. `place` says where it was read.
    """

    item: Document
    variable: str
    value: tuple[str, ...] | None
    author: Author = PERSON
    blind: bool = False
    of_target: bool = False
    place: str = ""


@lru_cache(4096)
def label_key(label: str) -> str:
    """What all spellings of a label have in common."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFKC", label)).translate(_KEYBOARDS)
    bare = _QUOTED.sub(r"\1", " ".join(visible.casefold().split()))
    return _WHOLE_NUMBER.sub(r"\1", _FULL_STOP.sub("", bare))


def trimmed(label: str) -> str:
    """Without the spaces around it, even those of no width."""
    return _EDGES.sub("", label)


def split_tags(cell: str) -> tuple[str, ...]:
    """The tags of `a; b`. "none of these" is no tag."""
    tags = map(trimmed, _BETWEEN_TAGS.split(cell))
    return tuple(tag for tag in tags if label_key(tag) not in ("", NONE))


_ANY_SEPARATOR = re.compile("[;；#|,，、]")
# What else may differ from a known label. A spreadsheet saves the code 000 as 0.
_JOINTS = re.compile(r"(?<=\w)[ _-]+(?=[^\W\d])|\A[\"'“‘]|[\"'”]\Z|\A0+(?=\d)")
_MISSING = {"na", "n/a", "#n/a", "nan", UNSURE}  # unless it is a label
_ALIKE = 0.8  # of difflib's ratio: one slip in a word of five letters


class Vocabulary:
    """Spells labels as the `known` ones are. It refuses any other, unless it is not `closed`."""

    def __init__(
        self, known: Iterable[str] = (), *, tags: bool = False, closed: bool = True
    ) -> None:
        self.tags, self._closed = tags, closed
        self._names = {label_key(name): name for name in known}
        self._given = dict(self._names)
        self._typed: Counter[str] = Counter()

    def spell(self, label: Label) -> tuple[str, ...] | None:
        """The label's value, with tags apart. None if the item is not labelled after all."""
        cells = [cell for cell in label.value or () if not self._is_missing(cell)]
        if label.value is None or (label.value and not cells):
            return None
        try:
            names = (self._name(part) for cell in cells for part in self._parts(cell))
            return tuple(dict.fromkeys(filter(None, names)))
        except Error as error:
            raise Error(f"{label.place or 'A label'}: {error}") from None

    def admit(self, typed: str) -> str:
        if len(self._names) == LABELS and label_key(typed) not in self._names:
            raise Error(
                f"there are more than the limit of {LABELS:,} labels. "
                "Check that the right column is read as the label."
            )
        return self._names.setdefault(label_key(typed), trimmed(typed))

    def names(self) -> dict[str, str]:
        """For each key, the known spelling, or else the one that was typed most often."""
        return self._names | usual_spellings(self._typed) | self._given

    def warn(self) -> None:
        """Log one warning for all the spellings that were merged."""
        names = self.names()
        pairs = ((typed, names[label_key(typed)]) for typed in self._typed)
        if merged := [f"{typed!r} as {name!r}" for typed, name in pairs if typed != name]:
            log.warning(
                "Labels that differ only in case, spacing or punctuation count as one: "
                f"read {some(merged)}."
            )

    def _is_missing(self, cell: str) -> bool:
        key = label_key(cell)
        marks = _MISSING if self._closed else {"#n/a", UNSURE}
        return not key or (key in marks and key not in self._names)

    def _parts(self, cell: str) -> Sequence[str]:
        if not self.tags or label_key(cell) in self._names:
            return [cell]
        parts = loose_tags(cell)
        if self._closed and all(label_key(part) in self._names for part in parts):
            return parts
        return split_tags(cell)

    def _name(self, typed: str) -> str | None:
        key = label_key(typed)
        if key == NONE and key not in self._names:
            return None
        if key in self._names or not self._closed:
            self._typed[typed] += 1
            return self._names.get(key) or self.admit(typed)
        bare = _JOINTS.sub("", key)
        alike = [name for own, name in self._names.items() if _JOINTS.sub("", own) == bare]
        if len(alike) != 1:
            raise Error(self._unknown(typed))
        return alike[0]

    def _unknown(self, typed: str) -> str:
        if len(parts := loose_tags(typed)) > 1 and {*map(label_key, parts)} <= self._names.keys():
            return f"{typed!r} is several labels. Keep one, or classify with --multi-label."
        near = nearest(typed, self._names.values(), 0)
        return (
            f"there is no label {typed!r}; the nearest is {near!r}. Mend its spelling, write "
            f'"{NONE}", or add it to the codebook or the examples.'
        )


def usual_spellings(typed: Counter[str]) -> dict[str, str]:
    """For each key, the commonest. Of equals, the first with no full stop or wide letters."""

    def rank(name: str) -> tuple[int, bool]:
        return -typed[name], name != _FULL_STOP.sub("", unicodedata.normalize("NFKC", name))

    return {label_key(name): trimmed(name) for name in sorted(typed, key=rank)[::-1]}


def loose_tags(cell: str) -> tuple[str, ...]:
    """The parts of `a, b` or `a | b` too, which may as well be one label."""
    return split_tags(_ANY_SEPARATOR.sub(";", cell))


def nearest(typed: str, known: Iterable[str], least: float = _ALIKE) -> str | None:
    """The known label of which `typed` may be a misspelling."""
    names = {label_key(name): name for name in known}
    return next((names[x] for x in get_close_matches(label_key(typed), names, 1, least)), None)
