"""What the classifiers share: the mark of an unlabelled row, and the step from scores to labels."""

from abc import ABC, abstractmethod
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import check_scalar, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from isthmus._core.arrays import Array

UNLABELLED = -1


class PartlyLabelledClassifier(ClassifierMixin, BaseEstimator, ABC):
    classes_: Array

    def predict(self, X: Any) -> Array:
        best = self._checked_scores(X).argmax(axis=1)
        return self.classes_[best]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy on the labelled rows, so that cross-validation can pass over the others."""
        known, labels = _labelled(column_or_1d(y))
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(accuracy_score(labels, self.predict(X)[known], sample_weight=weights))

    @abstractmethod
    def _scores(self, X: Any) -> Array:
        """One column for each of `classes_`; the largest wins."""

    def _checked_scores(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._scores(
            validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        )

    def _training_set(self, X: Any, y: Any, **checks: Any) -> tuple[Any, Array]:
        """Set `classes_`, and return X with each row's class number or UNLABELLED."""
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, **checks)
        known, labels = _labelled(y)
        check_classification_targets(labels)
        numbers = np.full(len(y), UNLABELLED)
        self.classes_, numbers[known] = np.unique(labels, return_inverse=True)
        return X, numbers

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class MarginClassifier(PartlyLabelledClassifier):
    def decision_function(self, X: Any) -> Array:
        """Scores of shape (rows, classes); with two classes, the second's lead, shape (rows,)."""
        scores = self._checked_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores


def check_count(value: Any, name: str) -> None:
    check_scalar(value, name, Integral, min_val=1)


def check_positive(value: Any, name: str) -> None:
    check_scalar(value, name, Real, min_val=0, include_boundaries="neither")


def _labelled(y: Array) -> tuple[Array, Array]:
    """Which rows have a label, and those labels."""
    # NumPy turns the list ["sport", -1] into strings, so "-1" has to count as the mark too.
    known = ~np.isin(y.astype(str), ["-1", "-1.0"])
    if not known.any():
        raise ValueError("Every row is marked -1 (unlabelled). Label at least one.")
    return known, y[known]
