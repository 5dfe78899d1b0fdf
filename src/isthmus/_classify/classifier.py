"""The public Classifier."""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from isthmus._classify import methods
from isthmus._classify.answers import answer
from isthmus._classify.choices import BUDGET, Settings
from isthmus._classify.documents import DocumentLike, as_documents, with_labels
from isthmus._classify.model import Model
from isthmus._classify.training import Training
from isthmus._core.archive import State, read_archive, write_archive
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.mapping import batches
from isthmus._core.records import Prediction
from isthmus._core.version import __version__
from isthmus._text.language import main_languages

FORMAT_VERSION = 1

_BATCH = 512  # documents scored at once: memory against the cost of a call


class Classifier:
    """Learns from labels in one language and from unlabelled text in others.

    `method` is "auto", "fast", "ib", "nb", "svm", "tsvm" or "local-lsa". `lexicon` is a lexicon
    file, or several to blend, where "dictionary" stands for the installed one. `encoder` is a
    sentence-transformers name, a folder, or "none". `budget` is the number of tokens that "auto"
    may encode while fitting. `transfer` and `rule` belong to "local-lsa".
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        lexicon: StrPath | Iterable[StrPath] = (),
        encoder: StrPath | None = None,
        budget: int = BUDGET,
        transfer: str = "trtd",
        rule: str = "franz",
    ) -> None:
        lexicons = [lexicon] if isinstance(lexicon, str | os.PathLike) else lexicon
        self._settings = Settings(
            method=method,
            lexicon=[os.fspath(spec) for spec in lexicons],
            encoder=None if encoder is None else os.fspath(encoder),
            budget=budget,
            transfer=transfer.lower(),
            rule=rule.lower(),
        )
        self._model: Model | None = None
        self._summary: dict[str, Any] = {}

    def fit(
        self,
        labelled: Iterable[DocumentLike],
        unlabelled: Iterable[DocumentLike] = (),
        *,
        labels: Iterable[Any] | None = None,
    ) -> Self:
        """Learn from `labelled`, and adapt to `unlabelled`, whose labels are never read.

        A document is a Document, a string, a (text, label) pair or a mapping with a "text" key.
        `labels` gives the labels of `labelled` as a list of their own. Labels become strings.
        """
        documents: Iterable[Any] = as_documents(labelled)
        if labels is not None:
            documents = with_labels(documents, labels)
        training = Training(documents, as_documents(unlabelled), self._settings)
        fitted = methods.fit_function(self._settings.method)(training)
        self._model = fitted.model
        self._summary = {
            "method": self._settings.method,
            "version": __version__,
            "labels": {label: training.label_counts[label] for label in training.labels},
            "without_label": len(training.without_label),
            "unlabelled": len(training.unlabelled),
            "target_languages": main_languages([each.lang for each in training.unlabelled]),
            **{name: value for name, value in vars(fitted).items() if name != "model"},
        }
        return self

    def predict(
        self, documents: Iterable[DocumentLike], *, allow_none: bool = False, explain: bool = False
    ) -> list[Prediction]:
        """One answer for each document, in order. An answer does not depend on the others.

        With `allow_none`, a document that fits no label gets None. With `explain`, each answer
        has its strongest words, with glosses in the labelled language.
        """
        model, labels = self._fitted(), self.labels
        likely = {*self._summary["labelled_languages"], *self._summary["target_languages"]}
        return [
            prediction
            for batch in batches(as_documents(documents), _BATCH)
            for prediction in answer(
                model, labels, likely, batch, allow_none=allow_none, explain=explain
            )
        ]

    @property
    def labels(self) -> list[str]:
        """The labels that were learned, sorted."""
        self._fitted()
        return list(self._summary["labels"])

    @property
    def summary(self) -> Mapping[str, Any]:
        """What fitting used and found, as JSON values."""
        self._fitted()
        return deepcopy(self._summary)

    def save(self, path: StrPath) -> None:
        """Write the model to one file, whole or not at all."""
        settings = asdict(self._settings)
        settings["lexicon"] = [Path(spec).name for spec in self._settings.lexicon]
        state = {"settings": settings, "summary": self._summary, "model": self._fitted().state()}
        write_archive(path, "model", FORMAT_VERSION, state)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a saved model. This never uses the network."""

        return read_archive(path, "model", FORMAT_VERSION, cls._from_state)

    @classmethod
    def _from_state(cls, state: State) -> Self:
        classifier = cls(**state["settings"])
        model_class = methods.model_class(classifier._settings.method)
        classifier._model = model_class.from_state(state["model"])
        classifier._summary = state["summary"]
        return classifier

    def _fitted(self) -> Model:
        if self._model is None:
            raise Error("This classifier has not learned yet. Call fit, or Classifier.load.")
        return self._model
