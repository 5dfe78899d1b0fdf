"""How lower layers spread work without knowing of processes or clusters."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")

# Like the built-in: lazy, and in order. The function and the items must pickle.
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_map: ContextVar[Map] = ContextVar("map", default=map)


def current_map() -> Map:
    return _map.get()


@contextmanager
def mapped_by(function: Map) -> Iterator[None]:
    token = _map.set(function)
    try:
        yield
    finally:
        _map.reset(token)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch
