"""What search needs of a lexicon, kept with the index so that a search need not load it."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from isthmus._core.archive import State
from isthmus._models.lexicons.compact import CompactTable, compact
from isthmus._passages.search_index import Index

if TYPE_CHECKING:
    from isthmus._models.lexicons.lexicon import Lexicon


class SearchLexicon:
    """`identity` differs wherever the lexicon does."""

    def __init__(self, index: Index, lexicon: Callable[[], "Lexicon"], identity: str) -> None:
        self._index, self._lexicon, self._identity = index, lexicon, identity
        self.reversed = cache(self._reverse)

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
            terms = sorted(set(self._index.words(lang)[1]))
            meanings, probabilities = self._lexicon().tables[lang, partner].matrix(terms)
            return compact(meanings, terms, probabilities.T.tocsr())

        return CompactTable(self._index.derived(f"{lang}-{partner}", self._identity, derive))

    @cached_property
    def _tables(self) -> dict[tuple[str, ...], CompactTable]:
        def derive() -> State:
            return {
                " ".join(pair): compact(table.sources, table.targets, table.probabilities)
                for pair, table in self._lexicon().tables.items()
            }

        state = self._index.derived("lexicon", self._identity, derive)
        return {tuple(pair.split()): CompactTable(table) for pair, table in state.items()}
