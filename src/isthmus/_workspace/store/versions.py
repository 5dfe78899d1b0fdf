"""A source that is added again: which documents are unchanged, and what becomes of the others."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from sqlite3 import Connection

from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._formats.repair import cell_text
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.store import sources
from isthmus._workspace.store.columns import as_json, packed
from isthmus._workspace.store.passages import digest_of, document_text
from isthmus._workspace.store.sources import Held, Identity, is_position, row_of
from isthmus._workspace.wording import listed

Given = Mapping[Identity, Document]

_UNTOUCHED = 30  # bytes at either end of a text, by which it is known after an edit


def edited_source(db: Connection, given: Given, earlier: str | None, others: bool) -> str | None:
    """The source of which these documents are an edited version: `earlier`, or one of the `others`.

    Most of the two are the same, and some texts have taken the place of others.
    """
    texts = {digest for _, digest in given}
    candidates = [earlier, *(sources.sharing(db, texts) if others else ())]
    for source in dict.fromkeys(filter(None, candidates)):
        held = [each for each in sources.held_by(db, source) if not each.retired]
        twins = unchanged(db, given, held, replace=False, anywhere=True)
        if source == earlier and len(twins) == len(given):
            return None
        kept = {each.number for each in twins.values()}
        gone = {_place(each.id): each for each in held if each.number not in kept}
        fresh = [identity for identity in given if identity not in twins]
        edits = {x: gone[_place(x[0])] for x in fresh if _place(x[0]) in gone}
        same = [digest for _, digest in twins]
        if source == earlier:
            same += [x[1] for x in edits if _is_alike(given[x].text, db, edits[x].number)]
        has_ids = any(_place(name) == name for name, _ in given)
        # Without ids, an edited row may have moved, and a small excerpt is no new version.
        may_have_moved = fresh and gone and not has_ids
        is_whole = has_ids or 2 * len(given) > len(held)
        if not (is_whole and sources.is_most(same, len(given), len(held))):
            continue
        if edits or (
            may_have_moved
            and (source == earlier or _has_edit(db, [given[x].text for x in fresh], held, kept))
        ):
            return source
    return None


def unchanged(
    db: Connection, given: Given, held: Sequence[Held], *, replace: bool, anywhere: bool = False
) -> dict[Identity, Held]:
    """Those that are `held`. Only with `replace` or `anywhere` may a short row have moved."""
    names = {name for name, _ in given}

    def as_read_today(each: Held) -> Held:
        """Format 1 kept the markup of a cell, which reading now takes out."""
        if each.columns or replace or each.id not in names or (each.id, each.digest) in given:
            return each
        return each._replace(digest=digest_of(cell_text(document_text(db, each.number))))

    held = list(map(as_read_today, held))
    found = {(each.id, each.digest): each for each in held if (each.id, each.digest) in given}
    rest = [each for each in held if (each.id, each.digest) not in found and is_position(each.id)]
    for identity, twin in sources.paired([x for x in given if x not in found], rest).items():
        is_sure = replace or sources.is_distinctive(given[identity])
        if anywhere or (is_sure and file_of(identity[0]) == file_of(twin.id)):
            found[identity] = twin
    return found


def update(
    db: Connection,
    ledger: Ledger,
    source: str | None,
    pairs: Sequence[tuple[Document, Held]],
    replace: bool,
) -> None:
    """Stored documents take the new columns. Only `replace` takes any away, or changes an id."""
    for document, held in pairs:
        if held.retired:
            db.execute("UPDATE documents SET retired = 0 WHERE number = ?", (held.number,))
            ledger.uncut.append(held.number)
            ledger.enter("add", "document", [held.id])
        columns = packed(document.fields, document_text(db, held.number)) or held.columns
        if not replace:
            columns = _joined(held.columns, columns)
        name = (document.id or held.id) if replace else held.id
        if (name, columns) != (held.id, held.columns):
            row = (name, columns, held.number, source)
            for table, key in (("documents", "number"), ("copies", "document")):
                db.execute(
                    f"UPDATE {table} SET id = ?, columns = ? WHERE {key} = ? AND source IS ?", row
                )
        if columns != held.columns:
            ledger.enter("change", "document", [name], "in their columns alone")
        elif not held.retired:
            ledger.enter("keep", "document", 1, f"already in {source or 'the workspace'}")


def share(
    db: Connection, source: str | None, identity: Identity, document: Document, number: int
) -> None:
    """Let `source` hold another's document, which gains the columns that it lacks."""
    columns = packed(document.fields, document.text)
    sources.hold(db, number, source, identity[0], columns)
    (own,) = db.execute("SELECT columns FROM documents WHERE number = ?", (number,)).fetchone()
    joined = _joined(_joined(own, columns), own)
    db.execute("UPDATE documents SET columns = ? WHERE number = ?", (joined, number))


def replace_earlier(
    db: Connection,
    ledger: Ledger,
    source: str | None,
    earlier: Sequence[Held],
    new: Mapping[Identity, int],
) -> None:
    """Take `earlier` documents from the source. Labels move to `new` ones, or stay uncounted."""
    heirs = defaultdict(list)
    for (name, _), number in new.items():
        heirs[name].append(number)
    for number, name, *_ in earlier:
        if sources.release(db, number, source):
            ledger.enter("keep", "document", [name], "that another source holds")
            continue
        if name not in heirs:
            ledger.enter("remove", "document", [name])
        labels = _count_labels(db, number)
        if labels and not any(_move_labels(db, number, x) for x in heirs.get(name, ())):
            db.execute("UPDATE documents SET retired = 1 WHERE number = ?", (number,))
            db.execute("DELETE FROM passages WHERE document = ?", (number,))
            ledger.enter("keep", "label", labels, "on text that is gone, and is no longer counted")
        else:
            db.execute("DELETE FROM documents WHERE number = ?", (number,))
            ledger.enter("keep", "label", labels, "on the same words in the new text")


def note_shared_ids(
    db: Connection, ledger: Ledger, new: Mapping[Identity, int], kept: Collection[str]
) -> None:
    """`kept` are the ids that their source had before, and still has for another text."""
    names = {name for name, _ in new}
    query = "SELECT id FROM documents WHERE NOT retired GROUP BY id HAVING count(*) > 1"
    if shared := [name for (name,) in db.execute(query) if name in names]:
        remedy = " If they are corrections, add them again with --replace (replace=True in Python)."
        ledger.notes.append(
            f"Different documents share {counted(len(shared), 'id')} ({listed(shared, 3)}). All of "
            "them are kept." + remedy * any(name in kept for name in shared)
        )


def file_of(name: str) -> str:
    """Of an id that is made of a file's name and a row."""
    file, _, row = name.rpartition(":")
    return file if row.isdecimal() else name


def _place(name: str) -> str:
    """The row of a document that has no other id. A whole file is known by its name."""
    return row_of(name) if file_of(name) != name else name


def _is_alike(text: str, db: Connection, number: int) -> bool:
    before = document_text(db, number).encode()
    return any(end in before for end in _ends(text))


def _has_edit(
    db: Connection, texts: Sequence[str], held: Sequence[Held], kept: Collection[int]
) -> bool:
    """Whether a text starts or ends as one that is gone did, and as no other does."""
    ends = {each.number: _ends(document_text(db, each.number)) for each in held}
    counts = Counter(end for own in ends.values() for end in own)
    telling = {end for number in ends.keys() - kept for end in ends[number] if counts[end] == 1}
    return any(telling & _ends(text) for text in texts)


def _ends(text: str) -> set[bytes]:
    data = text.encode()
    return {data[:_UNTOUCHED], data[-_UNTOUCHED:]} if len(data) > _UNTOUCHED else set()


def _joined(first: str | None, second: str | None) -> str | None:
    """The columns of both, with the second's cells where they differ."""
    if first and second and first != second:
        return as_json(json.loads(first) | json.loads(second))
    return second or first


def _count_labels(db: Connection, document: int) -> int:
    return db.execute("SELECT count(*) FROM labels WHERE document = ?", (document,)).fetchone()[0]


def _move_labels(db: Connection, old: int, new: int) -> bool:
    """Move every label to the same words in the new text, or none if any has no sure place."""
    before, after, moves = document_text(db, old), document_text(db, new), []
    query = "SELECT number, start, end FROM labels WHERE document = ?"
    for label, start, end in db.execute(query, (old,)).fetchall():
        quote = before[start:end]
        place = start if after.startswith(quote, start) else after.find(quote)
        if place < 0 or (place != start and after.count(quote) > 1):
            return False
        moves.append((new, place, place + len(quote), label))
    query = "SELECT 1 FROM labels WHERE document = ? AND start = ? AND end = ?"
    if any(db.execute(query, move[:3]).fetchone() for move in moves):
        return False
    db.executemany("UPDATE labels SET document = ?, start = ?, end = ? WHERE number = ?", moves)
    return True
