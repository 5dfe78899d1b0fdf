"""What a lexicon makes of a word that a person types."""

from typing import NamedTuple

from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._text.analyzer import tokens


class Translation(NamedTuple):
    word: str
    lang: str
    translation: str
    to: str
    probability: float


def look_up(lexicon: Lexicon, text: str, top: int) -> list[Translation]:
    """The likeliest translations of each word of `text`, in every direction that knows it."""
    return [
        Translation(token.word, source, lexicon.spelling(term, target), target, probability)
        for (source, target), table in lexicon.tables.items()
        for token in tokens(text, source)
        if table.parts(token.term)
        for term, probability in table.translations(token.term)[:top]
    ]
