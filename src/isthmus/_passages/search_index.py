"""A BM25 index of passages, in tantivy. It is derived: whenever in doubt, it is made again."""

import json
import math
import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import NamedTuple, Protocol

import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from isthmus._core import progress
from isthmus._core.errors import log
from isthmus._core.version import __version__
from isthmus._text import analyzer

NO_LANGUAGE = "und"  # ISO 639's code for undetermined, here for text without letters

# Another release may analyze text differently, so an index serves only the one that made it.
_MADE_BY = f"{__version__} {metadata.version('tantivy')}"
_MANIFEST = "manifest.json"
_WRITER_BYTES = 64_000_000
# Deleted passages count in tantivy's statistics until it merges. Past this share, start afresh.
_MOST_DELETED = 0.02
_OTHER_TERMS = 0.2  # what the rest of a group adds to its best term: at 1, synonyms drown the query


class Entry(NamedTuple):
    key: int
    lang: str
    text: str


class Corpus(Protocol):
    """The passages to index. A key never stands for two texts."""

    def revision(self) -> int:
        """A number that changes whenever the passages do."""

    def keys(self) -> Sequence[int]: ...

    def entries(self, keys: Sequence[int]) -> Iterable[Entry]: ...


def _schema() -> tantivy.Schema:
    """Terms and words carry their language, as in "en:run", so each language has its own counts."""
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", indexed=True, fast=True)
    builder.add_text_field("lang", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="basic")
    return builder.build()


_SCHEMA = _schema()


def idf(frequency: float, size: int) -> float:
    return math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))


class Index:
    """The passages as they were at one `revision`. `sizes` counts those of each language."""

    def __init__(self, index: tantivy.Index, revision: int) -> None:
        index.config_reader("manual")
        self._searcher = index.searcher()
        self.revision = revision
        self.sizes = dict(sorted(self._searcher.terms_with_prefix("lang", "")))

    def frequency(self, term: str, lang: str) -> int:
        """The number of passages that hold the term."""
        return self._searcher.doc_freq("terms", f"{lang}:{term}")

    def words(self, lang: str) -> list[str]:
        """The vocabulary before stemming, the most widespread first."""
        found = self._searcher.terms_with_prefix("words", f"{lang}:")
        return [word[len(lang) + 1 :] for word, _ in sorted(found, key=lambda pair: -pair[1])]

    def best(
        self, groups: Iterable[Mapping[str, float]], needed: Iterable[str], lang: str, count: int
    ) -> dict[int, float]:
        """Scores by key, the best first, of passages that hold one of the `needed` terms.

        A term scores its weight times its saturated frequency, and a group what its best term does.
        """
        any_needed = Query.term_set_query(_SCHEMA, "terms", [f"{lang}:{term}" for term in needed])
        clauses = [(Occur.Must, Query.const_score_query(any_needed, 0))]
        for group in groups:
            terms = [self._weighted(term, weight, lang) for term, weight in group.items()]
            clauses.append((Occur.Should, Query.disjunction_max_query(terms, _OTHER_TERMS)))
        query = Query.boolean_query(clauses)
        hits = self._searcher.search(query, min(count, self.sizes[lang]), count=False).hits
        return dict(zip(self._keys(hits), [score for score, _ in hits], strict=True))

    def keys(self) -> set[int]:
        everything = self._searcher.search(Query.all_query(), self._searcher.num_docs + 1)
        return set(self._keys(everything.hits))

    def _keys(self, hits: list[tuple[float, tantivy.DocAddress]]) -> list[int]:
        keys = self._searcher.fast_field_values("key", [address for _, address in hits])
        return [int(key or 0) for key in keys]

    def _weighted(self, term: str, weight: float, lang: str) -> Query:
        """The weight takes the place of tantivy's idf, which is over all languages."""
        built_in = idf(self.frequency(term, lang), sum(self.sizes.values()))
        query = Query.term_query(_SCHEMA, "terms", f"{lang}:{term}", "freq")
        return Query.boost_query(query, weight / built_in)


def open_index(folder: Path, corpus: Corpus) -> Index:
    """An index that is up to date: the one in `folder`, or one in memory if that cannot be kept."""
    try:
        folder.mkdir(exist_ok=True)
        with FileLock(folder / "lock"):
            return _open_locked(folder / "tantivy", folder / _MANIFEST, corpus)
    except (OSError, ValueError) as error:  # tantivy reports a full disk as a ValueError
        log.warning(f"Cannot keep a search index in {folder}, so each run makes its own ({error}).")
        index, revision = tantivy.Index(_SCHEMA), corpus.revision()
        _write(index, corpus, corpus.keys(), ())
        return Index(index, revision)


def _open_locked(folder: Path, manifest: Path, corpus: Corpus) -> Index:
    revision, stored = corpus.revision(), _verified_revision(folder, manifest)
    old = None if stored is None else Index(tantivy.Index.open(str(folder)), stored)
    if old and old.revision == revision:
        return old
    keys = corpus.keys()
    held, written = (old.keys(), sum(old.sizes.values())) if old else (set(), 0)
    if not held or written - len(held.intersection(keys)) > _MOST_DELETED * len(keys):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        held = set()
    index = tantivy.Index(_SCHEMA, str(folder))
    _write(index, corpus, [key for key in keys if key not in held], held.difference(keys))
    state = {"made_by": _MADE_BY, "revision": revision, "files": dict(_checksums(folder))}
    manifest.write_text(json.dumps(state))
    return Index(index, revision)


def _verified_revision(folder: Path, manifest: Path) -> int | None:
    """None unless every byte is as it was written: tantivy itself may panic on damage."""
    try:
        state = json.loads(manifest.read_bytes())
        sound = state["made_by"] == _MADE_BY and state["files"] == dict(_checksums(folder))
        return state["revision"] if sound else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _checksums(folder: Path) -> Iterator[tuple[str, int]]:
    for path in folder.iterdir():
        if path.suffix != ".lock":
            yield path.name, zlib.crc32(path.read_bytes())


def _write(index: tantivy.Index, corpus: Corpus, new: Sequence[int], gone: Collection[int]) -> None:
    index.config_reader("manual")
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    if gone:
        writer.delete_documents_by_query(Query.term_set_query(_SCHEMA, "key", list(gone)))
    with progress.step("Indexing passages", len(new)) as advance:
        for key, lang, text in corpus.entries(new):
            words = analyzer.words(text, lang)
            document = tantivy.Document(lang=lang)
            document.add_integer("key", key)
            document.add_text("terms", _tagged(analyzer.stems(words, lang), lang))
            document.add_text("words", _tagged(words, lang))
            writer.add_document(document)
            advance(1)
    writer.commit()
    writer.wait_merging_threads()


def _tagged(terms: list[str], lang: str) -> str:
    return f" {lang}:".join(["", *terms])
