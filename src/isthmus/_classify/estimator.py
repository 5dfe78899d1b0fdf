"""The Classifier as a scikit-learn estimator on raw texts."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from isthmus._classify.choices import BUDGET, RULE, TRANSFER
from isthmus._classify.classifier import Classifier
from isthmus._classify.documents import UNLABELLED, Documents, as_documents
from isthmus._core.arrays import Array
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.labels import label_key, trimmed
from isthmus._core.records import Document
from isthmus._formats.tables.frames import frame_rows, is_missing, series_values


class _NotClasses(Error, ValueError):
    """scikit-learn raises a ValueError for such a `y`."""


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Classifies texts, across languages. The parameters are those of `Classifier`.

    After `fit`, `classes_` has the labels in their own type, and `classifier_` is the Classifier.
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
    ) -> None:
        self.method = method
        self.lexicon = lexicon
        self.encoder = encoder
        self.budget = budget
        self.transfer = transfer
        self.rule = rule

    def fit(self, X: Documents, y: Any, unlabelled: Documents = ()) -> Self:
        """Learn from texts `X` with labels `y`, and adapt to `unlabelled`.

        A text whose label is missing or -1 is unlabelled too. For tags, `y` has a 0/1 column each.
        """
        names, labels = self._read_tags(y) if np.ndim(y) > 1 else self._read_classes(y)
        self._names = _distinct(names)
        given = [None if row is None else [self._names[x] for x in row] for row in labels]
        known = [row for row in labels if row is not None]
        self.classifier_ = Classifier(**self.get_params(), multi_label=self._are_tags).fit(
            _texts(X),
            _texts(unlabelled),
            labels=given,
        )
        counts = np.bincount([column for row in known for column in row], minlength=len(names))
        self._prior = counts / (len(known) if self._are_tags else counts.sum())
        return self

    def predict_proba(self, X: Documents) -> Array:
        """A column for each of `classes_`. A text with no answer gets their shares in `y`."""
        check_is_fitted(self)
        rows = [
            [answer.scores.get(name, 0.0) for name in self._names] if answer.scores else self._prior
            for answer in self.classifier_.predict(_texts(X))
        ]
        scores = np.array(rows, float).reshape(-1, len(self._names))
        return scores if self._are_tags else scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: Documents) -> Array:
        """The likeliest label of each text; for tags, a row of 0 and 1."""
        check_is_fitted(self)
        if not self._are_tags:
            return self.classes_[self.predict_proba(X).argmax(axis=1)]
        answers = self.classifier_.predict(_texts(X))
        rows = [[name in (answer.labels or ()) for name in self._names] for answer in answers]
        return np.array(rows, int).reshape(-1, len(self._names))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_label = True
        return tags

    def _read_classes(self, y: Any) -> tuple[list[str], list[list[int] | None]]:
        """The names of the classes, and each text's number among them, if it has one."""
        labels = series_values(y) or list(y)
        # NumPy turns -1 into "-1" in an array of names.
        marks = (-1, "-1") if any(isinstance(x, str) and x[:1].isalpha() for x in labels) else (-1,)
        labels = [None if is_missing(x) or x in marks else x for x in labels]
        given = [label for label in labels if label is not None]
        if any(isinstance(x, Real) and not float(x).is_integer() for x in given):
            raise _NotClasses(
                "Unknown label type: continuous. y has to hold classes: cut it into a few first."
            )
        self._are_tags, self.classes_ = False, np.unique(given)
        if len(self.classes_) < 2:
            raise _NotClasses("y needs two classes besides -1. For one label, use Classifier.")
        number = {label: column for column, label in enumerate(self.classes_.tolist())}
        return list(map(str, number)), [None if x is None else [number[x]] for x in labels]

    def _read_tags(self, y: Any) -> tuple[list[str], list[list[int] | None]]:
        ticks = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
        if ticks.shape[1] == 1:
            return self._read_classes(ticks[:, 0])
        is_unlabelled = (ticks == -1).all(axis=1)
        if not np.isin(ticks[~is_unlabelled], (0, 1)).all():
            raise Error("y has several columns, so each is a tag. They may hold only 0 and 1.")
        self._are_tags, self.classes_ = True, np.arange(ticks.shape[1])
        rows = frame_rows(y)
        names: Iterable[Any] = self.classes_ if rows is None else next(rows)
        return list(map(str, names)), [
            None if -1 in x else np.flatnonzero(x).tolist() for x in ticks
        ]


def _distinct(names: list[str]) -> list[str]:
    """Names are evidence, so they stay. But here "A" and "a" are two classes."""
    keys = set(map(label_key, names)) - {""}
    if len(keys) == len(names):
        return list(map(trimmed, names))
    return [trimmed(f"{name} {number}") for number, name in enumerate(names)]


def _texts(X: Documents) -> list[Document]:
    """An array of one column will do, as a ColumnTransformer gives."""
    flat = X[:, 0] if isinstance(X, np.ndarray) and X.shape[1:] == (1,) else X
    return list(as_documents(flat, UNLABELLED))
