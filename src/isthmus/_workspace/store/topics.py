"""Topics, which are saved searches, and their variables, which each have aspects and labels.

A topic has at least one variable, whose name may be blank while it is the only one. Pages know a
variable by a random id, and a topic by that of its first variable.
"""

import json
import secrets
from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._core.codebook import SHEET_COLUMNS
from isthmus._core.errors import Error
from isthmus._core.labels import NONE, label_key
from isthmus._core.wording import counted
from isthmus._workspace.ledger import Ledger
from isthmus._workspace.queries import checked_language, checked_query, checked_top
from isthmus._workspace.records import Outdated, Topic, revision_of
from isthmus._workspace.store.aspects import (
    ensure_aspect,
    find_name,
    name_and_key,
    read_aspects,
    read_codebook,
)
from isthmus._workspace.store.passages import Anchor, language_at
from isthmus._workspace.wording import listed

# An exported sheet has a column named after each variable, beside these.
_TAKEN = {*SHEET_COLUMNS, "passage", "document", "source", "start", "end", "counted", "cut"}


class Variable(NamedTuple):
    number: int
    topic: int
    id: int
    name: str
    multi_label: bool
    ordinal: bool


def read_variable(db: Connection, number: int) -> Variable:
    return Variable(*db.execute("SELECT * FROM variables WHERE number = ?", (number,)).fetchone())


def siblings(db: Connection, variable: int) -> list[Variable]:
    """All the variables of this one's topic, the oldest first."""
    query = "SELECT * FROM variables WHERE topic = ? ORDER BY number"
    return [Variable(*row) for row in db.execute(query, (read_variable(db, variable).topic,))]


def find_topic(db: Connection, name: str) -> int | None:
    """The number of its first variable."""
    return find_name(_first_variables(db), name)


def find_variable(db: Connection, sibling: int, name: str) -> int | None:
    return find_name(((each.number, each.name) for each in siblings(db, sibling)), name)


def variable_named(db: Connection, topic: str, name: str | None) -> int:
    """With no `name`, the topic's first."""
    if not (first := find_topic(db, topic)):
        names = list(topic_ids(db))
        choice = f"Name one of {listed(names)}, or create it" if names else "Create it"
        raise Error(f"There is no topic {topic!r}. {choice} with `isthmus aspects topic`.")
    if number := first if name is None else find_variable(db, first, name):
        return number
    names = [each.name for each in siblings(db, first) if each.name]
    raise Error(
        f"The topic has no variable {name!r}. Its variables are: {listed(names) or 'none'}."
    )


def meant_variable(db: Connection, topic: str, name: str | None) -> int:
    """As `variable_named`, but one of several has to be named."""
    number = variable_named(db, topic, name)
    if name is None and len(names := [each.name for each in siblings(db, number)]) > 1:
        raise Error(
            f"The topic has the variables {listed(names)}. Name one with --variable "
            "(variable= in Python)."
        )
    return number


def variable_with_id(db: Connection, id: int) -> int:
    if row := db.execute("SELECT number FROM variables WHERE id = ?", (id,)).fetchone():
        return row[0]
    raise Outdated("That topic has been deleted in the meantime.")


def topic_ids(db: Connection) -> dict[str, list[int]]:
    """Those of each topic's variables, the oldest first. No other variable anywhere has one."""
    return {name: [x.id for x in siblings(db, number)] for number, name in _first_variables(db)}


def read_topic(db: Connection, variable: int) -> Topic:
    own, book = read_variable(db, variable), read_codebook(db, variable)
    name, query, queries, top = _search(db, variable)
    aspects: dict[str, dict[str, int]] = {each.name: {} for each in read_aspects(db, variable)}
    for aspect, *span in db.execute(
        """SELECT DISTINCT name, document, start, end FROM labels
        JOIN aspects ON aspect = aspects.number
        WHERE labels.variable = ? AND author != 'teacher'""",
        (variable,),
    ):
        lang = language_at(db, Anchor(*span))
        aspects[aspect][lang] = aspects[aspect].get(lang, 0) + 1
    return Topic(
        name=name,
        query=query,
        queries=json.loads(queries),
        top=top,
        aspects={name: dict(sorted(counts.items())) for name, counts in aspects.items()},
        descriptions=book.descriptions,
        parents=book.parents,
        multi_label=bool(own.multi_label),
        variable=own.name,
        variables=tuple(each.name for each in siblings(db, variable) if each.name),
    )


def read_topics(db: Connection) -> list[Topic]:
    return [read_topic(db, number) for number, _ in _first_variables(db)]


def read_search(db: Connection, variable: int) -> tuple[Topic, int]:
    """The topic without its aspects, and the seed of its samples."""
    name, query, queries, top = _search(db, variable)
    (seed,) = db.execute(
        "SELECT seed FROM topics WHERE number = ?", (read_variable(db, variable).topic,)
    ).fetchone()
    return Topic(name=name, query=query, queries=json.loads(queries), top=top, aspects={}), seed


def topic_revision(db: Connection, variable: int) -> str:
    """It changes with anything that `change_topic` sets, but for the aspects."""
    return revision_of(_search(db, variable), read_variable(db, variable))


def create_topic(db: Connection, name: str) -> int:
    """Return the number of its variable."""
    _check_free(db, name)
    insert = "INSERT INTO topics (name, key, query, queries, seed) VALUES (?, ?, '', '{}', ?)"
    topic = db.execute(insert, (*name_and_key(name), secrets.randbits(52))).lastrowid
    return _insert_variable(db, topic or 0)


def ensure_variable(db: Connection, sibling: int, name: str) -> int:
    """A new name makes a new variable, or names the only one if that has no aspects yet."""
    if known := find_variable(db, sibling, name):
        return known
    first = siblings(db, sibling)[0]
    is_spare = not first.name and len(read_aspects(db, first.number)) == 1
    if not first.name and not is_spare:
        _name_variable(db, first.number, "first" if label_key(name) == "aspect" else "aspect")
    number = first.number if is_spare else _insert_variable(db, first.topic)
    _name_variable(db, number, name)
    return number


def change_topic(
    db: Connection,
    variable: int,
    *,
    name: str | None = None,
    query: str | None = None,
    queries: Mapping[str, str] | None = None,
    top: int | None = None,
    aspects: Iterable[str] = (),
    multi_label: bool | None = None,
    variable_name: str | None = None,
) -> None:
    """Change what is given. A blank query of a language is dropped, and a `top` of 0 keeps all."""
    changes: dict[str, object] = {}
    own = read_variable(db, variable)
    if name is not None:
        _check_free(db, name, siblings(db, variable)[0].number)
        changes["name"], changes["key"] = name_and_key(name)
    if query is not None:
        changes["query"] = checked_query(query)
    if queries:
        given = {checked_language(lang): checked_query(text) for lang, text in queries.items()}
        if len(given) < len(queries):
            raise Error("Two queries are for the same language. Put their words in one.")
        merged = {**read_search(db, variable)[0].queries, **given}
        changes["queries"] = json.dumps({lang: text for lang, text in merged.items() if text})
    if top is not None:
        changes["top"] = checked_top(top) if top else None
    for column, value in changes.items():
        db.execute(f"UPDATE topics SET {column} = ? WHERE number = ?", (value, own.topic))
    if multi_label is not None:
        if not multi_label:
            _check_one_each(db, variable)
        db.execute("UPDATE variables SET multi_label = ? WHERE number = ?", (multi_label, variable))
    if variable_name not in (None, own.name):
        _name_variable(db, variable, variable_name or "")
    for aspect in aspects:
        ensure_aspect(db, variable, aspect)


def check_variable_free(db: Connection, sibling: int, name: str, owner: int | None = None) -> None:
    if find_variable(db, sibling, name) not in (None, owner):
        raise Error(f"The topic already has a variable {name!r}. Choose another name.")


def delete_topic(db: Connection, ledger: Ledger, variable: int) -> None:
    ledger.enter("remove", "topic", [_search(db, variable)[0]])
    topic = read_variable(db, variable).topic
    for each in siblings(db, variable):
        _delete_labels(db, ledger, each.number)
    db.execute("DELETE FROM topics WHERE number = ?", (topic,))


def delete_variable(db: Connection, ledger: Ledger, variable: int) -> None:
    if len(siblings(db, variable)) == 1:
        raise Error("A topic keeps at least one variable. Delete the topic instead.")
    ledger.enter("remove", "variable", [read_variable(db, variable).name])
    _delete_labels(db, ledger, variable)
    db.execute("DELETE FROM variables WHERE number = ?", (variable,))


def _delete_labels(db: Connection, ledger: Ledger, variable: int) -> None:
    for table, noun in (("labels", "label"), ("examples", "example")):
        ledger.lose(
            noun, db.execute(f"DELETE FROM {table} WHERE variable = ?", (variable,)).rowcount
        )


def _first_variables(db: Connection) -> list[tuple[int, str]]:
    return db.execute(
        """SELECT min(variables.number), topics.name FROM variables
        JOIN topics ON topic = topics.number GROUP BY topic ORDER BY topic"""
    ).fetchall()


def _search(db: Connection, variable: int) -> tuple[str, str, str, int | None]:
    query = "SELECT name, query, queries, top FROM topics WHERE number = ?"
    return db.execute(query, (read_variable(db, variable).topic,)).fetchone()


def _insert_variable(db: Connection, topic: int) -> int:
    insert = "INSERT INTO variables (topic, id, name) VALUES (?, ?, '')"
    number = db.execute(insert, (topic, secrets.randbits(52))).lastrowid or 0  # fits JavaScript
    ensure_aspect(db, number, NONE)
    return number


def _name_variable(db: Connection, variable: int, typed: str) -> None:
    name, key = name_and_key(typed)
    if key in _TAKEN:
        raise Error(f"An exported sheet has a column {key!r}. Give the variable another name.")
    check_variable_free(db, variable, name, variable)
    db.execute("UPDATE variables SET name = ? WHERE number = ?", (name, variable))


def _check_free(db: Connection, name: str, owner: int | None = None) -> None:
    if find_topic(db, name) not in (None, owner):
        raise Error(f"There is already a topic {name!r}. Choose another name.")


def _check_one_each(db: Connection, variable: int) -> None:
    passages, examples = db.execute(
        """SELECT (SELECT count(*) FROM (SELECT DISTINCT document, start, end FROM labels
            WHERE variable = ?1 GROUP BY document, start, end, author, coder HAVING count(*) > 1)),
        (SELECT count(*) FROM (SELECT 1 FROM example_labels JOIN examples ON example = number
            WHERE variable = ?1 GROUP BY example HAVING count(*) > 1))""",
        (variable,),
    ).fetchone()
    if passages or examples:
        raise Error(
            f"The topic has several aspects on {counted(passages, 'passage')} and "
            f"{counted(examples, 'example')}. Leave one on each, or keep using tags."
        )
