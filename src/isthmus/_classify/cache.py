"""Work that can be kept from one fit to the next."""

from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Cache:
    """The last result of each function. Its caller owns it: a run, or an open topic.

    It holds the texts, and is for one thread at a time. No answer depends on it.
    """

    def __init__(self) -> None:
        self._last: dict[object, tuple[object, Any]] = {}

    def __call__(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if function not in self._last or self._last[function][0] != arguments:
            self._last[function] = arguments, function(*arguments)
        return self._last[function][1]
