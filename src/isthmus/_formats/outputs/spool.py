"""Rows set aside on disk, because a table's header depends on its last row as well as its first."""

import pickle
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import IO, Any

from isthmus._formats.entries import Row
from isthmus._formats.tables.tags import joined


class LargeInteger:
    """Stands for integers that a float cannot hold."""


class ZonedTime:
    """Stands for times with a zone, which cannot share a column with others."""


class Spool:
    """`file` is a nameless temporary file, so no pickle is ever read but this object's own."""

    def __init__(self, file: IO[bytes], declared: Sequence[str]) -> None:
        self._file, self.declared = file, list(declared)
        self._types: dict[str, set[type]] = {}
        self._keys: dict[str, dict[str, Any]] = {name: {} for name in declared}
        self._length = 0

    def add(self, row: Mapping[str, Any]) -> None:
        for name, value in row.items():
            types = self._types.setdefault(name, set())
            if isinstance(value, dict) and name in self._keys:
                self._keys[name].update(value)
            elif value is not None:
                types.add(_kind(value))
        pickle.dump(dict(row), self._file)
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._length))

    @property
    def columns(self) -> list[str]:
        """Undeclared columns, then declared ones. The first declared, an id, keeps its place."""
        leading = [name for name in self._types if name not in self.declared[1:]]
        return list(dict.fromkeys([*leading, *self.declared]))

    def keys(self, column: str) -> list[str]:
        """Those of a declared column that holds mappings, such as `scores`."""
        return list(self._keys.get(column, ()))

    def holds_tags(self, column: str) -> bool:
        """A variable of tags has its strongest in a column such as `topics.label`."""
        name = "labels" if column == "llm" else re.sub(r"\.(answer|llm)$", "", column)
        is_tags = name == "labels" or f"{name}.label" in self.declared
        return is_tags and name in self.declared and column in self.declared

    def types(self, column: str) -> frozenset[type]:
        return frozenset(self._types.get(column, ()))

    def grid(self) -> Iterator[list[Any]]:
        """A header and rows of cells. A mapping is spread over columns such as `scores.sport`."""
        paths = [(name, key) for name in self.columns for key in self.keys(name) or ("",)]
        yield [f"{name}.{key}" if key else name for name, key in paths]
        for row in self:
            yield [self._cell(row.get(name), name, key) for name, key in paths]

    def _cell(self, value: Any, name: str, key: str) -> Any:
        if not value and isinstance(value, dict | list):
            return None
        if value and name.rpartition(".")[2] == "words" and name in self.declared:
            return glossed(value)
        if isinstance(value, list | tuple) and self.holds_tags(name):
            return joined(value)
        return value.get(key) if key and value else value


def _kind(value: Any) -> type:
    if type(value) is int and abs(value) >> 53:
        return str if abs(value) >> 63 else LargeInteger
    return ZonedTime if isinstance(value, datetime) and value.tzinfo else type(value)


def glossed(words: Iterable[Mapping[str, Any]]) -> str:
    """An answer's strongest words, for a cell of a table."""
    return ", ".join(f"{x['word']} ({x['gloss']})" if x["gloss"] else x["word"] for x in words)
