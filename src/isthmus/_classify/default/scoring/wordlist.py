"""The words that a model which stands alone knows. It keeps their glosses, having no bridges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

from isthmus._classify.privacy import HashedWords
from isthmus._core.arrays import Array

# The glosses of (term, word) pairs in a language.
Glosses = Callable[[Sequence[tuple[str, str]], str], list[str | None]]


@dataclass(frozen=True)
class Wordlist:
    """One language's. `terms` are the stems of `words`, and `glosses_at` takes places in those."""

    lang: str
    words: HashedWords
    terms: HashedWords
    glosses_at: Callable[[Sequence[int]], list[str | None]]

    @classmethod
    def of(cls, lang: str, words: list[str], glosses: Glosses) -> Self:
        """Glosses are slow to make, so they wait until they are shown or saved."""
        terms = _stems(words, lang)

        def glosses_at(places: Sequence[int]) -> list[str | None]:
            return glosses([(terms[i], words[i]) for i in places], lang)

        return cls(lang, HashedWords.of(words), HashedWords.of(terms), glosses_at)

    @classmethod
    def stored(
        cls, lang: str, words: list[str] | Array, terms: Array | None, glosses: list[str | None]
    ) -> Self:
        """Format 2 has the words spelled out, and no terms."""
        hashed = HashedWords.of(_stems(list(words), lang) if terms is None else terms)
        return cls(lang, HashedWords.of(words), hashed, lambda at: [glosses[i] for i in at])

    def knows(self, text: str) -> bool:
        from isthmus._text.addresses import without_addresses
        from isthmus._text.analyzer import terms

        return bool((self.terms.places(terms(without_addresses(text), self.lang)) >= 0).any())

    def listed(self, words: Sequence[str]) -> list[str]:
        return list(compress(words, self.words.places(words) >= 0))

    def glosses(self, pairs: Sequence[tuple[str, str]], lang: str) -> list[str | None]:
        """For words that are `listed`."""
        return self.glosses_at(self.words.places(word for _, word in pairs).tolist())

    def all_glosses(self) -> list[str | None]:
        return self.glosses_at(range(len(self.words)))


def _stems(words: list[str], lang: str) -> list[str]:
    from isthmus._text.analyzer import stems  # slow to import, and scoring does without it

    return stems(words, lang)
