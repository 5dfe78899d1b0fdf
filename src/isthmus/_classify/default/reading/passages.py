"""Cut a long document into passages that are about as long as the examples."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from isthmus._core.limits import READ_CHARACTERS

_USUAL = 120  # letters of a sentence, which stands in where there are no examples
_STEP = 40  # letters; sizes are rounded to it, so that one more example cuts the same passages
_LONGEST = 640  # letters, about what an encoder reads
_LONG_SHARE = 0.05  # of a collection; with fewer long documents, it is read as it is
_CLAUSE = re.compile(r".+?(?:[，；、،]|[,;]\s|$)", re.S)
_WIDE = re.compile("[\u2e80-\ud7af]")  # a character of these says as much as three letters


class Cutter(NamedTuple):
    """A text of more than `longest` letters is cut into passages of about `size`."""

    size: int
    longest: int

    @classmethod
    def of(cls, examples: Sequence[str], target: Sequence[str]) -> Self | None:
        """None if the target's texts are not much longer than the examples."""
        usual, long = np.quantile([*map(_letters, examples)] or [_USUAL], [0.5, 0.9])
        size = _STEP * int(np.ceil(min(usual, _LONGEST) / _STEP))
        longest = max(3 * size, _STEP * int(np.ceil(1.5 * long / _STEP)))
        is_needed = sum(_letters(text) > longest for text in target) > _LONG_SHARE * len(target)
        return cls(size, longest) if is_needed else None

    def __call__(self, text: str, lang: str) -> list[str]:
        """Whole sentences, but for long ones, which in many reviews run on with commas."""
        from isthmus._passages.sentences import sentences  # most saved models never need it

        text = text[:READ_CHARACTERS]
        if _letters(text) <= self.longest:
            return [text]
        passages = [""]
        for start, end in sentences(text, lang):
            is_long = _letters(text[start:end]) > 2 * self.size
            passages[-1] += " "
            for number, part in enumerate(
                _CLAUSE.findall(text, start, end) if is_long else [text[start:end]]
            ):
                if _letters(passages[-1]) > self.size * (0.75 if number else 0.25):
                    passages.append("")
                passages[-1] += part
        return [each.strip() for each in passages]


def _letters(text: str) -> int:
    return len(text) + 2 * len(_WIDE.findall(text, 0, READ_CHARACTERS))
