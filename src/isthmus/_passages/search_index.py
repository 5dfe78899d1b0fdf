"""A BM25 index of passages, in tantivy. It is derived: whenever in doubt, it is made again."""

import json
import math
import secrets
import shutil
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from isthmus._core import progress
from isthmus._core.archive import State, read_archive, write_archive
from isthmus._core.errors import Error, log
from isthmus._core.mapping import batches
from isthmus._core.version import __version__
from isthmus._passages import search_terms
from isthmus._text import analyzer

NO_LANGUAGE = "und"  # ISO 639's code for undetermined, here for text without letters

# Another release may analyze text differently, so an index serves only the one that made it.
_MADE_BY = f"{__version__} layout 6 {tantivy.__version__}"  # type: ignore[attr-defined]
_MANIFEST = "manifest.json"
_WORDS = "words.json"
_WRITER_BYTES = 64_000_000
_BURST = 1_000  # passages
# Deleted passages count in tantivy's statistics until it merges. Past this share, start afresh.
_MOST_DELETED = 0.02
_OTHER_TERMS = 0.2  # what the rest of a group adds to its best term: at 1, synonyms drown the query

# For each language, its words and the term of each, both joined by spaces.
Words = dict[str, list[str]]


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
    """Terms carry their language, as in "en:run", so each language has its own counts."""
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", indexed=True, fast=True)
    builder.add_text_field("lang", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    return builder.build()


_SCHEMA = _schema()


def idf(frequency: float, size: int) -> float:
    return math.log(1 + (size - frequency + 0.5) / (frequency + 0.5))


class Index:
    """The passages as they were at one `revision`. `sizes` counts those of each language."""

    def __init__(
        self, index: tantivy.Index, words: Words, revision: int, folder: Path | None = None
    ) -> None:
        index.config_reader("manual")
        self._searcher = index.searcher()
        self._words, self._folder, self.revision = words, folder, revision
        self.sizes = dict(sorted(self._searcher.terms_with_prefix("lang", "")))

    def frequency(self, term: str, lang: str) -> int:
        """The number of passages that hold the term."""
        return self._searcher.doc_freq("terms", f"{lang}:{term}")

    def words(self, lang: str) -> tuple[list[str], list[str]]:
        """The vocabulary before stemming, the most widespread first, and the term of each word."""
        words, terms = self._words.get(lang, ("", ""))
        return words.split(), terms.split()

    def derived(self, name: str, source: str, derive: Callable[[], State]) -> State:
        """What `derive` makes of this index and of `source`, kept until either changes."""
        if self._folder is None:
            return derive()
        path, key = self._folder / f"{name}.derived", [_MADE_BY, self.revision, source]
        with suppress(Error):
            state = read_archive(path, "derived", 1, dict)
            if state.pop("key", None) == key:
                return state
        state = derive()
        with suppress(Error, OSError):
            write_archive(path, "derived", 1, {"key": key, **state})
        return state

    def best(
        self,
        groups: Iterable[Mapping[str, float]],
        needed: Iterable[Sequence[Collection[str]]],
        lang: str,
        count: int,
    ) -> dict[int, float]:
        """Scores by key, the best first. A hit holds a term of each set in one of `needed`.

        A term scores its weight times its saturated frequency, and a group what its best term does.
        """

        def any_of(terms: Collection[str]) -> Query:
            return Query.term_set_query(_SCHEMA, "terms", [f"{lang}:{term}" for term in terms])

        ways = [Query.boolean_query([(Occur.Must, any_of(x)) for x in sets]) for sets in needed]
        any_way = Query.boolean_query([(Occur.Should, way) for way in ways])
        clauses = [(Occur.Must, Query.const_score_query(any_way, 0))]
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
            return _open_locked(folder, corpus)
    except (OSError, ValueError) as error:  # tantivy reports a full disk as a ValueError
        log.warning(f"Cannot keep a search index in {folder}, so each run makes its own ({error}).")
        index, revision = tantivy.Index(_SCHEMA), corpus.revision()
        return Index(index, _write(index, corpus, corpus.keys(), (), None), revision)


def _open_locked(folder: Path, corpus: Corpus) -> Index:
    revision, (old, place) = corpus.revision(), _stored(folder)
    if old and old.revision == revision:
        return old
    keys = corpus.keys()
    held, written = (old.keys(), sum(old.sizes.values())) if old else (set(), 0)
    if not held or written - len(held.intersection(keys)) > _MOST_DELETED * len(keys):
        # In a new place, since Windows will not delete files that a searcher still has mapped.
        old, place, held = None, folder / secrets.token_hex(4), set()
        place.mkdir()
    for other in folder.iterdir():
        if other.is_dir() and other != place:
            shutil.rmtree(other, ignore_errors=True)
    index = tantivy.Index(_SCHEMA, str(place))
    new = [key for key in keys if key not in held]
    words = _write(index, corpus, new, held.difference(keys), old)
    (place / _WORDS).write_text(json.dumps(words, ensure_ascii=False), "utf-8")
    state = {"made_by": _MADE_BY, "revision": revision, "place": place.name}
    (folder / _MANIFEST).write_text(json.dumps(state | {"files": dict(_checksums(place))}))
    return Index(index, words, revision, folder)


def _stored(folder: Path) -> tuple[Index | None, Path]:
    """None unless every byte is as it was written: tantivy itself may panic on damage."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        state = json.loads((folder / _MANIFEST).read_bytes())
        place = folder / Path(state["place"]).name
        if state["made_by"] == _MADE_BY and state["files"] == dict(_checksums(place)):
            words = json.loads((place / _WORDS).read_bytes())
            return Index(tantivy.Index.open(str(place)), words, state["revision"], folder), place
    return None, folder


def _checksums(folder: Path) -> Iterator[tuple[str, int]]:
    for path in folder.iterdir():
        if path.suffix != ".lock":
            yield path.name, zlib.crc32(path.read_bytes())


class _Tagged(dict[str, str]):
    """The term of each word of a language as it is indexed, so that a word is stemmed once."""

    def __init__(self, lang: str, old: Index | None) -> None:
        self._lang = lang
        words, terms = old.words(lang) if old else ((), ())
        super().__init__((word, f"{lang}:{term}") for word, term in zip(words, terms, strict=True))

    def __missing__(self, word: str) -> str:
        self[word] = f"{self._lang}:{analyzer.stems([word], self._lang)[0] or word}"
        return self[word]

    def listed(self, searcher: tantivy.Searcher) -> list[str]:
        prefix = f"{self._lang}:"
        frequency = dict(searcher.terms_with_prefix("terms", prefix))
        words = sorted(word for word, term in self.items() if term in frequency)
        words.sort(key=lambda word: -frequency[self[word]])
        return [" ".join(words), " ".join(self[word].removeprefix(prefix) for word in words)]


def _document(key: int, lang: str, terms: Iterable[str]) -> tantivy.Document:
    document = tantivy.Document()
    document.add_integer("key", key)
    document.add_text("lang", lang)
    document.add_text("terms", " ".join(terms))
    return document


def _write(
    index: tantivy.Index,
    corpus: Corpus,
    new: Sequence[int],
    gone: Collection[int],
    old: Index | None,
) -> Words:
    index.config_reader("manual")
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    if gone:
        writer.delete_documents_by_query(Query.term_set_query(_SCHEMA, "key", list(gone)))
    tagged = {lang: _Tagged(lang, old) for lang in (old.sizes if old else ())}
    with progress.step("Indexing passages", len(new)) as advance:
        # In bursts, since waking the writer's thread for each passage is slow.
        for batch in batches(corpus.entries(new), _BURST):
            bags = [search_terms.words(text, lang) for _, lang, text in batch]
            for lang in {entry.lang for entry in batch} - tagged.keys():
                tagged[lang] = _Tagged(lang, None)
            documents = [
                _document(key, lang, map(tagged[lang].__getitem__, bag))
                for (key, lang, _), bag in zip(batch, bags, strict=True)
            ]
            for document in documents:
                writer.add_document(document)
            advance(len(batch))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return {lang: words.listed(index.searcher()) for lang, words in tagged.items()}
