"""One variable of a topic at one moment: its passages, and all that has been said about them."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from sqlite3 import Connection
from sys import maxsize
from typing import TypeVar

from isthmus._core.codebook import Codebook
from isthmus._core.labels import NONE
from isthmus._core.language_codes import language_name
from isthmus._core.wording import counted, joined
from isthmus._workspace.queries import checked_top
from isthmus._workspace.records import Passage, Topic, Value
from isthmus._workspace.sample import Sample
from isthmus._workspace.search.retrieval import Retriever
from isthmus._workspace.store import examples, labels, samples, topics
from isthmus._workspace.store.aspects import Aspect, read_aspects, read_codebook
from isthmus._workspace.store.passages import Anchor, read_passages

T = TypeVar("T")


class ResultSet:
    """What a topic's search finds, language by language. `full` names those that its `top` cuts."""

    def __init__(self, retriever: Retriever, topic: Topic, seed: int) -> None:
        seen, self.passages, self._seed = Counter[str](), list[Passage](), seed
        top = topic.top or maxsize
        for passage in retriever.result_set(replace(topic, top=checked_top(top + 1))):
            seen[passage.lang] += 1
            if seen[passage.lang] <= top:
                self.passages.append(passage)
        self.full = [lang for lang, count in seen.items() if count > top]
        self.ids = [passage.id for passage in self.passages]
        self.places = {id: at for at, id in enumerate(self.ids)}

    @cached_property
    def shuffled(self) -> list[str]:
        """Ids in a random order, in which passages keep their turn when others come or go."""
        return sorted(
            self.places, key=lambda id: hashlib.blake2b(f"{self._seed} {id}".encode()).digest()
        )


@dataclass(frozen=True)
class Contents:
    """Labels go by the passage's id, and `coded` and `teachers` then by the author's name.

    `labels` has the one that stands: the settled one, or else that of most coders. `outside` has
    labelled text that is no passage of the result set. `passages` has both kinds, without any
    passage that such text mostly covers; the rest of such text is `uncounted`. `examples` counts
    them by aspect, and `example_sources` changes whenever they do.
    """

    id: int
    number: int
    revision: str
    topic: Topic
    variables: Sequence[tuple[int, str]]
    aspects: Sequence[Aspect]
    codebook: Codebook
    found: ResultSet
    outside: Sequence[Passage]
    passages: Sequence[Passage]
    uncounted: Collection[str]
    labels: Mapping[str, Value]
    coded: Mapping[str, Mapping[str, Value]]
    settled: Mapping[str, Value]
    teachers: Mapping[str, Mapping[str, Value]]
    blind: Collection[str]
    sample: Sample
    examples: Mapping[str, int]
    example_sources: Sequence[tuple[str, int, int]]

    @property
    def variable(self) -> str:
        return self.topic.variable

    def passage(self, id: str) -> Passage | None:
        at = self.found.places.get(id)
        return self._outside.get(id) if at is None else self.found.passages[at]

    @cached_property
    def taught(self) -> dict[str, Value]:
        """The people's labels that a model may learn from. It is measured on the others."""
        return {id: label for id, label in self.labels.items() if id not in self.blind}

    @cached_property
    def teacher(self) -> dict[str, Value]:
        """What the language model says of each passage."""
        return {id: value for id, own in self.teachers.items() for value in own.values()}

    @cached_property
    def disagreements(self) -> list[str]:
        """The passages on which coders differ, and which nobody has settled."""
        return [
            id
            for id, own in self.coded.items()
            if id not in self.settled and len(set(filter(None, own.values()))) > 1
        ]

    @property
    def cut(self) -> str | None:
        """A sentence for every result, if the topic leaves passages out."""
        if not (self.found.full and self.topic.top):
            return None
        which = "best" if self.topic.query or self.topic.queries else "first"
        return (
            f"The topic keeps only the {which} {counted(self.topic.top, 'passage')} in "
            f"{joined(map(language_name, self.found.full))}, and leaves out the rest."
        )

    @cached_property
    def _outside(self) -> dict[str, Passage]:
        return {each.id: each for each in self.outside}


def standing(db: Connection, variable: int, stored: labels.Labels) -> dict[Anchor, Value]:
    """For each text that a person has seen. It is empty if nobody can tell, or they are divided."""
    names = [aspect.name for aspect in read_aspects(db, variable)]
    are_tags = topics.read_variable(db, variable).multi_label

    def agreed(values: Collection[Value]) -> Value:
        if len(votes := [value for value in values if value]) < 2:
            return votes[0] if votes else ()
        from isthmus._metrics.agreement import majority  # it brings SciPy, which takes 0.2 s

        most = majority(votes, tags=are_tags)
        return () if most is None else tuple(name for name in names if name in most) or (NONE,)

    return {anchor: agreed(own.values()) for anchor, own in stored.coded.items()} | stored.settled


def read_contents(db: Connection, id: int, found: ResultSet) -> Contents:
    number = topics.variable_with_id(db, id)
    topic, aspects = topics.read_topic(db, number), read_aspects(db, number)
    stored = labels.read_labels(db, number)
    answers = _by_id(seen := standing(db, number, stored))
    strays = {x: value for x, value in seen.items() if str(x) not in found.places}
    outside = list(read_passages(db, strays).values())
    covered = (found.places.keys() & map(str, labels.onto_passages(db, strays))) - answers.keys()
    uncounted = {str(x) for x in strays if covered.isdisjoint(map(str, labels.overlapping(db, x)))}
    passages = found.passages
    if outside:
        kept = [passage for passage in passages if passage.id not in covered]
        passages = sorted([*kept, *outside], key=attrgetter("lang"))
    draws = [
        draw
        for draw in samples.read_draws(db, number)
        if draw.passage in found.places and draw.passage not in covered
    ]
    taken = {*answers, *covered, *(draw.passage for draw in draws)}
    return Contents(
        id=id,
        number=number,
        revision=topics.topic_revision(db, number),
        topic=topic,
        variables=[(each.id, each.name) for each in topics.siblings(db, number)],
        aspects=aspects,
        codebook=read_codebook(db, number),
        found=found,
        outside=outside,
        passages=passages,
        uncounted=uncounted,
        labels={passage: value for passage, value in answers.items() if value},
        coded=_by_id(stored.coded),
        settled=_by_id(stored.settled),
        teachers=_by_id(stored.teachers),
        blind=set(map(str, stored.blind)),
        sample=Sample(
            samples.read_strata(db, number),
            draws,
            found.places.keys() - taken,
            answers,
            aspects,
            topic.multi_label,
        ),
        examples=examples.example_counts(db, number),
        example_sources=examples.example_sources(db, number),
    )


def _by_id(values: Mapping[Anchor, T]) -> dict[str, T]:
    return {str(anchor): value for anchor, value in values.items()}
