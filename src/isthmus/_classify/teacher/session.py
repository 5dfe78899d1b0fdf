"""Have the teacher read its part of the target, once for all variables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from isthmus._classify.aids import Aids
from isthmus._classify.cache import Cache
from isthmus._classify.default.fitting import Learned, learn
from isthmus._classify.teacher.choice import choose, in_turn
from isthmus._classify.teacher.coder import Coding, Teacher
from isthmus._classify.training import Training, with_languages
from isthmus._classify.translated import original
from isthmus._core.labels import Author, Label
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key

_CHECKS = 3  # at most one document in this many is a person's, read only to test the teacher


def taught(
    trainings: Mapping[str, Training], aids: Aids, cache: Cache
) -> tuple[dict[str, Training], Coding]:
    """Each variable's training with the teacher's labels, and all that it coded."""
    assert aids.llm
    teacher = Teacher.of(aids.llm, trainings, allow_none=aids.allow_none)
    coding = teacher.code(_chosen(list(trainings.values()), aids, cache))
    with_labels = {
        name: replace(
            training,
            task=replace(training.task, taught={}),
            offered_none=teacher.variables[name].allow_none,
            taught=[*training.taught, *(x for x in coding.labels if x.variable == name)],
        )
        for name, training in trainings.items()
    }
    return with_labels, coding


def _chosen(trainings: Sequence[Training], aids: Aids, cache: Cache) -> list[Document]:
    corrected = _distinct(chain(*(training.corrections for training in trainings)))
    # With the corrected ones in their places, another round of corrections chooses much the same.
    pile = _distinct(chain(corrected, *(training.unlabelled for training in trainings)))
    # Even if all are read: what would stop the fit should do so before anything is paid for.
    chances = [untaught(x, cache).scores(pile).probabilities for x in trainings]
    count = aids.documents
    if count is None or count >= len(pile):
        known = {original(document).text for document in pile}
        rest = (x for x in (aids.whole() if aids.whole else ()) if x.text not in known)
        return [*pile, *with_languages(_distinct(rest))][:count]
    langs = [original(document).lang for document in pile]
    orders = (
        choose(own, langs, count, tags=training.kind == "tags")
        for own, training in zip(chances, trainings, strict=True)
    )
    checks = corrected[: count // _CHECKS]
    return _distinct([*checks, *(pile[row] for row in in_turn(orders))], count)


def untaught(training: Training, cache: Cache) -> Learned:
    """Blank labels say that a teacher is to come, so a language that no encoder knows may pass."""
    each = {document.lang: document for document in training.unlabelled}.values()
    blanks = [Label(document, "", None, Author("teacher"), of_target=True) for document in each]
    return learn(replace(training, taught=blanks), cache)


def _distinct(documents: Iterable[Document], count: int | None = None) -> list[Document]:
    """The first so many texts, in an order that they decide themselves."""
    first = list({document.text: document for document in documents}.values())[:count]
    return sorted(first, key=lambda document: shuffle_key(document.text))
