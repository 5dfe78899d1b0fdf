"""A topic as someone who labels it sees it at one moment."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Self

from isthmus._core.arrays import Array
from isthmus._core.errors import Error
from isthmus._core.labels import NONE, label_key
from isthmus._core.records import Prediction
from isthmus._jobs.topics.background import Step
from isthmus._jobs.topics.label_next import most_typical, nearest
from isthmus._jobs.topics.suggest import Model, suggested
from isthmus._metrics.doubt import most_useful
from isthmus._workspace.contents import Contents
from isthmus._workspace.records import Passage, Value

# Until each aspect has been seen, the model's doubt cannot point to those that it lacks. After so
# many labels, an aspect with none is taken to be rare.
_SEARCHING_LABELS = 30


@dataclass(frozen=True)
class Snapshot:
    """The labels as they are, and the latest suggestions.

    Those are `fresh` if they follow from these labels, and `settled` if encoding will not improve
    them either. `rows` say how alike the passages of the result set are, once they have been read.
    With no `coder`, every label counts as one's own.
    """

    contents: Contents
    rows: Array | None
    model: Model | None
    fresh: bool
    settled: bool
    step: Step | None
    problem: str | None
    notes: Sequence[str]
    coder: str | None = None
    blind: bool = False

    def seen_by(self, coder: str, blind: bool = False) -> Self:
        """Who codes `blind` sees neither suggestions nor the labels of others."""
        return replace(self, coder=coder, blind=blind)

    def fitted(self) -> Model:
        if self.model is None:
            raise Error(
                self.problem
                or "There is no model yet. Bring a codebook, or label passages of two aspects."
            )
        return self.model

    def answer(self, id: str) -> Prediction | None:
        at = self.contents.found.places.get(id)
        return self.model.answers[at] if self.model and at is not None else None

    def own(self, id: str) -> Value | None:
        """The coder's label, which is empty for "cannot tell"."""
        if self.coder is None:
            return self.contents.labels.get(id)
        given = self.contents.coded.get(id, {}).items()
        return next((x for name, x in given if label_key(name) == label_key(self.coder)), None)

    def shown(self, id: str) -> tuple[Value, str | None]:
        """A passage's aspects and who chose them. The random sample is always seen blind."""
        contents, own = self.contents, self.own(id)
        if own and not self.blind:
            return contents.settled.get(id, own), "person"
        if self.blind or id in self._hidden:
            return (own, "person") if own else ((), None)
        if label := contents.labels.get(id):
            return label, "others"
        label, taught = suggested(self.answer(id)), contents.teacher.get(id)
        if label and self._current(label):
            return label, "teacher" if set(label) == set(taught or ()) else "model"
        return (taught, "teacher") if taught else ((), None)

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """Those that are still in the topic."""
        return list(filter(None, map(self.contents.passage, ids)))

    def choices(self) -> Iterator[tuple[str, Value, str | None]]:
        """Each counted passage's language and aspects, and "person" or "model" for who chose."""
        for passage in self.contents.passages:
            if passage.id not in self.contents.uncounted:
                label, by = self.shown(passage.id)
                yield passage.lang, label, _side(by)

    def listing(self, aspect: str | None, by: str | None) -> dict[str, list[str]]:
        """Ids by language: the best match first or, for one aspect, the surest."""
        kept = []
        for passage in self.contents.passages:
            label, who = self.shown(passage.id)
            if aspect in (None, *label) and by in (None, who, _side(who)):
                answer = self.answer(passage.id) if aspect and _side(who) == "model" else None
                kept.append((1 - answer.scores.get(aspect or "", 0) if answer else -1, passage))
        listed: dict[str, list[str]] = {passage.lang: [] for passage in self.contents.passages}
        for _, passage in sorted(kept, key=lambda pair: pair[0]):
            listed[passage.lang].append(passage.id)
        return listed

    def queue(self, count: int, passed: Container[str] = ()) -> list[str]:
        """The passages whose labels would teach most. Those in `passed` count as labelled.

        Who codes blind first gets those that others have coded, at random, so that alpha is fair.
        """
        contents, found = self.contents, self.contents.found
        theirs = (x for x in found.shuffled if x in contents.coded) if self.blind else ()
        if again := list(
            islice((x for x in theirs if self.own(x) is None and x not in passed), count)
        ):
            return again
        seen = contents.sample.answers
        done = [at for at, id in enumerate(found.ids) if id in seen or id in passed]
        pool = [
            at
            for at, id in enumerate(found.ids)
            if id in contents.sample.unlabelled and id not in passed
        ]
        chosen = []
        if self.model and self.model.scores is not None and self._knows_the_aspects(self.model):
            answered = [at for at in pool if self.model.answers[at].scores]
            if answered:
                held = answered + [at for at in done if self.model.answers[at].scores]
                order = most_useful(
                    self.model.scores[held],
                    count,
                    tags=contents.topic.multi_label,
                    rows=None if self.rows is None else self.rows[held],
                    done=range(len(answered), len(held)),
                )
                chosen = [held[row] for row in order]
        if not chosen and self.rows is not None:
            languages = [passage.lang for passage in found.passages]
            chosen = most_typical(self.rows, languages, done, pool, count)
        return [found.ids[at] for at in chosen]

    def nearest_labelled(self, ids: Iterable[str]) -> dict[str, Passage]:
        found = self.contents.found
        labelled = [found.places[id] for id in self.contents.taught if id in found.places]
        these = [found.places[id] for id in ids]
        pairs = nearest(self.rows, these, labelled) if these and self.rows is not None else {}
        return {found.ids[at]: found.passages[other] for at, other in pairs.items()}

    def _knows_the_aspects(self, model: Model) -> bool:
        contents = self.contents
        is_complete = contents.topic.aspects.keys() - {NONE} <= set(model.training.labels)
        return is_complete or len(contents.taught) >= _SEARCHING_LABELS

    @cached_property
    def _hidden(self) -> set[str]:
        return {*self.contents.sample.drawn, *self.contents.blind}

    @cached_property
    def _current(self) -> Callable[[Value], bool]:
        """An answer from before an aspect was renamed or deleted is dropped."""
        return set(self.contents.topic.aspects).issuperset


def _side(by: str | None) -> str | None:
    return by and ("person" if by in ("person", "others") else "model")
