"""The transductive SVM of Joachims (1999), which Ling et al. compare with."""

from typing import Any, Self

import numpy as np
from sklearn.svm import LinearSVC

from isthmus._core.arrays import Array
from isthmus.estimators._base import (
    UNLABELLED,
    MarginClassifier,
    check_count,
    check_positive,
)

# Where the cost of unlabelled rows starts. Lower lets more early guesses be undone, in more steps.
FIRST_COST = 1e-5
# A swap must gain this much slack, or the solver's own tolerance could swap a pair back and forth.
MIN_GAIN = 1e-3


def linear_svm(C: float = 1.0, random_state: Any = 0) -> LinearSVC:
    """The papers' SVM: linear, with the plain hinge loss."""
    return LinearSVC(C=C, loss="hinge", tol=1e-2, max_iter=10_000, random_state=random_state)


class TransductiveSVC(MarginClassifier):
    """A linear SVM whose margin also keeps clear of the unlabelled rows, marked -1 in y.

    A fixed share of the unlabelled rows is guessed positive. Guesses are swapped in pairs while
    that lowers the loss, and their cost is doubled until it reaches `C_unlabelled`. More than two
    classes are each set against the rest. Rows should have unit length.

    Parameters
    ----------
    C : the cost of slack on a labelled row.
    C_unlabelled : the final cost of slack on an unlabelled row; by default, C.
    class_prior : the classes' shares among the unlabelled rows, in the order of `classes_`. By
        default, their shares among the labelled rows, which misleads if the two sets differ.
    max_iter : the most times that the SVM is solved at one cost.
    random_state : seeds the solver.

    Attributes
    ----------
    classes_ : (classes,) the labels.
    coef_, intercept_ : (classes, features) and (classes,); one row if there are two classes.
    transduction_ : (rows,) the given label of each labelled row, the predicted one of the others.
    n_iter_ : the most times that the SVM was solved at any one cost.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        C_unlabelled: float | None = None,
        class_prior: Any = None,
        max_iter: int = 20,
        random_state: Any = 0,
    ) -> None:
        self.C = C
        self.C_unlabelled = C_unlabelled
        self.class_prior = class_prior
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        check_positive(self.C, "C")
        last_cost = self.C if self.C_unlabelled is None else self.C_unlabelled
        check_positive(last_cost, "C_unlabelled")
        check_count(self.max_iter, "max_iter")
        X, numbers = self._training_set(X, y, accept_large_sparse=False)
        if len(self.classes_) < 2:
            raise ValueError("The labelled rows hold only one class. Label a second.")
        known = numbers != UNLABELLED
        shares = self._shares(numbers[known])

        self.n_iter_ = 1
        machines = [
            self._separate(X, np.where(numbers == k, 1, -1), known, shares[k], last_cost)
            for k in ([1] if len(shares) == 2 else range(len(shares)))
        ]
        self.coef_ = np.vstack([machine.coef_ for machine in machines])
        self.intercept_ = np.hstack([machine.intercept_ for machine in machines])
        self.transduction_ = self.classes_[np.where(known, numbers, self._scores(X).argmax(axis=1))]
        return self

    def _shares(self, numbers: Array) -> Array:
        if self.class_prior is None:
            return np.bincount(numbers) / len(numbers)
        shares = np.asarray(self.class_prior, dtype=float)
        if shares.shape != self.classes_.shape or not (shares > 0).all():
            raise ValueError(f"class_prior needs one positive share for each of {self.classes_}.")
        return shares / shares.sum()

    def _separate(
        self, X: Any, signs: Array, known: Array, share: float, last_cost: float
    ) -> LinearSVC:
        """One class against the rest. The unlabelled rows' `signs` are overwritten with guesses."""
        svm = linear_svm(self.C, self.random_state).fit(X[known], signs[known])
        guessed = np.flatnonzero(~known)
        positives = round(share * len(guessed))
        if not 0 < positives < len(guessed):  # no pair to swap
            return svm
        ranked = guessed[np.argsort(-svm.decision_function(X[guessed]), kind="stable")]
        signs[ranked[:positives]] = 1

        costs = FIRST_COST * np.array([1, positives / (len(guessed) - positives)])
        while True:
            costs = np.minimum(costs, last_cost)  # of a negative guess, and of a positive one
            for solved in range(1, self.max_iter + 1):
                self.n_iter_ = max(self.n_iter_, solved)
                weights = np.where(known, 1, np.where(signs < 0, *costs) / self.C)
                svm.fit(X, signs, sample_weight=weights)
                swapped = _swaps(signs[guessed], svm.decision_function(X)[guessed])
                if not len(swapped):
                    break
                signs[guessed[swapped]] *= -1
            if costs.min() == last_cost:
                return svm
            costs *= 2

    def _scores(self, X: Any) -> Array:
        margins = X @ self.coef_.T + self.intercept_
        return np.hstack([np.zeros_like(margins), margins]) if len(self.coef_) == 1 else margins


def _swaps(signs: Array, margins: Array) -> Array:
    """The rows of all pairs of opposite guesses whose slacks are positive and sum to over 2."""
    slack = 1 - signs * margins
    worst = np.argsort(-slack, kind="stable")[: np.count_nonzero(slack > 0)]
    positive, negative = worst[signs[worst] > 0], worst[signs[worst] < 0]
    count = min(len(positive), len(negative))
    pairs = np.column_stack([positive[:count], negative[:count]])
    return pairs[slack[pairs].sum(axis=1) > 2 + MIN_GAIN].ravel()
