"""A topic whose suggestions follow its labels, without ever making a label wait."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.default.fitting import coordinates
from isthmus._core.arrays import Array
from isthmus._core.errors import Error
from isthmus._core.labels import NONE
from isthmus._core.records import Document, Prediction
from isthmus._jobs.topics.background import Latest, Outcome, Step
from isthmus._jobs.topics.label_next import most_typical, nearest
from isthmus._jobs.topics.suggest import (
    MOST_PASSAGES,
    Model,
    as_document,
    choices,
    fit_topic,
    for_topics,
)
from isthmus._metrics.doubt import most_useful
from isthmus._models.encoders import lookup
from isthmus._workspace.contents import Contents, ResultSet, suggested
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Passage
from isthmus._workspace.store.labels import Label

# Until each aspect has been seen, the model's doubt cannot point to those that it lacks. After so
# many labels, an aspect with none is taken to be rare.
_SEARCHING_LABELS = 30


@dataclass(frozen=True, eq=False)
class _Read:
    """A result set as one method has read it, before any label."""

    settings: Settings
    cache: Cache
    rows: Array


@dataclass(frozen=True)
class Snapshot:
    """The labels as they are, and the latest suggestions.

    Those are `fresh` if they follow from these labels, and `settled` if encoding will not improve
    them either. `rows` say how alike the passages of the result set are, once they have been read.
    """

    contents: Contents
    rows: Array | None
    model: Model | None
    fresh: bool
    settled: bool
    step: Step | None
    problem: str | None
    notes: Sequence[str]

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

    def shown(self, id: str) -> tuple[Label, str | None]:
        """A passage's aspects and who chose them. The random sample gets no suggestion."""
        if label := self.contents.labels.get(id):
            return label, "person"
        label = () if id in self._blind else suggested(self.answer(id))
        if label and self._current(label):
            return label, "model"
        return (), None

    def passages(self, ids: Iterable[str]) -> list[Passage]:
        """Those that are still in the topic."""
        found, outside = self.contents.found, {each.id: each for each in self.contents.outside}
        return [
            outside.get(id) or found.passages[found.places[id]]
            for id in ids
            if id in outside or id in found.places
        ]

    def choices(self) -> Iterator[tuple[str, Label, str | None]]:
        """Each passage's language, aspects and who chose them."""
        return ((passage.lang, *self.shown(passage.id)) for passage in self.contents.passages)

    def listing(self, aspect: str | None, by: str | None) -> dict[str, list[str]]:
        """Ids by language: the best match first or, for one aspect, the surest."""
        kept = []
        for passage in self.contents.passages:
            label, who = self.shown(passage.id)
            if aspect in (None, *label) and by in (None, who):
                answer = self.answer(passage.id) if aspect and who == "model" else None
                kept.append((1 - answer.scores.get(aspect or "", 0) if answer else -1, passage))
        listed: dict[str, list[str]] = {passage.lang: [] for passage in self.contents.passages}
        for _, passage in sorted(kept, key=lambda pair: pair[0]):
            listed[passage.lang].append(passage.id)
        return listed

    def queue(self, count: int, passed: Container[str] = ()) -> list[str]:
        """The passages whose labels would teach most. Those in `passed` count as labelled."""
        contents, found = self.contents, self.contents.found
        done = [at for at, id in enumerate(found.ids) if id in contents.labels or id in passed]
        taken = {*self._blind, *(found.ids[at] for at in done)}
        pool = [
            found.places[x.id]
            for x in contents.passages
            if x.id not in taken and x.id in found.places
        ]
        chosen = []
        if self.model and self.model.scores is not None and self._knows_the_aspects(self.model):
            answered = [at for at in pool if self.model.answers[at].scores]
            if answered:
                scores, tags = self.model.scores[answered], contents.topic.multi_label
                chosen = [answered[row] for row in most_useful(scores, count, tags=tags)]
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
    def _blind(self) -> set[str]:
        return set(self.contents.unchecked)

    @cached_property
    def _current(self) -> Callable[[Label], bool]:
        """An answer from before an aspect was renamed or deleted is dropped."""
        return set(self.contents.topic.aspects).issuperset


class LiveTopic:
    """Until the passages are encoded, suggestions come from the method that needs no encoding."""

    def __init__(self, workspace: OpenWorkspace, id: int) -> None:
        self._workspace, self._id = workspace, id
        self._reading: Latest[_Read] = Latest()
        self._encoding: Latest[_Read] = Latest()
        self._fitting: Latest[tuple[list[str], Model] | None] = Latest()
        self._examples: tuple[object, list[Document]] = None, []

    def view(self, wait: float | None = 0) -> Snapshot:
        """Start what work is due, and wait up to `wait` seconds for fresh suggestions."""
        contents = self._workspace.contents(self._id)
        ids = contents.found.ids
        if not ids:
            return Snapshot(contents, None, None, True, True, None, None, ())
        prepared, is_final = self._prepared(contents.found, wait)
        read = prepared.value if prepared.key == ids else None
        book = choices(contents)
        inputs = (
            read,
            book,
            contents.taught,
            contents.topic.multi_label,
            _examples_key(contents),
        )
        fitting = self._fitting.ask(inputs, partial(self._fit, contents, read), wait)
        fresh = prepared.key == ids and fitting.key == inputs
        steps = (each.steps.outermost() for each in (self._reading, self._encoding, self._fitting))
        return Snapshot(
            contents=contents,
            rows=read.rows if read else None,
            model=fitting.value[1] if book and fitting.value and fitting.value[0] == ids else None,
            fresh=fresh,
            settled=fresh and is_final,
            step=next(filter(None, steps), None),
            problem=prepared.problem or fitting.problem,
            notes=[*prepared.notes, *fitting.notes],
        )

    def final(self) -> Snapshot:
        """Wait for the model that no later work will change."""
        while not (now := self.view(None)).settled:
            self._prepared(now.contents.found, None, patience=None)
        return now

    def _prepared(
        self, found: ResultSet, wait: float | None, patience: float | None = 0
    ) -> tuple[Outcome[_Read], bool]:
        """The best reading so far, and whether no better one will come."""
        has_encoder = bool(lookup.chosen(self._workspace.encoder))
        method = "fast" if has_encoder else "auto"
        quick = self._reading.ask(found.ids, partial(self._read, found, method), wait)
        if not has_encoder or quick.key != found.ids:
            return quick, quick.key == found.ids
        encoded = self._encoding.ask(found.ids, partial(self._read, found, "auto"), patience)
        if encoded.key != found.ids:
            return quick, False
        return encoded._replace(value=encoded.value or quick.value), True

    def _read(self, found: ResultSet, method: str) -> _Read:
        if len(found.ids) > MOST_PASSAGES:
            raise Error(
                f"The app sorts at most {MOST_PASSAGES:,} passages at once. Give the topic a "
                "query, or fewer passages of each language."
            )
        settings = for_topics(Settings(method, self._workspace.lexicon, self._workspace.encoder))
        documents, cache = list(map(as_document, found.passages)), Cache()
        return _Read(settings, cache, coordinates(settings, documents, cache))

    def _fit(self, contents: Contents, read: _Read | None) -> tuple[list[str], Model] | None:
        if read is None or choices(contents) is None:
            return None
        if self._examples[0] != _examples_key(contents):
            self._examples = _examples_key(contents), self._workspace.examples(contents)
        model = fit_topic(contents, self._examples[1], read.settings, read.cache)
        return contents.found.ids, model


def live_topics(workspace: OpenWorkspace) -> Callable[[int], LiveTopic]:
    """A topic by its id. The last few that were asked for keep their encodings and model."""
    return lru_cache(4)(partial(LiveTopic, workspace))


def _examples_key(contents: Contents) -> object:
    return contents.example_sources, contents.examples
