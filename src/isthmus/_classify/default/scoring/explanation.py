"""The words of a text that argue most for its answer. Each word is scored as a text of its own."""

from collections.abc import Sequence

import numpy as np

from isthmus._classify.default.scoring.wordlist import Glosses
from isthmus._classify.model import WORDS_SHOWN, Clue
from isthmus._core.arrays import Array
from isthmus._text.addresses import without_addresses
from isthmus._text.analyzer import stems, words


def words_of(text: str, lang: str) -> list[str]:
    """One for each of its terms."""
    found = sorted(set(words(without_addresses(text), lang)), reverse=True)
    return list(dict(zip(stems(found, lang), found, strict=True)).values())


def strongest_words(
    held: Sequence[str], scores: Array, answer: int, lang: str, glosses: Glosses
) -> list[Clue]:
    """`scores` has each word's log odds. A weight is about what the word adds to the text's."""
    pulls = scores[:, answer] / np.sqrt(len(held) or 1)
    best = [i for i in np.argsort(-pulls, kind="stable")[:WORDS_SHOWN] if pulls[i] > 0]
    shown = [held[i] for i in best]
    pairs = list(zip(stems(shown, lang), shown, strict=True))
    return [
        Clue(term, gloss, float(pulls[i]))
        for i, (term, _), gloss in zip(best, pairs, glosses(pairs, lang), strict=True)
    ]
