"""Add documents, remove them, and cut them into passages.

A document is its id together with its text. So adding a file twice changes nothing, and two files
that both number their rows from 1 lose nothing.
"""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Connection

from isthmus._core import progress
from isthmus._core.errors import Error
from isthmus._core.mapping import batches
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._models.encoders.vectors import WordVectors
from isthmus._passages.search_index import NO_LANGUAGE
from isthmus._passages.segmentation import METHODS, segment_each
from isthmus._text.language import detect, languages_of
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.records import Outdated
from isthmus._workspace.store import history, sources, versions
from isthmus._workspace.store.columns import packed
from isthmus._workspace.store.database import Store
from isthmus._workspace.store.passages import digest_of
from isthmus._workspace.store.sources import Identity, Origin
from isthmus._workspace.store.versions import Given
from isthmus._workspace.wording import listed

Piece = tuple[int, int, str]  # start, end and language
Cut = Callable[[Sequence[tuple[str, str]]], Iterable[list[Piece]]]  # of texts and their languages

WHOLE = "none"

_BATCH = 2_000  # documents cut at once: fewer let a label in sooner, more spare the disk


@dataclass(frozen=True)
class Input:
    """The documents of one file or call. Their source is named, or else found from `origin`.

    They become all that the source holds that this `replaces`. With `update`, each only takes the
    place of its own earlier version. With `apart`, they are no new version of any source.
    """

    documents: Sequence[Document]
    origin: Origin | None = None
    replaces: str | None = None
    apart: bool = False
    source: str | None = None
    update: bool = False
    likely: Collection[str] = ()  # the languages that a doubtful text is taken for

    @property
    def name(self) -> str:
        return self.origin.name if self.origin else self.source or "the documents"

    @cached_property
    def given(self) -> dict[Identity, Document]:
        """Those with a text, each with its language. Finding that is slow, so ask for it early."""
        kept = [each for each in self.documents if each.text.strip()]
        return {
            (each.id or digest[:12], digest): dataclasses.replace(each, lang=lang or NO_LANGUAGE)
            for each, lang in zip(kept, languages_of(kept, self.likely), strict=True)
            for digest in [digest_of(each.text)]
        }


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


def add_documents(db: Connection, ledger: Ledger, input: Input) -> None:
    """Store the documents. Their passages are left to the caller: see `Ledger.uncut`."""
    _note_blanks(ledger, input)
    if not input.given:
        return
    source, is_edited = _source_for(db, ledger, input)
    held = sources.held_by(db, source)
    replace = bool(input.replaces or input.update or is_edited)
    given = _renumbered(input, source, held if replace else ())
    same = versions.unchanged(db, given, held, replace=replace)
    versions.update(db, ledger, source, [(given[x], same[x]) for x in same], replace)

    rest = {identity: each for identity, each in given.items() if identity not in same}
    known = sources.known_elsewhere(db, ledger, rest, source, len(given))
    for identity, number in known.items():
        versions.share(db, source, identity, given[identity], number)
    new = {x: _insert(db, x, each, source) for x, each in rest.items() if x not in known}
    ledger.uncut += new.values()

    kept, names = {each.number for each in same.values()}, {name for name, _ in given}
    is_whole = input.replaces or (is_edited and 2 * len(given) > len(held))
    earlier = [
        each
        for each in (held if replace else ())
        if each.number not in kept and not each.retired and (is_whole or each.id in names)
    ]
    versions.replace_earlier(db, ledger, source, earlier, known | new)
    edited = {each.id for each in earlier}
    for name, _ in new:
        ledger.enter("change" if name in edited else "add", "document", [name])
    versions.note_shared_ids(db, ledger, new, () if replace else {each.id for each in held})
    if input.origin and source and not input.source:
        sources.record_source(db, source, input.origin)


def remove_documents(
    db: Connection, ledger: Ledger, ids: Sequence[str], source: str | None
) -> None:
    """With no ids, all that only `source` holds, where "" stands for none."""
    if ids:
        named = {number: name for name in ids for number in _named(db, name, source)}
    else:
        held = [] if source is None else sources.held_by(db, source or None)
        named = {each.number: each.id for each in held}
    if not named:
        names = [each.name for each in sources.read_sources(db) if each.name]
        raise Error(
            "Name the ids of the documents to remove, or their source. The sources are: "
            f"{listed(names) or 'none'}."
        )
    for number, name in named.items():
        if source is not None and sources.release(db, number, source or None):
            ledger.enter("keep", "document", [name], "that another source holds")
            continue
        ledger.lose(
            "label", db.execute("DELETE FROM labels WHERE document = ?", (number,)).rowcount
        )
        query = "SELECT NOT retired FROM documents WHERE number = ?"
        ledger.enter("remove", "document", [name] * db.execute(query, (number,)).fetchone()[0])
        db.execute("DELETE FROM documents WHERE number = ?", (number,))
    sources.drop_empty_sources(db)


def read_languages(db: Connection) -> list[str]:
    """Of each document that has one."""
    rows = db.execute("SELECT lang FROM documents WHERE lang != ?", (NO_LANGUAGE,))
    return [lang for (lang,) in rows]


def read_texts(db: Connection, numbers: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The text and language of each that is there, and not retired."""
    query = "SELECT text, lang FROM documents WHERE number = ? AND NOT retired"
    return {number: row for number in numbers for row in db.execute(query, (number,))}


def cut_all(texts: Sequence[tuple[str, str]], cut: Cut) -> dict[tuple[str, str], list[Piece]]:
    found = {}
    with progress.step("Cutting into passages", len(texts)) as advance:
        for batch in batches(texts, _BATCH):
            for text, pieces in zip(batch, cut(batch), strict=True):
                found[text] = pieces
                advance(1)
    return found


def insert_passages(db: Connection, number: int, pieces: list[Piece]) -> None:
    insert = "INSERT INTO passages (document, start, end, lang) VALUES (?, ?, ?, ?)"
    db.executemany(insert, [(number, *piece) for piece in pieces])


def recut_documents(store: Store, cut: Cut) -> None:
    with store.writing() as db:
        history.forget(db)  # it knows the passages as they were
        numbers = [number for (number,) in db.execute("SELECT number FROM documents")]
    with progress.step("Cutting into passages", len(numbers)) as advance:
        for batch in batches(numbers, _BATCH):
            with store.reading() as db:
                texts = read_texts(db, batch)
            cuts = dict(zip(texts, cut(list(texts.values())), strict=True))
            with store.writing() as db:
                for number, pieces in cuts.items():
                    # None is deleted if another process has removed the document since.
                    if db.execute("DELETE FROM passages WHERE document = ?", (number,)).rowcount:
                        insert_passages(db, number, pieces)
            advance(len(batch))


def _note_blanks(ledger: Ledger, input: Input) -> None:
    numbered = enumerate(input.documents, 1)
    blank = [x.id or f"number {position}" for position, x in numbered if not x.text.strip()]
    is_named = bool(input.origin or input.source)
    if is_named and not input.given:
        ledger.notes.append(f"{input.name} has no text, so nothing is added from it.")
    elif blank:
        where = f" in {input.name}" * is_named
        ledger.notes.append(
            f"Left out {counted(len(blank), 'document')} with no text{where}: {listed(blank, 5)}."
        )


def _source_for(db: Connection, ledger: Ledger, input: Input) -> tuple[str | None, bool]:
    """The source's name, and whether the input was found to be an edited version of it."""
    origin, given = input.origin, input.given
    if input.replaces:
        if not sources.held_by(db, input.replaces):
            raise Outdated(
                f"{input.replaces} has been removed in the meantime. Add the file instead."
            )
        return input.replaces, False
    is_named = bool(input.source) or origin is None
    earlier, is_certain = (
        (input.source, True) if origin is None or is_named else sources.earlier_source(db, origin)
    )
    held = (
        {each.digest for each in sources.held_by(db, earlier) if not each.retired}
        if earlier
        else set()
    )
    texts = {digest for _, digest in given}
    if input.update and (is_certain or sources.is_most(texts & held, len(texts), len(held))):
        return earlier, False
    if not input.apart and (edited := versions.edited_source(db, given, earlier, not is_named)):
        if input.update and edited == earlier:
            return earlier, False
        ledger.replaces[input.name] = edited
        return edited, True
    if origin is None or is_certain or texts == held:
        return earlier, False
    if (name := sources.free_name(db, origin)) != origin.name:
        ledger.notes.append(
            f"Another source is called {origin.name}, so this one is called {name}."
        )
    return name, False


def _renumbered(input: Input, source: str | None, replaced: Sequence[sources.Held]) -> Given:
    """An id that is made of its file's name follows the source's, to stay unlike any other."""
    files = {versions.file_of(each.id) for each in replaced}
    is_one_file = len(files) == 1 and sources.is_position(replaced[0].id)
    old = input.origin.name if input.origin else None
    new = files.pop() if is_one_file else None if input.source else source
    if not old or not new or old == new:
        return input.given
    renumbered = {}
    for (name, digest), document in input.given.items():
        is_made_up = name == old or name.startswith(f"{old}:")
        id = new + name.removeprefix(old) if is_made_up else name
        renumbered[id, digest] = dataclasses.replace(document, id=id)
    return renumbered


def _insert(db: Connection, identity: Identity, document: Document, source: str | None) -> int:
    """Text that was replaced, and now comes back in another file, has its labels again."""
    (name, digest), columns = identity, packed(document.fields, document.text)
    query = "SELECT number, id FROM documents WHERE digest = ? AND retired"
    for number, earlier in db.execute(query, (digest,)).fetchall():
        if earlier == name or (sources.is_position(name) and sources.is_distinctive(document)):
            update = "UPDATE documents SET id = ?, source = ?, columns = ?, retired = 0"
            db.execute(f"{update} WHERE number = ?", (name, source, columns, number))
            return number
    insert = """INSERT INTO documents (id, digest, source, lang, columns, text)
        VALUES (?, ?, ?, ?, ?, ?)"""
    row = (name, digest, source, document.lang, columns, document.text)
    return db.execute(insert, row).lastrowid or 0


def _named(db: Connection, name: str, source: str | None) -> list[int]:
    found = {x: own for x, own in reversed(sources.holders(db, name)) if source in (None, own)}
    if not found:
        where = f" from {source}" if source else ""
        raise Error(f"There is no document {name!r}{where}, so nothing was removed. Check the id.")
    if len(set(found.values())) > 1:
        raise Error(
            f"Documents from {' and '.join(sorted(set(map(str, found.values()))))} have the id "
            f"{name!r}, so nothing was removed. Say which with --source."
        )
    return list(found)
