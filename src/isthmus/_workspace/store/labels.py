"""A person's labels. Each sits on characters of a document, not on a passage as it is cut today."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from sqlite3 import Connection

from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, label_key
from isthmus._core.wording import counted
from isthmus._metrics.agreement import kappa
from isthmus._passages.sentences import sentences
from isthmus._workspace.records import Agreement, Outdated
from isthmus._workspace.store.aspects import ensure_aspect, find_aspect, successor
from isthmus._workspace.store.passages import Anchor, read_passages
from isthmus._workspace.store.topics import is_multi_label
from isthmus._workspace.wording import listed

# The aspects of some characters: one, or any number in a multi-label topic.
Label = tuple[str, ...]
# In the order of the aspects, which settles ties.
Labelling = Mapping[Anchor, Label]

_AT = "labels.topic = ? AND document = ? AND start = ? AND end = ?"


def read_labels(db: Connection, topic: int) -> dict[Anchor, Label]:
    labelling: dict[Anchor, Label] = {}
    for document, start, end, name in db.execute(
        """SELECT document, start, end, name FROM labels JOIN aspects ON aspect = number
        WHERE labels.topic = ? ORDER BY aspect, document, start""",
        (topic,),
    ):
        anchor = Anchor(document, start, end)
        labelling[anchor] = (*labelling.get(anchor, ()), name)
    return labelling


def blind_anchors(db: Connection, topic: int) -> set[Anchor]:
    """Those that were labelled in the random sample."""
    query = "SELECT document, start, end FROM labels WHERE topic = ? AND blind"
    return {Anchor(*row) for row in db.execute(query, (topic,))}


def set_label(db: Connection, topic: int, anchor: Anchor, names: Iterable[str]) -> Label:
    """Set the label of exactly these characters, or clear it. Return the one they had."""
    return _write(db, topic, anchor, {ensure_aspect(db, topic, name) for name in names})


def replace_label(
    db: Connection,
    topic: int,
    anchor: Anchor,
    aspects: Iterable[int],
    expected: Iterable[Iterable[int]],
    blind: bool = False,
) -> list[int]:
    """Give these characters the `aspects`, if their label is still one of those `expected`.

    So a page that is out of date overwrites nothing, and sending a label twice does no harm.
    Return the aspects as they are stored, after any merge.
    """
    found = {successor(db, topic, number) for number in aspects}
    wanted, current = {number for number in found if number}, _current(db, topic, anchor)
    if None in found:
        raise Outdated("Its aspect has been deleted.")
    known = [{successor(db, topic, number) for number in each} - {None} for each in expected]
    if set(current) not in (wanted, *known):
        now = f"as {listed(list(current.values()))}" if current else "with no label"
        raise Outdated(f"It has been changed elsewhere in the meantime, and stays {now}.")
    _write(db, topic, anchor, wanted, blind)
    return list(_current(db, topic, anchor))


def set_labels(db: Connection, topic: int, labelling: Labelling) -> int:
    changed, number_of = 0, cache(lambda name: ensure_aspect(db, topic, name))
    for anchor, label in labelling.items():
        previous = _write(db, topic, anchor, set(map(number_of, label)))
        changed += _key(previous or label) != _key(label)
    if changed:
        log.warning(f"Changed the aspect of {counted(changed, 'earlier label')}.")
    return len(labelling)


def onto_passages(db: Connection, labelling: Labelling) -> dict[Anchor, Label]:
    """The passages with over half of their sentences labelled, and the label of most of those."""
    rank = {label: place for place, label in enumerate(dict.fromkeys(labelling.values()))}
    touching = defaultdict(list)
    for span in labelling:
        for anchor in _overlapping(db, span):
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


def agreement(db: Connection, first: Labelling, second: Labelling) -> Agreement:
    """Tags agree only if all do."""
    ours, theirs = onto_passages(db, first), onto_passages(db, second)
    pairs = [(_key(ours[anchor]), _key(theirs[anchor])) for anchor in ours.keys() & theirs.keys()]
    if not pairs:
        raise Error(
            "No passage is labelled in both, so there is nothing to compare. Label some twice."
        )
    return Agreement(passages=len(pairs), agreed=sum(a == b for a, b in pairs), kappa=kappa(pairs))


def _current(db: Connection, topic: int, anchor: Anchor) -> dict[int, str]:
    query = f"SELECT number, name FROM labels JOIN aspects ON aspect = number WHERE {_AT}"
    return dict(db.execute(query, (topic, *anchor)).fetchall())


def _write(
    db: Connection, topic: int, anchor: Anchor, aspects: Collection[int], blind: bool = False
) -> Label:
    """A label of the random sample stays in it when it is changed."""
    if len(aspects) > 1:
        aspects = set(aspects) - {find_aspect(db, topic, NONE)}
        if not is_multi_label(db, topic):
            raise Outdated("The topic takes one aspect a passage. For several, let it use tags.")
    previous, at = _current(db, topic, anchor), (topic, *anchor)
    blind = blind or bool(db.execute(f"SELECT 1 FROM labels WHERE {_AT} AND blind", at).fetchone())
    db.execute(f"DELETE FROM labels WHERE {_AT}", at)
    db.executemany(
        "INSERT INTO labels (topic, document, start, end, aspect, blind) VALUES (?, ?, ?, ?, ?, ?)",
        [(*at, aspect, blind) for aspect in aspects],
    )
    return tuple(previous.values())


def _key(label: Sequence[str]) -> frozenset[str]:
    return frozenset(map(label_key, label))


def _overlapping(db: Connection, span: Anchor) -> list[Anchor]:
    rows = db.execute(
        """SELECT document, start, end FROM passages
        WHERE document = :document AND start < :end AND end > :start AND start >= (
            SELECT coalesce(max(start), 0) FROM passages
            WHERE document = :document AND start <= :start)""",
        span._asdict(),
    )
    return [Anchor(*row) for row in rows]
