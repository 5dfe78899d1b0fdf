"""Add documents, remove them, and cut them into passages.

A document is its id together with its text. So adding a file twice changes nothing, and two files
that both number their rows from 1 lose nothing.
"""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection

from isthmus._core import progress
from isthmus._core.errors import Error, log
from isthmus._core.mapping import batches
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._models.encoders.vectors import WordVectors
from isthmus._passages.search_index import NO_LANGUAGE
from isthmus._passages.segmentation import METHODS, segment_each
from isthmus._text.language import detect, languages_of
from isthmus._workspace.store import sources, versions
from isthmus._workspace.store.columns import packed
from isthmus._workspace.store.database import Store
from isthmus._workspace.store.passages import digest_of, document_text
from isthmus._workspace.store.sources import Identity, Origin
from isthmus._workspace.wording import listed, refuse_loss

Piece = tuple[int, int, str]  # start, end and language
Cut = Callable[[Sequence[tuple[str, str]]], Iterable[list[Piece]]]  # of texts and their languages

WHOLE = "none"

_BATCH = 2_000  # documents a transaction: fewer let a label in sooner, more spare the disk


def cutter(segmenter: str, vectors: Callable[[], WordVectors | None]) -> Cut:
    if segmenter == WHOLE:
        return lambda texts: (
            [(len(x) - len(x.lstrip()), len(x.rstrip()), lang)] for x, lang in texts
        )
    if segmenter not in METHODS:
        raise Error(f"There is no segmenter {segmenter!r}. Use {', '.join(METHODS)} or {WHOLE}.")

    def cut(texts: Sequence[tuple[str, str]]) -> Iterator[list[Piece]]:
        found = segment_each(texts, method=segmenter, vectors=vectors())
        for (text, lang), spans in zip(texts, found, strict=True):
            if len(spans) == 1:
                yield [(*spans[0], lang)]
            else:  # a bilingual document has passages in each language, and a query must reach all
                yield [(a, b, detect(text[a:b], [lang]) or lang) for a, b in spans]

    return cut


def add_documents(
    store: Store,
    documents: Sequence[Document],
    cut: Cut,
    source: str | None,
    origin: Origin | None = None,
    *,
    replace: bool = False,
    prune: bool = False,
) -> int:
    """Return how many were new. A stopped run keeps whole documents, and can be repeated.

    With no `source`, it is found from `origin`. `replace` lets a document take the place of its
    earlier version. With `prune` too, the source becomes what was given, as far as labels allow.
    """
    given = _with_text(documents, origin.name if origin else source)
    if not given:
        return 0
    with store.reading() as db:
        if origin:
            source = source or sources.source_for(db, origin, given)
            given = _renumbered(given, origin.name, source)
        same = versions.unchanged(db, given, source, replace)
        rest = {identity: each for identity, each in given.items() if identity not in same}
        known = sources.known_elsewhere(db, rest, source, len(given))
    if origin and source and len(known) < len(given):
        with store.writing() as db:
            sources.record_source(db, source, origin)
    new = {identity: each for identity, each in rest.items() if identity not in known}
    added = _insert(store, new, cut, source)
    with store.writing() as db:
        versions.update_columns(db, {same[each]: given[each] for each in same}, replace)
        versions.settle_earlier(db, {x: same.get(x) for x in given}, source, replace, prune)
    if prune:
        recut_documents(store, cut, same.values())
    return added


def remove_documents(db: Connection, ids: Sequence[str], source: str | None, allowed: float) -> int:
    """With no ids, all that came from `source`, where "" stands for none.

    At most `allowed` labels may go with them.
    """
    if ids:
        numbers = {number for name in ids for number in _named(db, name, source)}
    else:
        rows = db.execute("SELECT number FROM documents WHERE coalesce(source, '') = ?", (source,))
        numbers = {number for (number,) in rows}
    if not numbers:
        names = [each.name for each in sources.read_sources(db) if each.name]
        raise Error(
            "Name the ids of the documents to remove, or their source. The sources are: "
            f"{listed(names) or 'none'}."
        )
    keys = [(number,) for number in numbers]
    labels = db.executemany("DELETE FROM labels WHERE document = ?", keys).rowcount
    refuse_loss(labels, allowed, counted(len(numbers), "document"))
    db.executemany("DELETE FROM documents WHERE number = ?", keys)
    db.execute("DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM documents WHERE source = name)")
    return len(numbers)


def recut_documents(store: Store, cut: Cut, numbers: Iterable[int] | None = None) -> None:
    """Those with these numbers, or all."""
    with store.reading() as db:
        languages = dict(db.execute("SELECT number, lang FROM documents").fetchall())
    chosen = sorted(languages if numbers is None else languages.keys() & numbers)
    with progress.step("Cutting into passages", len(chosen)) as advance:
        for batch in batches(chosen, _BATCH):
            with store.reading() as db:
                texts = [(document_text(db, number), languages[number]) for number in batch]
            cuts = dict(zip(batch, cut(texts), strict=True))
            with store.writing() as db:
                for number, pieces in cuts.items():
                    # None is deleted if another process has removed the document since.
                    if db.execute("DELETE FROM passages WHERE document = ?", (number,)).rowcount:
                        _insert_passages(db, number, pieces)
            advance(len(batch))


def _with_text(documents: Sequence[Document], source: str | None) -> dict[Identity, Document]:
    given, blank = {}, []
    for position, document in enumerate(documents, 1):
        if document.text.strip():
            digest = digest_of(document.text)
            given[document.id or digest[:12], digest] = document
        else:
            blank.append(document.id or f"number {position}")
    if source and not given:
        log.warning(f"{source} has no text, so nothing was added from it.")
    elif blank:
        where = f" in {source}" if source else ""
        log.warning(
            f"Left out {counted(len(blank), 'document')} with no text{where}: {listed(blank, 5)}."
        )
    return given


def _renumbered(
    given: dict[Identity, Document], file: str, source: str
) -> dict[Identity, Document]:
    """An id that is made of its file's name follows the source's, to stay unlike any other."""
    if file == source:
        return given
    renumbered = {}
    for (name, digest), document in given.items():
        is_made_up = name == file or name.startswith(f"{file}:")
        new = source + name.removeprefix(file) if is_made_up else name
        renumbered[new, digest] = dataclasses.replace(document, id=new)
    return renumbered


def _insert(store: Store, new: Mapping[Identity, Document], cut: Cut, source: str | None) -> int:
    insert = """INSERT OR IGNORE INTO documents (id, digest, source, lang, columns, text)
        VALUES (?, ?, ?, ?, ?, ?)"""
    added, languages = 0, languages_of(list(new.values()))
    with progress.step("Cutting into passages", len(new)) as advance:
        for batch in batches(zip(new.items(), languages, strict=True), _BATCH):
            ready, texts = [], [(each.text, lang or NO_LANGUAGE) for (_, each), lang in batch]
            for ((identity, document), _), (text, lang), pieces in zip(
                batch, texts, cut(texts), strict=True
            ):
                ready.append(
                    (
                        (*identity, source, lang, packed(document.fields, document.text), text),
                        pieces,
                    )
                )
                advance(1)
            with store.writing() as db:
                for row, pieces in ready:
                    # None is inserted if another process added the document first.
                    if (cursor := db.execute(insert, row)).rowcount:
                        _insert_passages(db, cursor.lastrowid, pieces)
                        added += 1
    return added


def _insert_passages(db: Connection, number: int | None, pieces: list[Piece]) -> None:
    insert = "INSERT INTO passages (document, start, end, lang) VALUES (?, ?, ?, ?)"
    db.executemany(insert, [(number, *piece) for piece in pieces])


def _named(db: Connection, name: str, source: str | None) -> list[int]:
    query = "SELECT number, source FROM documents WHERE id = ?1 AND (?2 IS NULL OR source = ?2)"
    sources = dict(db.execute(query, (name, source)).fetchall())
    if not sources:
        where = f" from {source}" if source else ""
        raise Error(f"There is no document {name!r}{where}, so nothing was removed. Check the id.")
    if len(set(sources.values())) > 1:
        raise Error(
            f"Documents from {' and '.join(sorted(set(map(str, sources.values()))))} have the id "
            f"{name!r}, so nothing was removed. Say which with --source."
        )
    return list(sources)
