"""The one fit of a topic, from which the app, the commands and Python all take their answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal, NamedTuple

from isthmus._classify.answers import predictions
from isthmus._classify.cache import Cache
from isthmus._classify.choices import BUDGET, Settings
from isthmus._classify.classifier import Classifier, trained
from isthmus._classify.fitting import Fit, by_method
from isthmus._classify.training import Training, gather
from isthmus._classify.verdicts import log_account
from isthmus._core.arrays import Array
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error
from isthmus._core.labels import NONE, PERSON, Author, Label
from isthmus._core.records import Document, Prediction
from isthmus._passages.search_index import NO_LANGUAGE
from isthmus._workspace.contents import Contents
from isthmus._workspace.records import Passage, Value

MOST_PASSAGES = 100_000  # that are read all at once. Of more, the method takes its usual sample

_TOPIC_BUDGET = 5 * BUDGET  # no answer is left to a later look by the encoders


class Model(NamedTuple):
    """`answers` and the rows of `scores` follow the result set. `classifier` may take seconds."""

    training: Training
    answers: Sequence[Prediction]
    scores: Array | None
    classifier: Callable[[], Classifier]


def choices(contents: Contents) -> Codebook | None:
    """The aspects that a model can choose among, or None while it has too little to go by.

    Until the topic has a codebook, a bare name is not enough to suggest an aspect.
    """
    topic, own = contents.topic, [aspect.name for aspect in contents.aspects[:-1]]
    known = {*chain.from_iterable(contents.taught.values()), *contents.examples}
    if described := [x.name for x in contents.aspects if x.description is not None]:
        known |= {*own, *described}
    is_search = len(own) == 1 and own[0] in {*contents.examples, *described}
    if len(known) < 2 and not is_search:
        return None
    names = (name for name in topic.aspects if name in known)
    labels = tuple(name for name in names if name != NONE or not (topic.multi_label or is_search))
    return replace(contents.codebook, labels=labels)


def fit_topic(
    contents: Contents,
    examples: Iterable[Document],
    settings: Settings,
    cache: Cache | None = None,
    *,
    allow_none: bool = False,
) -> Model:
    """A person's labels are corrections of the topic's passages. `cache` changes no answer."""
    from isthmus._classify.default.fitting import fitted, learn  # it takes a second

    if (codebook := choices(contents)) is None:
        raise Error(
            f"Suggestions need a codebook, or labels for two aspects, or for one and {NONE!r}. "
            "Label two to four passages of each with `isthmus aspects label`."
        )
    members = list(map(as_document, contents.found.passages))
    corrections = as_labels(contents, ((id, PERSON, x) for id, x in contents.taught.items()))
    said, offered = by_author(contents.teachers, "teacher"), {*codebook.labels, NONE}
    lessons = as_labels(contents, (each for each in said if offered.issuperset(each[2])))
    is_whole = settings.method in ("auto", "fast") and len(members) <= MOST_PASSAGES
    training = gather(
        replace(for_topics(settings), multi_label=contents.topic.multi_label),
        chain((Label(x, "", x.labels or ()) for x in examples), corrections, lessons),
        () if is_whole else members,
        codebook,
    )
    has_codebook = any(aspect.description is not None for aspect in contents.aspects)
    training = replace(training, task=replace(training.task, has_codebook=has_codebook))
    if not is_whole:
        classifier = trained(Fit(training, by_method(training)))
        answers = classifier.predict(members, allow_none=allow_none)
        return Model(training, answers, None, lambda: classifier)
    corrected = {each.item.text for each in corrections}
    rest = [each for each in members if each.lang and each.text not in corrected]
    learned = learn(replace(training, unlabelled=rest), cache)
    for account in learned.teaching.accounts if learned.teaching else ():
        log_account(account)
    scores = learned.scores(members)
    return Model(
        learned.training,
        predictions(training.task, members, scores, allow_none=allow_none),
        scores.probabilities,
        lambda: trained(Fit(learned.training, fitted(learned))),
    )


def by_author(
    values: Mapping[str, Mapping[str, Value]], kind: Literal["person", "teacher"]
) -> Iterator[tuple[str, Author, Value]]:
    return ((id, Author(kind, name), x) for id, own in values.items() for name, x in own.items())


def as_labels(contents: Contents, given: Iterable[tuple[str, Author, Value]]) -> list[Label]:
    """Those on passages that the topic has."""
    return [
        Label(as_document(passage), "", value, author, of_target=True)
        for id, author, value in given
        if (passage := contents.passage(id))
    ]


def suggested(answer: Prediction | None) -> Value:
    """An answer with scores but no label says that no aspect fits."""
    if answer is None or not (answer.label or answer.scores):
        return ()
    return answer.labels or (answer.label or NONE,)


def for_topics(settings: Settings) -> Settings:
    is_usual = settings.budget == BUDGET and settings.method == "auto"
    return replace(settings, budget=_TOPIC_BUDGET) if is_usual else settings


def as_document(passage: Passage) -> Document:
    lang = None if passage.lang == NO_LANGUAGE else passage.lang
    return Document(passage.text, id=passage.id, lang=lang)
