"""Translation probabilities between terms, and their file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from scipy import sparse

from isthmus._core.archive import State, read_archive, write_archive
from isthmus._core.arrays import Array, Sparse, row_shares
from isthmus._core.atomic import StrPath
from isthmus._models.lexicons.compact import known_parts, packed, unpacked
from isthmus._text.counts import columns_of, count, one_each

FORMAT_VERSION = 2

MOST_SENSES = 4
NO_GLOSS = "-"  # the one sense of a word that is better left without a gloss

_LATIN = re.compile("[0-9a-z\u00c0-\u024f]+")
_LATER_SENSE = 0.3  # the weight of a dictionary's sense, against the one before it
_UNLIKELY = 0.1  # a translation with less probability is no gloss


@dataclass(frozen=True)
class Table:
    """One direction: `probabilities[i, j]` is p(targets[j] | sources[i]).

    `glosses`, where a dictionary gave them, holds each source's senses as written: the usual one
    first, with a slash between them.
    """

    sources: list[str]
    targets: list[str]
    probabilities: Sparse
    glosses: Iterable[str] = ()

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each source that has a translation."""
        filled = np.diff(self.probabilities.indptr).tolist()
        return dict(compress(zip(self.sources, range(len(filled)), strict=True), filled))

    @cached_property
    def senses(self) -> dict[str, str]:
        return dict(zip(self.sources, self.glosses, strict=False))

    def matrix(self, vocabulary: Sequence[str]) -> tuple[list[str], Sparse]:
        """The terms that `vocabulary` translates to, and the matrix that translates its counts.

        A term that the table lacks is tried as its parts. Failing that, one in Latin letters
        passes through, and any other gets an empty row.
        """
        rows, columns, shares, passing = [], [], [], []
        for row, term in enumerate(vocabulary):
            parts = self.parts(term)
            for part in parts:
                rows.append(row)
                columns.append(self.rows[part])
                shares.append(len(part) / len(term))
            passing.append([term] if not parts and _LATIN.fullmatch(term) else [])
        shape = (len(vocabulary), len(self.sources))
        translated = sparse.csr_array((shares, (rows, columns)), shape=shape) @ self.probabilities
        used = np.unique(translated.indices)
        names, passed = count(passing)
        targets, merge = one_each([*(self.targets[j] for j in used.tolist()), *names])
        return targets, sparse.hstack([translated[:, used], passed], format="csr") @ merge

    def parts(self, term: str) -> list[str]:
        """The term if the table has it, else the longest known pieces of an unspaced word."""
        return known_parts(term, self.rows)

    def known(self, vocabulary: Sequence[str]) -> Array:
        """Which terms are translated, or need no translation: what coverage counts."""
        sample = self.sources[:: len(self.sources) // 100 + 1]
        names_stand_out = 2 * sum(map(str.isascii, sample)) < len(sample)
        neutral = _LATIN.fullmatch if names_stand_out else str.isdigit
        return np.array([bool(self.parts(term) or neutral(term)) for term in vocabulary], bool)

    def row(self, term: str) -> dict[str, float]:
        """The translations of a term that is in `rows`."""
        matrix, row = self.probabilities, self.rows[term]
        held = slice(matrix.indptr[row], matrix.indptr[row + 1])
        pairs = zip(matrix.indices[held].tolist(), matrix.data[held].tolist(), strict=True)
        return {self.targets[column]: p for column, p in pairs}

    def translations(self, term: str) -> list[tuple[str, float]]:
        """The likeliest first."""
        targets, matrix = self.matrix([term])
        pairs = [(targets[j], float(p)) for j, p in zip(matrix.indices, matrix.data, strict=True)]
        return sorted(pairs, key=lambda pair: (-pair[1], pair[0]))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Tables by (source, target) language. `spellings[lang][term]` is a whole word for a stem."""

    tables: Mapping[tuple[str, str], Table]
    spellings: Mapping[str, Mapping[str, str]]
    origin: str

    def table(self, source: str | None, target: str | None) -> Table | None:
        return self.tables.get((source or "", target or ""))

    def spelling(self, term: str, lang: str) -> str:
        return self.spellings.get(lang, {}).get(term, term)

    def senses(self, term: str, source: str | None, target: str) -> dict[str, float]:
        """Whole words for a term, each with its weight, the heaviest first.

        They are a dictionary's senses if it has any, else the likeliest translations.
        """
        table = self.table(source, target)
        if table and (written := table.senses.get(term)):
            senses = [] if written == NO_GLOSS else written.split("/")
            return {sense: _LATER_SENSE**place for place, sense in enumerate(senses)}
        row = table.row(term) if table and term in table.rows else {}
        likeliest = sorted(row, key=row.__getitem__, reverse=True)[:MOST_SENSES]
        return {self.spelling(x, target): row[x] for x in likeliest if row[x] >= _UNLIKELY}

    def state(self) -> State:
        tables = [
            {
                "languages": pair,
                "sources": packed(table.sources),
                "targets": packed(table.targets),
                "probabilities": table.probabilities,
                "glosses": packed(table.glosses),
            }
            for pair, table in self.tables.items()
        ]
        spellings = {
            lang: {"terms": packed(words), "words": packed(words.values())}
            for lang, words in self.spellings.items()
        }
        return {"tables": tables, "stems": spellings, "origin": self.origin}

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Format 1 has lists for the packed strings, and `spellings` for `stems`."""
        tables = {
            tuple(table["languages"]): Table(
                _unpacked(table["sources"]),
                _unpacked(table["targets"]),
                table["probabilities"],
                _Unread(table["glosses"]),
            )
            for table in state["tables"]
        }
        if "spellings" in state:
            return cls(tables, state["spellings"], state["origin"])
        spellings = {
            lang: dict(zip(_unpacked(x["terms"]), _unpacked(x["words"]), strict=True))
            for lang, x in state["stems"].items()
        }
        return cls(tables, spellings, state["origin"])

    def save(self, path: StrPath) -> None:
        write_archive(path, "lexicon", FORMAT_VERSION, self.state())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return read_archive(path, "lexicon", FORMAT_VERSION, cls.from_state)


def blend(lexicons: Sequence[Lexicon]) -> Lexicon:
    """Each term's translations are the mean of those in the lexicons that know it."""
    pairs = dict.fromkeys(pair for lexicon in lexicons for pair in lexicon.tables)
    tables = {
        pair: _mean([lexicon.tables[pair] for lexicon in lexicons if pair in lexicon.tables])
        for pair in pairs
    }
    spellings: dict[str, dict[str, str]] = {}
    for lexicon in reversed(lexicons):
        for lang, words in lexicon.spellings.items():
            spellings.setdefault(lang, {}).update(words)
    return Lexicon(tables, spellings, " + ".join(lexicon.origin for lexicon in lexicons))


def _mean(tables: Sequence[Table]) -> Table:
    sources, rows = _merge(table.sources for table in tables)
    targets, columns = _merge(table.targets for table in tables)
    stacked = sparse.block_diag([table.probabilities for table in tables], format="csr")
    glosses, places = [""] * len(sources), columns_of(sources)
    for table in reversed(tables):
        for source, gloss in zip(table.sources, table.glosses, strict=False):
            glosses[places[source]] = gloss or glosses[places[source]]
    return Table(sources, targets, row_shares((rows.T @ stacked @ columns).tocsr()), glosses)


def _merge(vocabularies: Iterable[list[str]]) -> tuple[list[str], Sparse]:
    return one_each([term for vocabulary in vocabularies for term in vocabulary])


@dataclass(frozen=True, eq=False)
class _Unread:
    """Stored strings that most runs never look at."""

    stored: Array | list[str]

    def __iter__(self) -> Iterator[str]:
        return iter(_unpacked(self.stored))


def _unpacked(stored: Array | list[str]) -> list[str]:
    return stored if isinstance(stored, list) else unpacked(stored)
