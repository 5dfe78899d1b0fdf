"""What scikit-learn users expect of every estimator."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from isthmus.estimators import (
    InformationBottleneckClassifier,
    LocalLSA,
    NeighborsClassifier,
    TransductiveSVC,
)

TEXTS = ["goal match", "match team", "team goal", "bank loan", "loan rate", "rate bank"] * 2
TEXTS += ["goal striker", "bank bond"] * 2
LABELS = (["sport"] * 3 + ["money"] * 3) * 2 + [-1] * 4
NUMBERS = [{"sport": 7, "money": 3}.get(label, label) for label in LABELS]

PIPELINES = [
    (make_pipeline(CountVectorizer(), InformationBottleneckClassifier()), "alpha", [0.5, 1]),
    (make_pipeline(TfidfVectorizer(), TransductiveSVC()), "C", [1, 2]),
    (
        make_pipeline(CountVectorizer(), LocalLSA(), NeighborsClassifier()),
        "rule",
        ["franz", "yang"],
    ),
]


@parametrize_with_checks(
    [InformationBottleneckClassifier(), TransductiveSVC(), NeighborsClassifier(), LocalLSA()],
    expected_failed_checks=lambda _: {"check_classifiers_classes": "-1 marks an unlabelled row"},
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_passes_the_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("pipeline", [pipeline for pipeline, _, _ in PIPELINES])
@pytest.mark.parametrize(
    "y", [LABELS, np.array(LABELS, dtype=object), NUMBERS, np.array(NUMBERS, dtype=float)]
)
def test_minus_one_is_never_a_class(pipeline, y):
    pipeline.fit(TEXTS, y)
    assert set(pipeline.classes_) == {y[0], y[3]}
    assert list(pipeline.predict(["team match", "loan bank"])) == [y[0], y[3]]
    assert pipeline.score(TEXTS, y) == 1


@pytest.mark.parametrize(("pipeline", "parameter", "values"), PIPELINES)
@pytest.mark.parametrize("y", [LABELS, NUMBERS])
def test_grid_search_scores_only_the_labelled_rows(pipeline, parameter, values, y):
    grid = {f"{pipeline.steps[-1][0]}__{parameter}": values}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(TEXTS, y)
    assert search.best_score_ == 1


@pytest.mark.parametrize(
    ("estimator", "named"),
    [
        (InformationBottleneckClassifier(alpha=0), "alpha"),
        (InformationBottleneckClassifier(unlabelled_weight=-1), "unlabelled_weight"),
        (TransductiveSVC(class_prior=[1]), "class_prior"),
        (TransductiveSVC(C_unlabelled=0), "C_unlabelled"),
        (NeighborsClassifier(rule="nearest"), "rule"),
        (NeighborsClassifier(n_neighbors=0), "n_neighbors"),
        (LocalLSA(b=2), "b"),
    ],
)
def test_a_bad_parameter_is_named(estimator, named):
    with pytest.raises(ValueError, match=f"^{named} "):
        estimator.fit(np.eye(2), [0, 1])


def test_a_set_with_no_labels_is_refused():
    with pytest.raises(ValueError, match="unlabelled"):
        InformationBottleneckClassifier().fit(np.eye(2), [-1, -1])
