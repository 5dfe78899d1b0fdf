"""A language model as one more coder of a topic. The fit works out how far to trust it."""

from collections.abc import Sequence
from sqlite3 import Connection

from isthmus._classify.task import Kind
from isthmus._classify.teacher import Teacher, choose
from isthmus._classify.teacher.prompt import Variable
from isthmus._core.labels import NONE
from isthmus._core.sampling import shuffle_key
from isthmus._jobs.topics.snapshot import Snapshot
from isthmus._jobs.topics.suggest import as_document, choices
from isthmus._models.chat import LanguageModel, Plan
from isthmus._passages.search_index import NO_LANGUAGE
from isthmus._workspace.ledger import Change, Ledger, Operation
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Passage
from isthmus._workspace.store import labels, topics
from isthmus._workspace.store.aspects import find_aspect
from isthmus._workspace.store.labels import Slot
from isthmus._workspace.store.passages import Anchor, document_text

_TESTS = 30  # passages that a person labelled, on which the teacher's trust is measured


def teacher_of(snapshot: Snapshot, llm: LanguageModel) -> Teacher:
    """A codebook is enough, since the local model may be unable to read the language."""
    if snapshot.model is None and (book := choices(snapshot.contents)):
        kind: Kind = "tags" if book.scale == "tags" else "classes" if book.labels[1:] else "one"
        return Teacher(llm, {"": Variable(kind, book, allow_none=NONE not in book.labels)})
    training = snapshot.fitted().training
    return Teacher.of(llm, {"": training}, allow_none=NONE not in training.labels)


def to_send(snapshot: Snapshot, count: int | None) -> list[Passage]:
    """The most useful of those that no language model has read. With no `count`, all of them.

    A passage of the random sample has the chance of any other, or it would be no fair test.
    """
    contents, model = snapshot.contents, snapshot.model
    unread = [
        x for x in contents.found.passages if x.id not in contents.teacher and x.lang != NO_LANGUAGE
    ]
    unread.sort(key=lambda each: shuffle_key(each.id))
    if count is None or count >= len(unread):
        return unread
    tests = [each for each in unread if each.id in contents.taught][: min(_TESTS, count // 5)]
    rest, count = [each for each in unread if each.id not in contents.taught], count - len(tests)
    if rest and model and model.scores is not None:
        scores = model.scores[[contents.found.places[each.id] for each in rest]]
        rows = choose(scores, [each.lang for each in rest], count, tags=contents.topic.multi_label)
        rest = [rest[row] for row in rows]
    return [*tests, *rest[:count]]


def plan(teacher: Teacher, passages: Sequence[Passage]) -> Plan:
    """What would be sent, and where. This sends nothing."""
    return teacher.plan(list(map(as_document, passages)))


def ask_teacher(
    workspace: OpenWorkspace, id: int, teacher: Teacher, passages: Sequence[Passage]
) -> Change:
    """Store its labels. Replies are kept as they come, so a stopped run asks for none twice."""
    given = teacher.label(list(map(as_document, passages)))

    def run(db: Connection, ledger: Ledger) -> None:
        variable = topics.variable_with_id(db, id)
        for label in given:
            anchor = Anchor.named(label.item.id or "")
            aspects = {find_aspect(db, variable, name) for name in label.value or [NONE]}
            # An aspect or a document may have gone while the model was reading.
            if anchor and None not in aspects and document_text(db, anchor.document):
                labels.write_label(
                    db, Slot(variable, anchor, "teacher", label.author.name), aspects
                )
                ledger.enter("add", "label", 1, f"by {label.author.name}")

    return workspace.apply(Operation(f"Let {teacher.llm.name} code", run))
