"""A variable's blind random sample: who could be drawn, who was, and what each was asked.

The passages that a topic has when it is first sampled are one stratum. Those that it gains later
are another, so what has been checked stays a random sample of its own.
"""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from isthmus._workspace.store.passages import Anchor

_OF_VARIABLE = "stratum IN (SELECT number FROM strata WHERE variable = ?1)"


class Stratum(NamedTuple):
    number: int
    chance: float
    members: frozenset[str]


class Draw(NamedTuple):
    """`offered` is the newest aspect when it was last asked about, and None before that."""

    turn: int
    stratum: int
    passage: str
    offered: int | None
    as_tags: bool


def read_strata(db: Connection, variable: int) -> list[Stratum]:
    query = "SELECT number, chance, members FROM strata WHERE variable = ? ORDER BY number"
    return [Stratum(row[0], row[1], _members(row[2])) for row in db.execute(query, (variable,))]


def read_draws(db: Connection, variable: int) -> list[Draw]:
    """In the order of checking."""
    rows = db.execute(f"SELECT * FROM draws WHERE {_OF_VARIABLE} ORDER BY turn", (variable,))
    return [Draw(row[0], row[1], str(Anchor(*row[2:5])), *row[5:]) for row in rows]


def add_stratum(db: Connection, variable: int, members: Sequence[str]) -> int:
    insert = "INSERT INTO strata (variable, chance, members) VALUES (?, 0, ?)"
    return db.execute(insert, (variable, json.dumps(members))).lastrowid or 0


def add_draws(db: Connection, variable: int, draws: Iterable[tuple[int, str]]) -> None:
    """Each is a stratum and a passage."""
    insert = """INSERT INTO draws (stratum, document, start, end)
        SELECT ?1, ?2, ?3, ?4 FROM documents WHERE number = ?2"""
    db.executemany(insert, [(stratum, *(Anchor.named(id) or ())) for stratum, id in draws])
    _update_chances(db, variable)


def remove_draws(db: Connection, variable: int, turns: Iterable[int]) -> None:
    db.executemany("DELETE FROM draws WHERE turn = ?", [(turn,) for turn in turns])
    _update_chances(db, variable)


def mark_asked(db: Connection, variable: int, anchor: Anchor, offered: int | None = None) -> bool:
    """Note today's question for a passage that was drawn, and return whether it was.

    `offered` is for an answer to an earlier question, which leaves a later answer's mark.
    """
    update = f"""UPDATE draws SET
        offered = max(coalesce(offered, 0), coalesce(?2, (SELECT max(number) FROM aspects))),
        as_tags = iif(?2 IS 0, as_tags, (SELECT multi_label FROM variables WHERE number = ?1))
        WHERE document = ?3 AND start = ?4 AND end = ?5 AND {_OF_VARIABLE}"""
    return bool(db.execute(update, (variable, offered, *anchor)).rowcount)


def _update_chances(db: Connection, variable: int) -> None:
    db.execute(
        """UPDATE strata SET chance = round(
            (SELECT count(*) FROM draws WHERE stratum = number) * 1.0
            / json_array_length(members), 9) WHERE variable = ?""",
        (variable,),
    )
    db.execute("DELETE FROM strata WHERE variable = ? AND chance = 0", (variable,))


@lru_cache(8)  # an open topic is read again after each label
def _members(stored: str) -> frozenset[str]:
    return frozenset(json.loads(stored))
