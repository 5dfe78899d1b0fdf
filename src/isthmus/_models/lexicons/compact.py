"""Looking up a few terms, in a form of table that opens in milliseconds and without SciPy."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

import numpy as np

from isthmus._core.archive import State
from isthmus._core.arrays import Array, Sparse
from isthmus._text.scripts import HAN, KANA, SOUTHEAST_ASIAN

_UNSPACED = re.compile(f"[{HAN}{KANA}{SOUTHEAST_ASIAN}]+")
_LONGEST_PART = 8


class CompactTable:
    """Made from what `compact` gives. It holds the terms that have a translation."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __contains__(self, term: object) -> bool:
        return self._number(str(term)) is not None

    def row(self, term: str) -> dict[str, float]:
        """The probability of each translation; empty for an unknown term."""
        if (number := self._number(term)) is None:
            return {}
        cells = slice(*self._state["ends"][number : number + 2])
        columns, values = (self._state[name][cells].tolist() for name in ("columns", "values"))
        return {self._targets[column]: p for column, p in zip(columns, values, strict=True)}

    def _number(self, term: str) -> int | None:
        number = bisect_left(self._sources, term)
        return number if self._sources[number : number + 1] == [term] else None

    @cached_property
    def _sources(self) -> list[str]:
        return unpacked(self._state["sources"])

    @cached_property
    def _targets(self) -> list[str]:
        return unpacked(self._state["targets"])


def compact(sources: Sequence[str], targets: Sequence[str], probabilities: Sparse) -> State:
    filled = np.flatnonzero(np.diff(probabilities.indptr)).tolist()
    order = sorted(filled, key=sources.__getitem__)
    rows = probabilities[np.array(order, int)]
    return {
        "sources": packed([sources[row] for row in order]),
        "targets": packed(targets),
        "ends": rows.indptr,
        "columns": rows.indices,
        "values": rows.data,
    }


def known_parts(term: str, known: Container[str]) -> list[str]:
    """The term if it is known, else the longest known pieces of an unspaced word."""
    if term in known:
        return [term]
    found, start = [], 0 if _UNSPACED.fullmatch(term) else len(term)
    while start < len(term):
        part = term[start : start + _LONGEST_PART]
        while part and part not in known:
            part = part[:-1]
        found += [part] if part else []
        start += len(part) or 1
    return found


def packed(strings: Iterable[str]) -> Array:
    """UTF-8, with a NUL before each string. It is read many times faster than a list in JSON."""
    return np.frombuffer("\0".join(["", *strings]).encode(), np.uint8)


def unpacked(stored: Array) -> list[str]:
    return stored.tobytes().decode().split("\0")[1:]
