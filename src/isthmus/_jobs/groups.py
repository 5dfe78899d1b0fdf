"""The groups that columns of the predictions form."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.errors import log, some
from isthmus._core.labels import label_key, trimmed
from isthmus._formats import as_text

_DIGITS = re.compile(r"(\d{1,30})")

Key = tuple[str | None, ...]


def values_of(cells: Sequence[Any], column: str) -> list[str | None]:
    """Those that are spelled alike take the commonest spelling, and an empty one is None."""
    typed = list(map(as_text, cells))
    commonest = {label_key(x): trimmed(x) for x, _ in reversed(Counter(typed).most_common())}
    value_of = {cell: commonest[label_key(cell)] or None for cell in set(typed)}
    if merged := sorted(x for x, value in value_of.items() if value and value != x.strip()):
        pairs = some([f"{cell!r} as {value_of[cell]!r}" for cell in merged])
        log.warning(f"Values of {column!r} that are spelled alike form one group: {pairs}.")
    return [value_of[cell] for cell in typed]


def natural(value: str | None) -> tuple[Any, ...]:
    """An order with 9 before 10, and a missing value last."""
    pieces = enumerate(_DIGITS.split((value or "").casefold()))
    return value is None, [int(piece) if at % 2 else piece for at, piece in pieces], value


def numbered(keys: Sequence[Key]) -> tuple[list[Key], Array]:
    """The different keys in order, and each row's number among them."""
    ordered = sorted(set(keys), key=lambda key: tuple(map(natural, key)))
    number = {key: position for position, key in enumerate(ordered)}
    return ordered, np.array([number[key] for key in keys])
