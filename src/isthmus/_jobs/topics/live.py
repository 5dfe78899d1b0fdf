"""A topic whose suggestions follow its labels, without ever making a label wait."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.default.fitting import coordinates
from isthmus._core.arrays import Array
from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._jobs.topics.background import Latest, Outcome
from isthmus._jobs.topics.snapshot import Snapshot
from isthmus._jobs.topics.suggest import (
    MOST_PASSAGES,
    Model,
    as_document,
    choices,
    fit_topic,
    for_topics,
)
from isthmus._models.encoders import lookup
from isthmus._workspace.contents import Contents, ResultSet
from isthmus._workspace.opened import OpenWorkspace

_OPEN = 12  # variables that keep their encodings and model


@dataclass(frozen=True, eq=False)
class _Read:
    """A result set as one method has read it, before any label."""

    settings: Settings
    cache: Cache
    rows: Array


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
            contents.teachers,
            [aspect.description is None for aspect in contents.aspects],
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
    return lru_cache(_OPEN)(partial(LiveTopic, workspace))


def _examples_key(contents: Contents) -> object:
    return contents.example_sources, contents.examples
