"""What search needs of a lexicon, kept with the index so that a search need not load it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from isthmus._core.archive import State
from isthmus._models.lexicons.compact import CompactTable, compact
from isthmus._passages.search_index import Index
from isthmus._passages.search_terms import acronym_of
from isthmus._text.negation import holds_negation

if TYPE_CHECKING:
    from isthmus._models.lexicons.lexicon import Lexicon

# Two letters are the initials of many names, as AI is of Apple Inc. They stand only for one that
# the dictionary mentions this often, such as Hong Kong.
_WELL_KNOWN = 8
_TWO_WORDS = re.compile(r"[A-Z]\w+ [A-Z]\w+")


class SearchLexicon:
    """`identity` differs wherever the lexicon does."""

    def __init__(self, index: Index, lexicon: Callable[[], "Lexicon"], identity: str) -> None:
        self._index, self._lexicon, self._identity = index, lexicon, identity
        self.reversed = cache(self._reverse)
        self.acronyms = cache(self._find_acronyms)

    def table(self, source: str, target: str) -> CompactTable | None:
        return self._tables.get((source, target))

    def partners(self, lang: str) -> set[str]:
        """The languages that `lang` translates to or from."""
        return {other for pair in self._tables if lang in pair for other in pair} - {lang}

    def _reverse(self, lang: str, partner: str) -> CompactTable | None:
        """For each term of `partner`, how likely each of the passages' terms is to mean it."""
        if self.table(lang, partner) is None:
            return None

        def derive() -> State:
            table = self._lexicon().tables[lang, partner]
            held = set(self._index.words(lang)[1])
            terms = sorted(x for x in held if x in table.rows or not holds_negation(x, lang))
            meanings, probabilities = table.matrix(terms)
            return compact(meanings, terms, probabilities.T.tocsr())

        return CompactTable(self._index.derived(f"{lang}-{partner}", self._identity, derive))

    def _find_acronyms(self, lang: str) -> dict[str, list[str]]:
        """For each acronym, the terms of `lang` whose English name it is short for."""

        def derive() -> State:
            found, entries = defaultdict(list), self._lexicon().tables[lang, "en"].senses
            mentions = Counter(_TWO_WORDS.findall("/".join(entries.values())))
            for term, senses in entries.items():
                for name in senses.split("/"):
                    if name[:1].isupper() and (acronym := acronym_of(name)):
                        if len(acronym) > 2 or acronym == name or mentions[name] >= _WELL_KNOWN:
                            found[acronym].append(term)
                        if acronym == name:  # so usual that people type it in lower case
                            found[acronym.lower()].append(term)
            return {"terms": found}

        if self.table(lang, "en") is None:
            return {}
        return self._index.derived(f"{lang}-acronyms", self._identity, derive)["terms"]

    @cached_property
    def _tables(self) -> dict[tuple[str, ...], CompactTable]:
        def derive() -> State:
            return {
                " ".join(pair): compact(table.sources, table.targets, table.probabilities)
                for pair, table in self._lexicon().tables.items()
            }

        state = self._index.derived("lexicon", self._identity, derive)
        return {tuple(pair.split()): CompactTable(table) for pair, table in state.items()}
