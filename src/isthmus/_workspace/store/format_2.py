"""The last step of the migration from format 2, which needs the search.

That format kept only a sample's size, and drew it again whenever the topic was read.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

from isthmus._workspace.records import Topic
from isthmus._workspace.store import samples
from isthmus._workspace.store.database import Store
from isthmus._workspace.store.labels import read_labels
from isthmus._workspace.store.topics import read_search


def fix_samples(store: Store, shuffled: Callable[[Topic, int], Sequence[str]]) -> None:
    """`shuffled` gives a topic's passages in the random order of a seed."""
    with store.reading() as db:
        pending = db.execute("SELECT * FROM format_2_samples").fetchall()
        searches = [read_search(db, row[0]) for row in pending]
    for row, (topic, seed) in zip(pending, searches, strict=True):
        variable, size, query, queries, top, last, offered, as_tags = row
        order = shuffled(replace(topic, query=query, queries=json.loads(queries), top=top), seed)
        with store.writing() as db:
            if not db.execute(
                "DELETE FROM format_2_samples WHERE variable = ?", (variable,)
            ).rowcount:
                continue  # another thread or process came first
            labels = read_labels(db, variable)
            blind = {str(anchor): anchor for anchor in labels.blind}
            # Files that came after the last one with a blind label may have had no chance.
            newest = max((anchor.document for anchor in labels.blind), default=last)
            (last,) = db.execute(
                """SELECT coalesce(max(number), ?1) FROM documents WHERE number <= ?1
                AND source IS (SELECT source FROM documents WHERE number = ?2)""",
                (last, newest),
            ).fetchone()
            taught = set(map(str, labels.coded)) - blind.keys()
            members = [x for x in order if x not in taught and int(x.partition(":")[0]) <= last]
            if members:
                stratum = samples.add_stratum(db, variable, members)
                drawn = (id for at, id in enumerate(members) if at < size or id in blind)
                samples.add_draws(db, variable, ((stratum, id) for id in drawn))
                db.executemany(
                    """UPDATE draws SET offered = ?, as_tags = ?
                    WHERE stratum = ? AND document = ? AND start = ? AND end = ?""",
                    [(offered, as_tags, stratum, *anchor) for anchor in blind.values()],
                )
