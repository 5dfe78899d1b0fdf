"""Topics: a saved search, and how its passages are labelled."""

import json
import secrets
from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from isthmus._core.errors import Error
from isthmus._core.labels import NONE
from isthmus._core.wording import counted
from isthmus._workspace.records import Outdated, Topic
from isthmus._workspace.search.queries import checked_language, checked_query, checked_top
from isthmus._workspace.store.aspects import (
    ensure_aspect,
    find_name,
    name_and_key,
    read_aspects,
    read_codebook,
)
from isthmus._workspace.wording import listed, refuse_loss

# Passages a language: more reach further down the ranking, where less is on the topic.
SEARCH_TOP = 1_000
EVERYTHING = 1_000_000

_USUAL_TOP = 0  # stored where nobody chose: one of the two above, by whether there is a query


def find_topic(db: Connection, name: str) -> int | None:
    return find_name(db.execute("SELECT number, name FROM topics"), name)


def topic_number(db: Connection, name: str) -> int:
    if number := find_topic(db, name):
        return number
    names = list(topic_ids(db))
    choice = f"Name one of {listed(names)}, or create it" if names else "Create it"
    raise Error(f"There is no topic {name!r}. {choice} with `isthmus aspects topic`.")


def topic_ids(db: Connection) -> dict[str, int]:
    """By name, the oldest first. An id outlasts renaming, and no other topic anywhere has it."""
    return dict(db.execute("SELECT name, id FROM topics ORDER BY number").fetchall())


def topic_with_id(db: Connection, id: int) -> int:
    """The topic's number."""
    if row := db.execute("SELECT number FROM topics WHERE id = ?", (id,)).fetchone():
        return row[0]
    raise Outdated("That topic has been deleted in the meantime.")


def read_topic(db: Connection, number: int) -> Topic:
    name, query, stored, top, multi_label = db.execute(
        "SELECT name, query, queries, top, multi_label FROM topics WHERE number = ?", (number,)
    ).fetchone()
    aspects: dict[str, dict[str, int]] = {each.name: {} for each in read_aspects(db, number)}
    # A label is in the language of the passage at its middle.
    for aspect, lang, count in db.execute(
        """SELECT name, coalesce(
            (SELECT lang FROM passages AS p WHERE p.document = l.document
                AND p.start <= (l.start + l.end) / 2 ORDER BY p.start DESC LIMIT 1),
            (SELECT lang FROM passages AS p WHERE p.document = l.document ORDER BY p.start LIMIT 1)
        ), count(*) FROM labels AS l JOIN aspects ON aspect = number WHERE l.topic = ?
        GROUP BY 1, 2""",
        (number,),
    ):
        aspects[aspect][lang] = count
    book, queries = read_codebook(db, number), json.loads(stored)
    return Topic(
        name=name,
        query=query,
        queries=queries,
        top=top or (SEARCH_TOP if query or queries else EVERYTHING),
        aspects=aspects,
        descriptions=book.descriptions,
        parents=book.parents,
        multi_label=bool(multi_label),
    )


def read_topics(db: Connection) -> list[Topic]:
    numbers = db.execute("SELECT number FROM topics ORDER BY number").fetchall()
    return [read_topic(db, number) for (number,) in numbers]


def create_topic(db: Connection, name: str) -> int:
    _check_free(db, name)
    number = db.execute(
        "INSERT INTO topics (name, key, id, query, queries, top) VALUES (?, ?, ?, '', '{}', ?)",
        (*name_and_key(name), secrets.randbits(52), _USUAL_TOP),
    ).lastrowid
    ensure_aspect(db, number or 0, NONE)
    return number or 0


def change_topic(
    db: Connection,
    number: int,
    *,
    name: str | None = None,
    query: str | None = None,
    queries: Mapping[str, str] | None = None,
    top: int | None = None,
    aspects: Iterable[str] = (),
    multi_label: bool | None = None,
) -> None:
    """Change what is given. A blank query of a language is dropped."""
    changes: dict[str, object] = {}
    if name is not None:
        _check_free(db, name, number)
        changes["name"], changes["key"] = name_and_key(name)
    if query is not None:
        changes["query"] = checked_query(query)
    if queries:
        given = {checked_language(lang): checked_query(text) for lang, text in queries.items()}
        merged = {**read_topic(db, number).queries, **given}
        changes["queries"] = json.dumps({lang: text for lang, text in merged.items() if text})
    if top is not None:
        changes["top"] = checked_top(top)
    if multi_label is not None:
        if not multi_label:
            _check_one_each(db, number)
        changes["multi_label"] = multi_label
    for column, value in changes.items():
        db.execute(f"UPDATE topics SET {column} = ? WHERE number = ?", (value, number))
    for aspect in aspects:
        ensure_aspect(db, number, aspect)


def is_multi_label(db: Connection, number: int) -> bool:
    return db.execute("SELECT multi_label FROM topics WHERE number = ?", (number,)).fetchone()[0]


def read_sampling(db: Connection, number: int) -> tuple[int, int]:
    """The seed and the size of the topic's random sample."""
    return db.execute("SELECT id, sample_size FROM topics WHERE number = ?", (number,)).fetchone()


def set_sample_size(db: Connection, number: int, size: int) -> None:
    db.execute("UPDATE topics SET sample_size = ? WHERE number = ?", (size, number))


def delete_topic(db: Connection, number: int, allowed: float) -> None:
    """At most `allowed` labels, of passages and of examples, may go with it."""
    name, examples = db.execute(
        """SELECT name, (SELECT count(*) FROM example_labels JOIN examples ON example = number
            WHERE topic = ?1) FROM topics WHERE number = ?1""",
        (number,),
    ).fetchone()
    labels = db.execute("DELETE FROM labels WHERE topic = ?", (number,)).rowcount
    refuse_loss(labels + examples, allowed, f"the topic {name!r}")
    db.execute("DELETE FROM topics WHERE number = ?", (number,))


def _check_free(db: Connection, name: str, owner: int | None = None) -> None:
    if find_topic(db, name) not in (None, owner):
        raise Error(f"There is already a topic {name!r}. Choose another name.")


def _check_one_each(db: Connection, number: int) -> None:
    passages, examples = db.execute(
        """SELECT (SELECT count(*) FROM (SELECT 1 FROM labels WHERE topic = ?1
            GROUP BY document, start, end HAVING count(*) > 1)),
        (SELECT count(*) FROM (SELECT 1 FROM example_labels JOIN examples ON example = number
            WHERE topic = ?1 GROUP BY example HAVING count(*) > 1))""",
        (number,),
    ).fetchone()
    if passages or examples:
        raise Error(
            f"The topic has several aspects on {counted(passages, 'passage')} and "
            f"{counted(examples, 'example')}. Leave one on each, or keep using tags."
        )
