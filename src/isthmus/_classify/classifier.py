"""The public Classifier."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from isthmus._classify import methods
from isthmus._classify.aids import Aids
from isthmus._classify.answers import answer, together
from isthmus._classify.choices import BUDGET, OWNERS, RULE, TRANSFER, Settings, as_names
from isthmus._classify.documents import UNLABELLED, USUAL, Documents, as_documents, with_labels
from isthmus._classify.model import Model
from isthmus._classify.saving import FORMAT_VERSION, found_from, from_format_1, seen_from
from isthmus._classify.task import Task
from isthmus._classify.translated import Translation
from isthmus._core.archive import State, read_archive, write_archive
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log
from isthmus._core.mapping import batches
from isthmus._core.records import Document, Prediction, variable_columns
from isthmus._formats import Reader, check_replaceable
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.predictions import Predictions, collected
from isthmus._formats.tables.frames import origin_of
from isthmus._text.language import language_of

if TYPE_CHECKING:
    from isthmus._classify.fitting import Fit

_BATCH = 512  # documents scored at once: memory against the cost of a call


class Classifier:
    """Learns from labels in one language and from unlabelled text in others.

    `method` is "auto", "fast", "ib", "nb", "svm", "tsvm" or "local-lsa". `lexicon` is a lexicon
    file, or several to blend, where "dictionary" stands for the installed one. `encoder` is a
    sentence-transformers name, a folder, several of these, or "none". `budget` is the number of
    tokens that "auto" may encode while fitting. `transfer` and `rule` belong to "local-lsa".
    With `multi_label`, the labels are tags, of which a document has any number.
    `translator` is the command of a program that translates lines. `llm` names a language model at
    `llm_url`. For "auto" and "fast" it is a teacher that reads `llm_documents`, a number or "all".
    For the other methods it translates.
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        lexicon: StrPath | Iterable[StrPath] = (),
        encoder: StrPath | Iterable[StrPath] | None = None,
        budget: int = BUDGET,
        transfer: str = TRANSFER,
        rule: str = RULE,
        multi_label: bool = False,
        translator: str | None = None,
        llm: str | None = None,
        llm_url: str | None = None,
        llm_documents: int | str | None = None,
    ) -> None:
        self._settings = Settings(
            method=method,
            lexicon=as_names(lexicon),
            encoders=as_names(encoder),
            budget=budget,
            transfer=transfer.lower(),
            rule=rule.lower(),
            multi_label=multi_label,
        )
        for name in self._settings.ignored():
            owners = " and ".join(OWNERS[name])
            log.warning(f"The method {method} ignores the option {name}, which is for {owners}.")
        self._aids = Aids.of(method, translator, llm, llm_url, llm_documents)
        self._model: Model | None = None
        self._is_format_1 = False  # such a model keeps its form when it is saved again
        self._task = Task("classes", ())
        self._summary: dict[str, Any] = {}
        self._variables: dict[str, Classifier] = {}  # then it has no model or task of its own

    def fit(
        self,
        labelled: Documents = (),
        unlabelled: Documents = (),
        *,
        labels: Iterable[Any] | None = None,
        codebook: Any = None,
        corrections: Any = None,
    ) -> Self:
        """Learn from `labelled`, and adapt to `unlabelled`, whose labels are never read.

        A document is a Document, a string, a (text, label) pair or a mapping with a "text" key; a
        data frame or a series holds many. `labels` gives the labels of `labelled` by themselves.
        Labels become strings, and a list of them is tags. `codebook` is a file, a data frame, a
        list of labels, or a mapping from label to description. `corrections` are a person's labels
        for some of `unlabelled`: a file, a data frame, documents, or a mapping from id to label.
        If the codebook has a `variable` column, examples and corrections have a column for each.
        """
        from isthmus._classify.codebooks import as_codebook, examples_or_codebook
        from isthmus._classify.corrections import Corrections
        from isthmus._classify.fitting import fit

        reader = Reader()
        book = as_codebook(codebook, reader)
        documents: Iterable[Document]
        if labels is not None:
            documents = with_labels(as_documents(labelled, UNLABELLED), labels, book)
        elif book:
            documents = as_documents(labelled, UNLABELLED if book.variables else USUAL)
        else:
            documents, book = examples_or_codebook(labelled, self._settings.method)
        variables = list(book.by_variable()) if book else [""]
        corrected = Corrections(corrections, reader, variables)
        target: Iterable[Document] = as_documents(unlabelled, UNLABELLED)
        if corrected:
            target = list(map(corrected.see, target))
        examples = read_labels(documents, variables=variables, noun="Example")
        given = chain(examples, corrected.found(or_own_text=True))
        aids = self._aids
        if aids.llm:
            target = list(target)
            aids = replace(aids, whole=target.copy)
        fits = fit(given, target, book, settings=self._settings, aids=aids)
        vars(self).update(vars(classifier_of(fits, self._settings)))
        return self

    def predict(
        self, documents: Documents, *, allow_none: bool = False, explain: bool = False
    ) -> Predictions:
        """One answer for each document, in order. An answer does not depend on the others.

        With `allow_none`, a document that fits no label gets None. With `explain`, each answer
        has its strongest words, with glosses in the labelled language. A document that was
        corrected, with the same id and text, keeps the person's label.
        """
        columns = columns_of(self, explain=explain)
        answers = [
            prediction
            for batch in batches(as_documents(documents, UNLABELLED), _BATCH)
            for prediction in self._answer(batch, allow_none=allow_none, explain=explain)
        ]
        return collected(answers, columns, origin_of(documents))

    def _answer(self, documents: Sequence[Document], **options: bool) -> list[Prediction]:
        likely = {*self._summary["labelled_languages"], *self._summary["target_languages"]}
        if self._model:
            if translation := self._summary.get("translation"):
                documents = Translation(**translation).of(documents, self._aids.translator)
            return answer(self._model, self._task, likely, documents, **options)
        placed = [replace(x, lang=language_of(x, likely)) for x in documents]
        each = [part._answer(placed, **options) for part in self._variables.values()]
        names = list(self._variables)
        return [together(dict(zip(names, x, strict=True))) for x in zip(*each, strict=True)]

    @property
    def labels(self) -> list[str]:
        """The labels that were learned: sorted, or in the order that the codebook gives them."""
        return [label for part in parts_of(self).values() for label in part._task.labels]

    @property
    def variables(self) -> Mapping[str, "Classifier"]:
        """A classifier for each variable of the codebook, if it has a `variable` column."""
        return {name: part for name, part in parts_of(self).items() if name}

    @property
    def summary(self) -> Mapping[str, Any]:
        """What fitting used and found, as JSON values."""
        self._check_fitted()
        return deepcopy(self._summary)

    def save(self, path: StrPath) -> None:
        """Write the model to one file, whole or not at all."""
        self._check_fitted()
        check_replaceable(path)
        write_archive(path, "model", FORMAT_VERSION, self._state(Path(path).parent))

    def _state(self, folder: Path) -> State:
        lexicons = [seen_from(folder, spec) for spec in self._settings.lexicon]
        return {
            "settings": asdict(replace(self._settings, lexicon=lexicons)),
            "task": self._task.state(),
            "summary": self._summary,
            "model": self._model and self._model.state(),
            "format_1": self._is_format_1,
            "variables": {name: x._state(folder) for name, x in self._variables.items()},
        }

    @classmethod
    def load(
        cls,
        path: StrPath,
        *,
        translator: str | None = None,
        llm: str | None = None,
        llm_url: str | None = None,
    ) -> Self:
        """Read a saved model. This never uses the network.

        One that was fitted on translations needs its translator named again.
        """
        build = partial(cls._from_state, Path(path).parent)
        older = {1: lambda state: build(from_format_1(state))}
        classifier: Self = read_archive(path, "model", FORMAT_VERSION, build, older)
        aids = Aids.translating(translator, llm, llm_url)
        if aids.translator and not classifier._summary.get("translation"):
            raise Error(f"{path} was fitted with no translator, and needs none. Leave it out.")
        classifier._aids = aids
        for part in classifier._variables.values():
            part._aids = aids
        return classifier

    @classmethod
    def _from_state(cls, folder: Path, state: State) -> Self:
        classifier, settings = cls(), Settings(**state["settings"])
        lexicons = [found_from(folder, spec) for spec in settings.lexicon]
        classifier._settings = replace(settings, lexicon=lexicons)
        classifier._is_format_1 = state.get("format_1", False)
        classifier._restore(state["model"])
        classifier._task = Task.from_state(state["task"])
        classifier._summary = state["summary"]
        variables = state.get("variables", {})
        classifier._variables = {x: cls._from_state(folder, y) for x, y in variables.items()}
        return classifier

    def __getstate__(self) -> State:
        """For pickle and copy, which cannot take a running encoder."""
        return vars(self) | {"_model": None if self._model is None else self._model.state()}

    def __setstate__(self, state: State) -> None:
        vars(self).update(state)
        self._restore(state["_model"])

    def _restore(self, model: State | None) -> None:
        if model is None:
            return
        self._model = methods.stored_model(self._settings.method, model, format_1=self._is_format_1)

    def _check_fitted(self) -> None:
        if not self._summary:
            raise Error("This classifier has not learned yet. Call fit, or Classifier.load.")


def classifier_of(fits: Mapping[str, "Fit"], settings: Settings) -> Classifier:
    parts = {name: trained(fit) for name, fit in fits.items()}
    return parts.get("") or of_variables(settings, parts)


def of_variables(settings: Settings, parts: dict[str, Classifier]) -> Classifier:
    """Its summary has the lists of all variables, the largest of their counts, and each one's."""
    each = {name: part._summary for name, part in parts.items()}
    classifier, summaries = Classifier(), list(each.values())
    summary = summaries[0] | {"kind": "variables", "labels": {}, "variables": each}
    for key in ("labelled_languages", "target_languages", "bridges", "needs"):
        summary[key] = list(dict.fromkeys(x for own in summaries for x in own[key]))
    for key in ("examples", "corrections", "unlabelled", "without_label"):
        summary[key] = max(own[key] for own in summaries)
    summary |= {"changed": None, "rounds": [], "fitting_share": None, "trust": []}
    classifier._settings, classifier._variables, classifier._summary = settings, parts, summary
    classifier._aids = next(iter(parts.values()))._aids
    return classifier


def trained(fit: "Fit") -> Classifier:
    classifier = Classifier()
    classifier._settings, classifier._aids = fit.training.settings, fit.aids
    classifier._model, classifier._task = fit.fitted.model, fit.task
    classifier._summary = fit.summary
    return classifier


def parts_of(classifier: Classifier) -> Mapping[str, Classifier]:
    """A classifier for each variable; under the name "" where there are none."""
    classifier._check_fitted()
    return classifier._variables or {"": classifier}


def columns_of(classifier: Classifier, *, explain: bool = False) -> tuple[str, ...]:
    """Those of its answers."""
    own = {x: y._task.columns + ("words",) * explain for x, y in parts_of(classifier).items()}
    if "" in own:
        return own[""]
    named = (column for name in own for column in variable_columns(name, own[name]).values())
    return ("id", *named, "lang", "reason")


def aids_of(classifier: Classifier) -> Aids:
    return classifier._aids


def settings_of(classifier: Classifier) -> Settings:
    return classifier._settings


def task_of(classifier: Classifier) -> Task:
    classifier._check_fitted()
    return classifier._task
