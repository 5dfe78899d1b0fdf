"""Labels, each with its author. One sits on characters of a document, not on a passage as cut."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from sqlite3 import Connection
from typing import Literal, NamedTuple

from isthmus._core.labels import NONE, label_key, trimmed
from isthmus._core.records import clean
from isthmus._passages.sentences import sentences
from isthmus._workspace.records import Outdated, Value
from isthmus._workspace.store import samples
from isthmus._workspace.store.aspects import find_aspect, successor
from isthmus._workspace.store.passages import Anchor, read_passages
from isthmus._workspace.store.topics import read_variable
from isthmus._workspace.wording import listed

# A settlement is the label that coders who disagreed have decided on. Their own labels stay.
Kind = Literal["person", "teacher", "settlement"]


class Slot(NamedTuple):
    """The place of one author's label of some characters."""

    variable: int
    anchor: Anchor
    author: Kind = "person"
    coder: str = ""


class Labels(NamedTuple):
    """All of one variable's, in the order of the aspects. `coded` are people's, by coder."""

    coded: dict[Anchor, dict[str, Value]]
    settled: dict[Anchor, Value]
    teachers: dict[Anchor, dict[str, Value]]
    blind: set[Anchor]


# A passage has one settlement and one teacher's label, whoever made them.
_AT = """labels.variable = ? AND document = ? AND start = ? AND end = ?
    AND author = ? AND (coder = ? OR author != 'person')"""


def read_labels(db: Connection, variable: int) -> Labels:
    found: dict[str, dict[Anchor, dict[str, Value]]] = defaultdict(dict)
    blind = set()
    for *span, author, coder, name, is_blind in db.execute(
        """SELECT document, start, end, author, coder, name, blind FROM labels
        LEFT JOIN aspects ON aspect = aspects.number
        WHERE labels.variable = ? ORDER BY aspect, document, start, coder""",
        (variable,),
    ):
        values = found[author].setdefault(anchor := Anchor(*span), {})
        values[coder] = (*values.get(coder, ()), name) if name else ()
        if is_blind:
            blind.add(anchor)
    settled = {anchor: x for anchor, values in found["settlement"].items() for x in values.values()}
    return Labels(found["person"], settled, found["teacher"], blind)


def read_coders(db: Connection) -> list[str]:
    query = "SELECT DISTINCT coder FROM labels WHERE author != 'teacher' AND coder != '' ORDER BY 1"
    return [name for (name,) in db.execute(query)]


def coder_named(db: Connection, typed: str | None) -> str:
    """`ann` is the Ann who has labelled before."""
    name = trimmed(clean(typed or ""))
    known = read_coders(db) if name else []
    return next((each for each in known if label_key(each) == label_key(name)), name)


def label_in(db: Connection, slot: Slot) -> dict[int | None, str | None] | None:
    """The aspects' names by number, where None is "cannot tell". None if there is no label."""
    query = (
        f"SELECT aspect, name FROM labels LEFT JOIN aspects ON aspect = aspects.number WHERE {_AT}"
    )
    return dict(db.execute(f"{query} ORDER BY aspect", _at(slot)).fetchall()) or None


def write_label(
    db: Connection,
    slot: Slot,
    aspects: Collection[int | None],
    *,
    blind: bool = False,
    offered: int | None = None,
) -> None:
    """No `aspects` clear the label. One that is blind stays so, and one in the sample becomes so.

    `offered` is the newest aspect that its author could choose, if that was not the newest of all.
    """
    if len(aspects) > 1:
        aspects = set(aspects) - {find_aspect(db, slot.variable, NONE)}
    if len(aspects) > 1 and not read_variable(db, slot.variable).multi_label:
        raise Outdated("The topic takes one aspect a passage. For several, let it use tags.")
    stored = db.execute(f"SELECT aspect, blind FROM labels WHERE {_AT}", _at(slot)).fetchall()
    blind = blind or any(was_blind for _, was_blind in stored)
    if aspects and slot.author != "teacher":
        blind |= samples.mark_asked(db, slot.variable, slot.anchor, offered)
    if set(stored) != {(aspect, blind) for aspect in aspects}:
        db.execute(f"DELETE FROM labels WHERE {_AT}", _at(slot))
        insert = "INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
        db.executemany(insert, [(*_at(slot), aspect, blind) for aspect in aspects])


def replace_label(
    db: Connection, slot: Slot, aspects: Iterable[int], expected: Iterable[Iterable[int]] | None
) -> list[int]:
    """Write the `aspects`, if the slot's label is still one of those `expected`.

    So a page that is out of date overwrites nothing, and sending a label twice does no harm.
    Return the aspects as they are stored, after any merge.
    """
    wanted = {successor(db, slot.variable, number) for number in aspects}
    if None in wanted:
        raise Outdated("Its aspect has been deleted.")
    current = {number: str(name) for number, name in (label_in(db, slot) or {}).items() if number}
    known = [{successor(db, slot.variable, x) for x in each} - {None} for each in expected or ()]
    if expected is not None and set(current) not in (wanted, *known):
        now = f"as {listed(list(current.values()))}" if current else "with no label"
        raise Outdated(f"It has been changed elsewhere in the meantime, and stays {now}.")
    write_label(db, slot, wanted)
    return list(filter(None, label_in(db, slot) or ()))


def delete_teachers(db: Connection, variable: int) -> int:
    query = "DELETE FROM labels WHERE variable = ? AND author = 'teacher'"
    return db.execute(query, (variable,)).rowcount


def onto_passages(db: Connection, labelling: Mapping[Anchor, Value]) -> dict[Anchor, Value]:
    """The passages with over half of their sentences labelled, and the label of most of those.

    The order of `labelling` settles ties.
    """
    rank = {label: place for place, label in enumerate(dict.fromkeys(labelling.values()))}
    touching = defaultdict(list)
    for span in labelling:
        for anchor in overlapping(db, span):
            touching[anchor].append(span)
    mapped = {anchor: labelling[anchor] for anchor in touching if anchor in labelling}
    for anchor, passage in read_passages(db, touching.keys() - mapped.keys()).items():
        votes = [
            {labelling[s] for s in touching[anchor] if s.start <= middle < s.end}
            for start, end in sentences(passage.text, passage.lang)
            for middle in [anchor.start + (start + end) // 2]
        ]
        if 2 * sum(map(bool, votes)) > len(votes):
            tally = Counter(label for vote in votes for label in vote)
            mapped[anchor] = min((-count, rank[x], x) for x, count in tally.items())[-1]
    return mapped


def overlapping(db: Connection, span: Anchor) -> list[Anchor]:
    rows = db.execute(
        """SELECT document, start, end FROM passages
        WHERE document = :document AND start < :end AND end > :start AND start >= (
            SELECT coalesce(max(start), 0) FROM passages
            WHERE document = :document AND start <= :start)""",
        span._asdict(),
    )
    return [Anchor(*row) for row in rows]


def _at(slot: Slot) -> tuple[int | str, ...]:
    return slot.variable, *slot.anchor, slot.author, slot.coder
