"""Fields inside a JSON row, named by dotted paths such as `data.text` and `answers.0.label`."""

from collections.abc import Iterator, Mapping
from typing import Any

_DEPTH = 4  # how far in a usual name is looked for


def field(row: Mapping[str, Any], path: str) -> Any:
    """The value at `path`, or KeyError. An empty list or a null on the way gives None."""
    return row[path] if path in row else _inside(row, path.split("."))


def has_field(row: Mapping[str, Any], path: str) -> bool:
    try:
        field(row, path)
    except KeyError:
        return False
    return True


def inner_paths(row: Mapping[str, Any], prefix: str = "", depth: int = _DEPTH) -> Iterator[str]:
    """The paths to the values in the row's inner objects, not going through lists."""
    for name, value in row.items():
        if isinstance(value, dict) and depth > 1:
            yield from inner_paths(value, f"{prefix}{name}.", depth - 1)
        elif prefix:
            yield prefix + name


def _inside(value: Any, steps: list[str]) -> Any:
    """At a list, a number picks one item, and a name gathers that field from all that have it."""
    if not steps:
        return value
    if value is None or value == []:
        return None
    if isinstance(value, Mapping):
        # A key may have dots of its own.
        for end in range(1, len(steps) + 1):
            if (key := ".".join(steps[:end])) in value:
                return _inside(value[key], steps[end:])
    elif isinstance(value, list):
        if steps[0].isdecimal():
            return _inside(value[int(steps[0])], steps[1:]) if int(steps[0]) < len(value) else None
        return _gathered(value, steps)
    raise KeyError(steps[0])


def _gathered(items: list[Any], steps: list[str]) -> list[Any] | None:
    found = []
    for item in items:
        try:
            found.append(_inside(item, steps))
        except KeyError:
            continue
    if not found:
        raise KeyError(steps[0])
    parts = [x if isinstance(x, list) else [x] for x in found if x is not None]
    return [x for part in parts for x in part] if parts else None
