"""What search finds a text by: the analyzer's words, and acronyms as they are written.

In lower case, WHO and IT would be dropped as stop words.
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

from isthmus._text import analyzer
from isthmus._text.analyzer import Token

_LETTER = "[A-Za-zÀ-ɏＡ-Ｚａ-ｚ]"
_ACRONYM = re.compile(rf"(?<!{_LETTER})(?:[A-ZＡ-Ｚ]{{2,6}}|[A-Z](?:\.[A-Z]){{1,5}})(?!{_LETTER})")
_SHOUTED = re.compile(r"[A-Z]+(?: [A-Z]+){3}")
_LINKS = frozenset({"and", "for", "of", "on", "the"})


def acronyms(text: str) -> Iterator[Token]:
    """A text in capitals has none."""
    if not (text.isupper() and _SHOUTED.search(text)):
        for match in _ACRONYM.finditer(text):
            word = normalize("NFKC", match[0]).replace(".", "")
            yield Token(word, word, *match.span())


def undotted(query: str) -> str:
    """U.S. is one word, and not two letters."""
    return _ACRONYM.sub(lambda match: match[0].replace(".", ""), query)


def words(text: str, lang: str) -> list[str]:
    return analyzer.words(text, lang) + [token.word for token in acronyms(text)]


def tokens(text: str, lang: str) -> list[Token]:
    return [*analyzer.tokens(text, lang), *acronyms(text)]


def acronym_of(name: str) -> str | None:
    """UN for "United Nations", and for "UN". None for what is no name of several words."""
    if _ACRONYM.fullmatch(name):
        return name
    initials = "".join(word[0] for word in name.split() if word not in _LINKS)
    return initials if _ACRONYM.fullmatch(initials) else None
