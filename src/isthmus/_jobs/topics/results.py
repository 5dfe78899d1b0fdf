"""A topic's accuracy, shares and report, all made from its sheet and its final models."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from isthmus._core.atomic import StrPath
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error
from isthmus._core.labels import NONE, UNSURE
from isthmus._core.records import FITS_NO_LABEL, Prediction
from isthmus._core.wording import counted, joined
from isthmus._formats import Tally, as_text
from isthmus._formats.tables.dates import PERIODS, looks_like_dates
from isthmus._jobs.evaluate import measure_accuracy
from isthmus._jobs.shares import measure_shares
from isthmus._jobs.topics.live import LiveTopic
from isthmus._jobs.topics.sheets import Coding, Row, Sheet
from isthmus._jobs.topics.suggest import Model, as_document, as_labels, by_author
from isthmus._metrics.agreement import Reliability, agreement
from isthmus._metrics.evaluation import Evaluation
from isthmus._reports.shares import ShareTable
from isthmus._workspace.contents import Contents
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.records import Passage
from isthmus._workspace.wording import listed

if TYPE_CHECKING:
    from isthmus._reports.regression import Regression
    from isthmus._reports.run import Classification

_LOOKED_AT = 200  # passages, to tell dates and text from other columns
_LONGEST_NAME = 80  # characters of a group's name, on average
_NO_MODEL = "There is no model yet. Bring a codebook, or label passages of two aspects."
_CORRECTED = "The shares were corrected with a random sample, by post-stratification."


class Results:
    """The figures are those of the variable with this `id`. The files hold every variable."""

    def __init__(self, workspace: OpenWorkspace, codings: Sequence[Coding], id: int) -> None:
        self._sheet = Sheet(workspace, codings)
        self._own = next(each for each in codings if each.contents.id == id)
        self._variable = self._own.contents.variable if len(codings) > 1 else None

    @classmethod
    def of(cls, workspace: OpenWorkspace, live: Callable[[int], LiveTopic], id: int) -> Self:
        """Wait for each variable's final model."""
        finals = [live(each).final() for each, _ in workspace.contents(id).variables]
        if problem := next((each.problem for each in finals if each.problem), None):
            raise Error(problem)
        return cls(workspace, [Coding(x.contents, x.model, x.notes) for x in finals], id)

    @property
    def contents(self) -> Contents:
        return self._own.contents

    @property
    def rows(self) -> list[Row]:
        return self._sheet.rows

    @property
    def codebook(self) -> Codebook:
        books = {x.contents.variable: x.contents.codebook for x in self._sheet.codings}
        return Codebook(variables=books) if self._variable else self.contents.codebook

    @property
    def cautions(self) -> list[str]:
        return cautions(self.contents)

    def accuracy(self) -> Evaluation:
        """Of the model's answers, on the part of the random sample that has been checked."""
        _model(self._own)
        if not self.contents.sample.checked:
            raise Error("No passage of a random sample has been checked yet.")
        if not _is_tested(self.contents):
            raise Error(_unasked(self.contents))
        return measure_accuracy(self.rows, variable=self._variable, codebook=self.codebook)

    def groupings(self) -> list[str]:
        """The other variables, the columns but for ids and text, and the periods of dates."""
        others = [x for x in self._sheet.codings if x.model and x is not self._own]
        found, cells = [x.contents.variable for x in others], dict[str, list[tuple[Any, str]]]()
        for row in self._grouped:
            for name in (x for x in row if x not in self._sheet.columns):
                if (
                    len(seen := cells.setdefault(name, [])) < _LOOKED_AT
                    and as_text(row[name]).strip()
                ):
                    seen.append((row[name], row["text"]))
        for name, seen in cells.items():
            size = sum(len(as_text(cell)) for cell, _ in seen)
            is_text = size > _LONGEST_NAME * len(seen) or all(a == b for a, b in seen)
            if name not in ("id", "input_id") and not is_text:
                is_date = looks_like_dates([cell for cell, _ in seen])
                found += [f"{name}:{period}" for period in PERIODS] if is_date else [name]
        return found

    def shares(self, by: Sequence[str] = (), day_first: bool | None = None) -> ShareTable:
        _model(self._own)
        return measure_shares(
            self._grouped,
            by=by,
            variable=self._variable,
            codebook=self.codebook,
            day_first=day_first,
        )

    def regression(
        self, formula: str, cluster: str | None = None, day_first: bool | None = None
    ) -> "Regression":
        from isthmus._jobs.regress import measure_regression

        _model(self._own)
        return measure_regression(
            self._grouped, formula, cluster=cluster, codebook=self.codebook, day_first=day_first
        )

    def write_sheet(self, path: StrPath | None) -> None:
        self._sheet.write(path)

    def save_model(self, path: StrPath) -> None:
        _model(self._own)
        self._sheet.classifier().save(path)

    def write_report(self, path: StrPath) -> None:
        from isthmus._reports.classification import write_classification_report

        write_classification_report(path, *self.runs())

    def runs(self) -> list["Classification"]:
        """What the report is made of, for each variable that has a model."""
        return [self._run(x) for x in self._sheet.codings if x.model or x is self._own]

    def _run(self, coding: Coding) -> "Classification":
        from isthmus._reports.checks import agreement_sections, agreement_sentences
        from isthmus._reports.run import Classification

        contents, model = coding.contents, _model(coding)
        passages = [each for each in contents.passages if each.id not in contents.uncounted]
        target = [replace(as_document(each), id=each.document) for each in passages]
        answers, tally = [_as_answer(coding, each) for each in passages], Tally()
        for document, answer in zip(target, answers, strict=True):
            tally.add(document, answer)
        sources = {
            "Labelled set": [name for name, *_ in contents.example_sources],
            "Target": list(dict.fromkeys(each.source for each in passages if each.source)),
        }
        variable, checked, corrected = self._variable and contents.variable, None, None
        if _is_tested(contents):
            checked = measure_accuracy(self.rows, variable=variable, codebook=self.codebook)
            corrected = measure_shares(self.rows, variable=variable, codebook=self.codebook)
        coders = {variable or "": x} if (x := reliability(contents)).items else {}
        teachers = sorted({name for own in contents.teachers.values() for name in own})
        settled = len(contents.settled)
        return Classification(
            model.classifier(),
            [*model.training.labelled, *model.training.corrections],
            target,
            tally,
            sources={role: names for role, names in sources.items() if names},
            checked=checked,
            answers=answers,
            are_files=False,
            variable=variable or "",
            cautions=[*cautions(contents), *coding.notes],
            sections=agreement_sections(coders),
            corrected=corrected,
            sentences=[
                *[_CORRECTED] * bool(corrected),
                *[f"The teacher was {joined(teachers)}."] * bool(teachers),
                *agreement_sentences(coders, voted=bool(contents.disagreements)),
                *[f"A person settled {counted(settled, 'disagreement')}."] * bool(settled),
            ],
        )

    @cached_property
    def _grouped(self) -> list[Row]:
        """With plainer names for two columns, unless the documents have such columns themselves."""
        return [{"language": row["lang"], "file": row["source"]} | row for row in self.rows]


def cautions(contents: Contents) -> list[str]:
    """What a reader of the topic's figures has to know."""
    sample = contents.sample
    unchecked = set(sample.due) - sample.answers.keys()
    said = {
        contents.cut or "": contents.cut,
        _unasked(contents): sample.unasked,
        f"The random sample has {counted(len(unchecked), 'passage')} still to check.": unchecked,
        f"The sample was drawn before {counted(len(sample.later), 'passage')} came, so the "
        "intervals allow for any label on those. Check some of them too.": sample.later,
        f"The coders disagree on {counted(len(contents.disagreements), 'passage')}, which nobody "
        "has settled.": contents.disagreements,
        f"Not counted: {counted(len(contents.uncounted), 'labelled passage')} whose text was "
        "replaced, or that the topic leaves out.": contents.uncounted,
    }
    return list(filter(said.get, said))


def reliability(contents: Contents) -> Reliability:
    """Of the coders' own labels, as they were before any was settled."""
    given = by_author({id: x for id, x in contents.coded.items() if len(x) > 1}, "person")
    said = ((id, author, value or (UNSURE,)) for id, author, value in given)
    labels = [
        replace(each, value=tuple(name for name in each.value or () if name != NONE))
        for each in as_labels(contents, said)
    ]
    return agreement(labels, contents.codebook.scale, contents.codebook.order)


def _model(coding: Coding) -> Model:
    if coding.model is None:
        raise Error(_NO_MODEL)
    return coding.model


def _is_tested(contents: Contents) -> bool:
    """Whether any of the sample was asked about any of today's aspects."""
    sample = contents.sample
    return any(sample.asked(sample.reached[id]) for id in sample.checked)


def _unasked(contents: Contents) -> str:
    return (
        "The aspects have changed since the sample was checked, so it does not speak for "
        f"{listed(contents.sample.unasked)}. Check it again."
    )


def _as_answer(coding: Coding, passage: Passage) -> Prediction:
    """What the sheet has for a passage."""
    own = coding.assignment(passage, {})
    if own.by != "person" and (answer := coding.answer(passage.id)):
        return answer
    # Among classes "none of these" is an answer like any other. Elsewhere it is the lack of one.
    training = _model(coding).training
    blanks = (None, UNSURE) if training.kind == "classes" else (None, UNSURE, NONE)
    given = [str(name) for name in own.labels or [own.aspect] if name not in blanks]
    return Prediction(
        id=passage.id,
        label=next(iter(given), None),
        confidence=1.0 if given else None,
        scores={name: float(name in given) for name in (*training.labels, *given)},
        lang=passage.lang,
        reason=None if given else FITS_NO_LABEL if own.aspect == NONE else "nobody could tell",
        labels=None if own.labels is None else tuple(given),
        parent=own.parent,
        by="person",
    )
