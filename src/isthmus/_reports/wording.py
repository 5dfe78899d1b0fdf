"""What several parts of a report say alike."""

from collections.abc import Iterable

from isthmus._core.language_codes import language_name
from isthmus._core.wording import joined

CALIBRATED = ("auto", "fast")  # the methods whose confidence aims at the chance of being right


def language_names(codes: Iterable[str]) -> str:
    return joined(map(language_name, codes))
