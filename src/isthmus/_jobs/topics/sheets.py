"""A topic's passages with what is said of them: as records, as rows, and as a file.

Every figure on a topic is computed from these rows, so a reader can compute it again.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.classifier import Classifier, of_variables, settings_of
from isthmus._core.atomic import StrPath
from isthmus._core.errors import log
from isthmus._core.labels import NONE, UNSURE
from isthmus._core.records import Prediction, variable_columns
from isthmus._core.wording import counted
from isthmus._formats import with_columns, writing
from isthmus._formats.outputs.overwriting import note_written
from isthmus._formats.tables.columns import column_key
from isthmus._formats.tables.tags import joined
from isthmus._jobs.topics.suggest import Model, choices, fit_topic, suggested
from isthmus._workspace.contents import Contents
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Assignment, Passage, Value
from isthmus._workspace.store.passages import Anchor

Row = dict[str, Any]

_PLACE = ("passage", "document", "source", "start", "end", "lang")
_ANSWER = ("aspect", "labels", "parent", "by", "confidence", "scores", "reason")
_SAMPLE = ("answer", "blind", "stratum", "chance", "asked")
_DISPUTED = "the coders disagree"


@dataclass(frozen=True)
class Coding:
    """One variable's labels, its model if there is one, and the warnings of fitting that."""

    contents: Contents
    model: Model | None = None
    notes: Sequence[str] = ()

    def answer(self, id: str) -> Prediction | None:
        at = self.contents.found.places.get(id)
        return self.model.answers[at] if self.model and at is not None else None

    def assignment(self, passage: Passage, fields: Mapping[str, Any]) -> Assignment:
        """A person's label outranks the model's answer."""
        contents, id = self.contents, passage.id
        is_blind = id in contents.sample.used or (id in contents.blind and id in contents.labels)
        label = contents.labels.get(id) or ((UNSURE,) if is_blind else ())
        answer = None if label and not is_blind else self.answer(id)
        chosen = label or suggested(answer)
        reason = _DISPUTED if id in self._tied else answer and not label and answer.reason
        return Assignment(
            **vars(passage),
            aspect=chosen[0] if chosen else None,
            by="person" if label else "model" if chosen else None,
            confidence=answer.confidence if answer and not label else None,
            scores=answer.scores if answer else {},
            reason=reason or None,
            labels=_tags(chosen) if chosen and contents.topic.multi_label else None,
            parent=contents.topic.parents.get(chosen[0]) if chosen else None,
            fields=fields,
            blind=is_blind,
            answer=suggested(answer) if answer else None,
            counted=id in self._counted,
        )

    @cached_property
    def columns(self) -> list[str]:
        """Those of the features that are in use."""
        contents, topic = self.contents, self.contents.topic
        used = {"labels": topic.multi_label, "parent": bool(topic.parents)}
        used |= dict.fromkeys(_SAMPLE, bool(contents.sample.used or contents.blind))
        used |= {"llm": bool(contents.teacher), "counted": bool(contents.uncounted)}
        return [x for x in (*_ANSWER, "llm", *_SAMPLE, "counted") if used.get(x, True)]

    def cells(self, passage: Passage) -> Row:
        """Every column of this variable, used or not."""
        own, sample = self.assignment(passage, {}), self.contents.sample
        stratum, draw = self._strata.get(passage.id), sample.used.get(passage.id)
        return {name: getattr(own, name) for name in (*_ANSWER, "blind", "counted")} | {
            "llm": self._cell(self.contents.teacher.get(passage.id)),
            "answer": self._cell(own.answer),
            "stratum": stratum,
            "chance": self._chances.get(stratum),
            "asked": draw and (joined(sample.asked(draw)) or NONE),
        }

    def _cell(self, value: Value | None) -> Value | str | None:
        if not value:
            return None
        return _tags(value) if self.contents.topic.multi_label else value[0]

    @cached_property
    def _tied(self) -> set[str]:
        return set(self.contents.disagreements) - self.contents.labels.keys()

    @cached_property
    def _counted(self) -> set[str]:
        return {each.id for each in self.contents.passages}.difference(self.contents.uncounted)

    @cached_property
    def _strata(self) -> dict[str, str]:
        """What people chose to label had no chance of being drawn, and stands only for itself."""
        contents, sample = self.contents, self.contents.sample
        names = {each.number: f"draw {at}" for at, each in enumerate(sample.strata, 1)}

        def name(id: str) -> str:
            if id in contents.labels and id not in sample.used:
                return "chosen blind" if id in contents.blind else "chosen"
            return names.get(sample.stratum_of(id) or 0, "not drawn from")

        return {id: name(id) for id in self._counted}

    @cached_property
    def _chances(self) -> dict[str | None, float]:
        """Of being among the checked, for each stratum that was drawn from."""
        sizes = Counter(self._strata.values())
        checked = Counter(self._strata[id] for id in self.contents.sample.used)
        return {name: round(count / sizes[name], 6) for name, count in checked.items()}


def assignments(workspace: OpenWorkspace, coding: Coding) -> list[Assignment]:
    passages = coding.contents.passages
    return list(map(coding.assignment, passages, workspace.columns(passages)))


class Sheet:
    """A row for each passage, after its document's own columns.

    One variable has the columns `aspect`, `by` and so on. Of several, each is under its name.
    """

    def __init__(self, workspace: OpenWorkspace, codings: Sequence[Coding]) -> None:
        self.codings, self._workspace = codings, workspace
        self._first = first = codings[0].contents
        passages = {x.id: x for coding in codings for x in coding.contents.passages}.values()
        # A topic with no query has no best match, so it keeps the order of the documents.
        is_ranked = first.topic.query or first.topic.queries
        self.passages = list(passages) if is_ranked else sorted(passages, key=Anchor.of)
        self._places = [self._placed(coding) for coding in codings]
        self._shared: Row = {"cut": first.cut} if first.cut else {}
        if len(codings) == 1 and len(first.variables) > 1:
            self._shared["variable"] = first.variable
        placed = (place for own in self._places for place in own.values())
        self.columns = [*_PLACE, *placed, *self._shared, "text"]

    @cached_property
    def rows(self) -> list[Row]:
        def cells(passage: Passage) -> Row:
            return {
                place: own[name]
                for coding, places in zip(self.codings, self._places, strict=True)
                for own in [coding.cells(passage)]
                for name, place in places.items()
            }

        return self._rows([(passage, cells(passage) | self._shared) for passage in self.passages])

    def write(
        self, path: StrPath | None, *, labels_only: bool = False, by_coder: bool = False
    ) -> None:
        """`labels_only` keeps the passages that a person has labelled."""
        if by_coder:
            self._write_by_coder(path)
        elif labels_only:
            self._write_labels(path)
        else:
            self._write(path, self.columns, self.rows)

    def write_suggestions(self, path: StrPath | None) -> None:
        """The passages that lack a person's label for some variable."""
        known = set.intersection(
            *({*x.contents.labels, *x.contents.sample.used} for x in self.codings)
        )
        self._write(path, self.columns, (row for row in self.rows if row["passage"] not in known))

    def classifier(self) -> Classifier:
        """Of the variables that have a model."""
        parts = {x.contents.variable: x.model.classifier() for x in self.codings if x.model}
        first = next(iter(parts.values()))
        if len(self.codings) == 1:
            return first
        return of_variables(replace(settings_of(first), multi_label=False), parts)

    def _write(self, path: StrPath | None, columns: Sequence[str], rows: Iterable[Row]) -> None:
        with writing(path, columns) as write:
            for row in rows:
                write(row)
        if path:
            note_written(path, self._workspace.store.path)

    def _write_labels(self, path: StrPath | None) -> None:
        """Without what a sample is scored by: these rows are not all that it was drawn from."""
        seen = {id for coding in self.codings for id in coding.contents.sample.answers}
        left = {own.get(x) for own in self._places for x in ("answer", "stratum", "chance")}
        rows = (row for row in self.rows if row["passage"] in seen)
        columns = [name for name in self.columns if name not in left]
        self._write(path, columns, ({x: row[x] for x in row if x not in left} for row in rows))

    def _write_by_coder(self, path: StrPath | None) -> None:
        """A row for each coder's label. The coder who gave no name has an empty cell."""
        every = [coding.contents for coding in self.codings]
        used = {name for coding in self.codings for name in coding.columns}
        used |= {"variable"} if len(self._first.variables) > 1 else set()
        columns: list[str] = [x for x in ("variable", "aspect", "labels", "parent") if x in used]
        columns += ["by", "coder", *["blind"] * any(each.blind for each in every)]
        given = [
            (passage, {name: cells[name] for name in columns})
            for passage in self.passages
            for contents in every
            for cells in _by_coder(contents, passage.id)
        ]
        self._write(path, [*_PLACE, *columns, "text"], self._rows(given))

    def _placed(self, coding: Coding) -> dict[str, str]:
        """Where the sheet has each of a variable's columns."""
        if len(self.codings) == 1:
            return {name: name for name in coding.columns}
        is_uneven = len(coding.contents.passages) < len(self.passages)
        names = ["label", *coding.columns[1:], *["counted"] * is_uneven]
        places = variable_columns(coding.contents.variable, names)
        return {"aspect" if name == "label" else name: place for name, place in places.items()}

    def _rows(self, given: Sequence[tuple[Passage, Row]]) -> list[Row]:
        rows, reserved = [], [column_key(name) for _, name in self._first.variables if name]
        reserved += ["coder", "variable", "blind", "counted"]  # an import would obey these
        columns = self._workspace.columns(passage for passage, _ in given)
        for (passage, cells), fields in zip(given, columns, strict=True):
            place = {x: getattr(passage, "id" if x == "passage" else x) for x in _PLACE}
            own = {x: y for x, y in fields.items() if y != passage.text or column_key(x) != "text"}
            rows.append(with_columns(own, place | cells | {"text": passage.text}, reserved))
        return rows


def coded(
    workspace: OpenWorkspace,
    variables: Sequence[Contents],
    settings: Settings | None = None,
    *,
    allow_none: bool = False,
    needed: bool = False,
) -> list[Coding]:
    """Fit each that has enough to go by. If a model is `needed`, one of them must have."""
    settings = settings or Settings(lexicon=workspace.lexicon, encoders=workspace.encoder)
    cache, is_bare = Cache(), not any(map(choices, variables))
    return [
        Coding(
            each, fit_topic(each, workspace.examples(each), settings, cache, allow_none=allow_none)
        )
        if choices(each) or (needed and is_bare)
        else Coding(each)
        for each in variables
    ]


def topic_sheet(
    workspace: OpenWorkspace,
    topic: str,
    variable: str | None,
    settings: Settings | None = None,
    *,
    fit: bool = True,
    allow_none: bool = False,
    needed: bool = False,
) -> Sheet:
    """Of one variable, or of all."""
    first = workspace.contents(workspace.id_of(topic, variable, or_first=True))
    others = [workspace.contents(id) for id, _ in first.variables[1:] if variable is None]
    if first.cut:
        log.warning(first.cut)
    if disputed := sum(len(each.disagreements) for each in (first, *others)):
        log.info(f"Coders disagree on {counted(disputed, 'label')}. Settle those in the app.")
    if not fit:
        return Sheet(workspace, list(map(Coding, [first, *others])))
    return Sheet(
        workspace,
        coded(workspace, [first, *others], settings, allow_none=allow_none, needed=needed),
    )


def write_labels(path: StrPath, workspace: OpenWorkspace, id: int, by_coder: bool = False) -> None:
    """Those of all the topic's variables. This waits for no model."""
    codings = [Coding(workspace.contents(each)) for each, _ in workspace.contents(id).variables]
    Sheet(workspace, codings).write(path, labels_only=True, by_coder=by_coder)


def _by_coder(contents: Contents, id: str) -> Iterator[Row]:
    for coder, value in sorted(contents.coded.get(id, {}).items()):
        label = value or (UNSURE,)
        yield {
            "variable": contents.variable,
            "aspect": label[0],
            "labels": _tags(label) if contents.topic.multi_label else None,
            "parent": contents.topic.parents.get(label[0]),
            "by": "person",
            "coder": coder or None,
            "blind": id in contents.blind,
        }


def _tags(value: Value) -> Value:
    return tuple(name for name in value if name != NONE)
