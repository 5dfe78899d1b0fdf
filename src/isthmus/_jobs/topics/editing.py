"""Small edits from a page, which may be out of date.

`seen` is the revision that a form was opened with. None leaves a value as it is.
"""

from collections.abc import Iterable, Mapping

from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Outdated
from isthmus._workspace.store import aspects as aspect_table
from isthmus._workspace.store import labels, topics
from isthmus._workspace.store.labels import Slot
from isthmus._workspace.store.passages import anchor_of


def create_topic(
    workspace: OpenWorkspace,
    name: str,
    query: str = "",
    aspects: Iterable[str] = (),
    tags: bool = False,
) -> int:
    """Return its id."""
    with workspace.store.writing() as db:
        number = topics.create_topic(db, name)
        topics.change_topic(db, number, query=query, aspects=aspects, multi_label=tags)
        return topics.read_variable(db, number).id


def change_topic(
    workspace: OpenWorkspace,
    id: int,
    seen: str | None = None,
    *,
    name: str | None = None,
    query: str | None = None,
    queries: Mapping[str, str] | None = None,
    top: int | None = None,
    multi_label: bool | None = None,
    variable: str | None = None,
) -> None:
    """A `top` of 0 keeps all passages. `variable` renames this variable."""
    with workspace.editing(id) as (db, number):
        _check_seen(seen, topics.topic_revision(db, number), "topic")
        topics.change_topic(
            db,
            number,
            name=name,
            query=query,
            queries=queries,
            top=top,
            multi_label=multi_label,
            variable_name=variable,
        )


def add_variable(
    workspace: OpenWorkspace, id: int, name: str, tags: bool = False, first: str | None = None
) -> int:
    """Return its id. `first` names the variable that was alone so far, if that has no name."""
    with workspace.editing(id) as (db, sibling):
        if first and not topics.read_variable(db, sibling).name:
            topics.change_topic(db, sibling, variable_name=first)
        topics.check_variable_free(db, sibling, name)
        number = topics.ensure_variable(db, sibling, name)
        topics.change_topic(db, number, multi_label=tags)
        return topics.read_variable(db, number).id


def add_aspect(workspace: OpenWorkspace, id: int, name: str) -> int:
    """Return its number."""
    with workspace.editing(id) as (db, variable):
        return aspect_table.ensure_aspect(db, variable, name)


def change_aspect(
    workspace: OpenWorkspace,
    id: int,
    aspect: int,
    seen: str | None = None,
    *,
    name: str | None = None,
    description: str | None = None,
    parent: str | None = None,
) -> None:
    with workspace.editing(id) as (db, variable):
        _check_seen(seen, aspect_table.own_aspect(db, variable, aspect).revision, "aspect")
        if name is not None:
            aspect_table.rename_aspect(db, variable, aspect, name)
        aspect_table.describe_aspect(db, variable, aspect, description, parent)


def label(
    workspace: OpenWorkspace,
    id: int,
    passage: str,
    aspects: Iterable[int],
    expected: Iterable[Iterable[int]] | None = None,
    coder: str = "",
) -> list[int]:
    """Set or clear a coder's label, if theirs is one of those `expected`. Return it as stored."""
    with workspace.editing(id) as (db, variable):
        slot = Slot(variable, anchor_of(db, passage), coder=labels.coder_named(db, coder))
        return labels.replace_label(db, slot, aspects, expected)


def cannot_tell(
    workspace: OpenWorkspace,
    id: int,
    passage: str,
    coder: str = "",
    expected: Iterable[Iterable[int]] | None = None,
) -> None:
    with workspace.editing(id) as (db, variable):
        slot = Slot(variable, anchor_of(db, passage), coder=labels.coder_named(db, coder))
        labels.replace_label(db, slot, [], expected)
        labels.write_label(db, slot, [None])


def settle(
    workspace: OpenWorkspace, id: int, passage: str, aspects: Iterable[int], coder: str = ""
) -> list[int]:
    """Decide what stands where coders differ. With no `aspects`, the question is open again."""
    with workspace.editing(id) as (db, variable):
        slot = Slot(variable, anchor_of(db, passage), "settlement", labels.coder_named(db, coder))
        return labels.replace_label(db, slot, aspects, None)


def _check_seen(seen: str | None, revision: str, noun: str) -> None:
    if seen not in (None, revision):
        raise Outdated(
            f"The {noun} has been changed elsewhere since this form was opened, so nothing was "
            "saved. Open the form again."
        )
