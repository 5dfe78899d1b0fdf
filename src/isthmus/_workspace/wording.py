"""What the workspace's messages have in common."""

from collections.abc import Sequence

from isthmus._core.errors import Error
from isthmus._core.wording import counted


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(map(repr, names[:most])) + (", ..." if len(names) > most else "")


def refuse_loss(labels: int, allowed: float, what: str) -> None:
    """Undo the transaction if it deletes more labels than are `allowed`."""
    if labels > allowed:
        raise Error(
            f"Removing {what} would delete {counted(labels, 'label')}, so nothing was changed. "
            "To delete labels too, add --force (force=True in Python)."
        )
