"""Labels that are typed by name, and how far another labelling agrees with a topic's."""

from collections.abc import Mapping, Sequence
from typing import Any

from isthmus._core.errors import Error, log
from isthmus._core.labels import NONE, UNSURE, label_key, split_tags
from isthmus._workspace.contents import standing
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Agreement, Passage, Value
from isthmus._workspace.store import labels, topics
from isthmus._workspace.store.aspects import ensure_aspect, find_aspect
from isthmus._workspace.store.label_sheets import check_filled, read_sheet
from isthmus._workspace.store.labels import Slot
from isthmus._workspace.store.passages import anchor_of


def label_by_name(
    workspace: OpenWorkspace,
    id: int,
    passages: Sequence[Passage | str],
    names: Sequence[str],
    coder: str | None,
    *,
    split: bool = False,
) -> list[Value]:
    """Label all the passages or none, and return the coder's earlier labels.

    No `names` clear them. With `split`, a name may be several tags, as in "a; b".
    """
    with workspace.editing(id) as (db, variable):
        if split and topics.read_variable(db, variable).multi_label:
            names = [tag for name in names for tag in split_tags(name) or [NONE]]
        own = labels.coder_named(db, coder)
        slots = [Slot(variable, anchor_of(db, each), coder=own) for each in passages]
        is_unsure = [*map(label_key, names)] == [UNSURE] and not find_aspect(db, variable, UNSURE)
        new = [name for name in names if not is_unsure and not find_aspect(db, variable, name)]
        aspects = {None if is_unsure else ensure_aspect(db, variable, name) for name in names}
        earlier = []
        for slot in slots:
            earlier.append(tuple(x or UNSURE for x in (labels.label_in(db, slot) or {}).values()))
            labels.write_label(db, slot, aspects)
            if labels.label_in(db, slot._replace(author="settlement")):
                log.info(f"{slot.anchor} was settled in the app, and that label still stands.")
    for name in new:
        log.info(f"{name!r} is a new aspect.")
    return earlier


def compare(workspace: OpenWorkspace, id: int, rows: Sequence[Mapping[str, Any]]) -> Agreement:
    """On the passages that both labellings reach. Tags agree only if all do."""
    from isthmus._metrics.agreement import kappa  # it brings SciPy, which takes 0.2 s

    with workspace.store.reading() as db:
        variable = topics.variable_with_id(db, id)
        check_filled([sheet := read_sheet(db, variable, rows)])
        if len({coder for _, coder in sheet.entries}) > 1:
            raise Error(
                "The file has several coders. Measure their agreement with `isthmus agree`."
            )
        both = (
            standing(db, variable, labels.read_labels(db, variable)),
            {anchor: entry.value for (anchor, _), entry in sheet.entries.items()},
        )
        ours, theirs = (
            labels.onto_passages(db, {x: y for x, y in each.items() if y}) for each in both
        )
    pairs = [(_key(ours[anchor]), _key(theirs[anchor])) for anchor in ours.keys() & theirs.keys()]
    if not pairs:
        raise Error(
            "No passage is labelled in both, so there is nothing to compare. Label some twice."
        )
    return Agreement(passages=len(pairs), agreed=sum(a == b for a, b in pairs), kappa=kappa(pairs))


def _key(value: Value) -> frozenset[str]:
    return frozenset(map(label_key, value))
