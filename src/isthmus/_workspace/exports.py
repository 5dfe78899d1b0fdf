"""A topic's passages as a table, beside their documents' own columns."""

from collections.abc import Iterable

from isthmus._core.atomic import StrPath
from isthmus._formats import with_columns, writing
from isthmus._formats.tables.columns import column_key
from isthmus._workspace.records import Assignment, Topic
from isthmus._workspace.store.passages import Anchor

_COLUMNS = (
    *("passage", "document", "source", "start", "end", "lang"),
    *("aspect", "labels", "parent", "by", "confidence", "scores", "reason", "text"),
)


def write_passages(path: StrPath | None, topic: Topic, passages: Iterable[Assignment]) -> None:
    """A topic with no query has no best match, so it keeps the order of the documents."""
    is_unused = {"labels": not topic.multi_label, "parent": not topic.parents}
    columns = [name for name in _COLUMNS if not is_unused.get(name)]
    if not (topic.query or topic.queries):
        passages = sorted(passages, key=Anchor.of)
    with writing(path, columns) as write:
        for passage in passages:
            row = {name: getattr(passage, "id" if name == "passage" else name) for name in columns}
            own = {
                name: value
                for name, value in passage.fields.items()
                if value != passage.text or column_key(name) != "text"
            }
            write(with_columns(own, row))
