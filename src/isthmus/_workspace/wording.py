"""What the workspace's messages have in common."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(map(repr, names[:most])) + (", ..." if len(names) > most else "")
