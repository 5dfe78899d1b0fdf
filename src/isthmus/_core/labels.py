"""Labels as people type them: `Sport`, `sport` and `sport ` are one."""

import unicodedata

from isthmus._core.errors import log


def label_key(label: str) -> str:
    """What all spellings of a label have in common."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


class Spellings:
    """Maps each label to the first spelling of it that was seen, and a blank one to None."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._seen: dict[str, str] = {}

    def __call__(self, label: str | None) -> str | None:
        if label is None or not label.strip():
            return None
        if label not in self._seen:
            self._seen[label] = self._first.setdefault(label_key(label), label.strip())
        return self._seen[label]

    def warn(self) -> None:
        """Log one warning for all the spellings that were merged."""
        merged = [f"{typed!r} as {kept!r}" for typed, kept in self._seen.items() if typed != kept]
        if len(self._seen) > len(self._first):
            shown = ", ".join(merged[:5]) + (", and more" if len(merged) > 5 else "")
            log.warning(f"Labels that differ only in case or spacing count as one: read {shown}.")
