"""A source that is added again: which documents are unchanged, and what becomes of the others."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from isthmus._core.errors import log
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._formats.reading import cell_text
from isthmus._workspace.store.columns import packed
from isthmus._workspace.store.passages import digest_of, document_text
from isthmus._workspace.store.sources import Identity, is_distinctive, is_position
from isthmus._workspace.wording import listed


def unchanged(
    db: Connection, given: Mapping[Identity, Document], source: str | None, replace: bool
) -> dict[Identity, int]:
    """The numbers of those that the source holds, though a row with no id may have moved."""
    found, moved = {}, defaultdict(list)
    names = {name for name, _ in given}
    query = """SELECT number, id, digest, columns IS NULL FROM documents
        WHERE source IS ? ORDER BY number DESC"""
    for number, name, digest, is_bare in db.execute(query, (source,)):
        if is_bare and not replace and name in names and (name, digest) not in given:
            # Format 1 kept the markup of a cell, which reading now takes out.
            cleaned = digest_of(cell_text(document_text(db, number)))
            digest = cleaned if (name, cleaned) in given else digest
        if (name, digest) in given:
            found[name, digest] = number
        elif is_position(name):
            moved[_file(name), digest].append(number)
    for (name, digest), document in given.items() if moved else ():
        numbers = moved.get((_file(name), digest))
        if numbers and (name, digest) not in found and (replace or is_distinctive(document)):
            found[name, digest] = numbers.pop()
    return found


def update_columns(db: Connection, documents: Mapping[int, Document], replace: bool) -> None:
    """A stored document gains the columns that it lacks, but only `replace` changes any."""
    updates, differing = [], 0
    for number, document in documents.items():
        query = "SELECT id, columns, text FROM documents WHERE number = ?"
        for name, stored, text in db.execute(query, (number,)):
            columns = packed(document.fields, text) or stored
            if replace or stored is None:
                new = (document.id or name if replace else name, columns)
                updates += [(*new, number)] * (new != (name, stored))
            else:
                differing += columns != stored
    if updates:
        db.executemany("UPDATE documents SET id = ?, columns = ? WHERE number = ?", updates)
        db.execute("UPDATE state SET revision = random()")
        log.info(f"Brought the columns of {counted(len(updates), 'document')} up to date.")
    if differing:
        log.warning(
            f"Kept the earlier columns of {counted(differing, 'document')}. To take the new ones, "
            "add it again with --replace (replace=True in Python)."
        )


def settle_earlier(
    db: Connection,
    given: Mapping[Identity, int | None],
    source: str | None,
    replace: bool,
    prune: bool,
) -> None:
    """Replace the source's earlier versions of the given documents, or say that they are kept.

    `given` has the number of each that was there before. With `prune`, all others are earlier.
    """
    heirs: dict[str, list[int]] = {name: [] for name, _ in given}
    current, earlier = set(given.values()), []
    query = "SELECT number, id, digest FROM documents WHERE source IS ?"
    for number, name, digest in db.execute(query, (source,)).fetchall():
        if number in current or (name, digest) in given:
            heirs.setdefault(name, []).append(number)
        elif prune or name in heirs:
            earlier.append((number, name))
    kept, replaced = [], []
    for number, name in earlier:
        is_bare = not _labels(db, number)
        if replace and (is_bare or any(_move_labels(db, number, x) for x in heirs.get(name, ()))):
            db.execute("DELETE FROM documents WHERE number = ?", (number,))
            replaced.append(name)
        else:
            kept.append(name)
    if replaced:
        log.info(f"Removed the earlier text of {_some(replaced)}. No label was lost.")
    if kept and replace:
        log.warning(
            f"Kept the earlier text of {_some(kept)} too, as it has labels on text that changed. "
            "Clear those labels and add the file again to replace it."
        )
    elif kept:
        log.warning(
            f"The text of {_some(kept)} has changed, and both versions are kept. If the new one is "
            "a correction, add it again with --replace (replace=True in Python), which deletes "
            "the earlier text."
        )
    query = "SELECT DISTINCT id FROM documents WHERE source IS NOT ?"
    elsewhere = {name for (name,) in db.execute(query, (source,))}
    if shared := [name for name, own in heirs.items() if len(own) + (name in elsewhere) > 1]:
        log.warning(f"Different documents share {_some(shared)}. All of them are kept.")


def _move_labels(db: Connection, old: int, new: int) -> bool:
    """Move every label to the same words in the new text, or none if any has no sure place."""
    before, after = document_text(db, old), document_text(db, new)
    labels = _labels(db, new)
    for (topic, start, end), aspects in _labels(db, old).items():
        quote = before[start:end]
        place = start if after.startswith(quote, start) else after.find(quote)
        if place < 0 or (place != start and after.count(quote) > 1):
            return False
        if labels.setdefault((topic, place, place + len(quote)), aspects).keys() != aspects.keys():
            return False
    db.execute("DELETE FROM labels WHERE document IN (?, ?)", (old, new))
    db.executemany(
        "INSERT INTO labels (document, topic, start, end, aspect, blind) VALUES (?, ?, ?, ?, ?, ?)",
        [(new, *span, *label) for span, aspects in labels.items() for label in aspects.items()],
    )
    return True


def _labels(db: Connection, document: int) -> dict[tuple[int, int, int], dict[int, bool]]:
    """By topic and span: the aspects, and whether each was given blind."""
    labels: dict[tuple[int, int, int], dict[int, bool]] = {}
    query = "SELECT topic, start, end, aspect, blind FROM labels WHERE document = ?"
    for topic, start, end, aspect, blind in db.execute(query, (document,)):
        labels.setdefault((topic, start, end), {})[aspect] = blind
    return labels


def _file(name: str) -> str:
    file, _, row = name.rpartition(":")
    return file if row.isdecimal() else name


def _some(ids: Sequence[str]) -> str:
    return f"{counted(len(ids), 'id')} ({listed(ids, 3)})"
