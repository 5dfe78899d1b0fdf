import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import isthmus
from isthmus import Classifier, Error, TextClassifier

TRAIN = {"text": ["team goal match", "bank loan stock", "coach"], "label": ["sport", "money", None]}
TARGET = {"正文": ["球队进球", None, "银行贷款"], "outlet": ["A", "B", "A"]}
TEXTS = ["team goal", "bank loan", "team match", "bank stock", "goal match", "loan stock"]


@pytest.fixture
def settings(small_lexicon):
    return {"method": "nb", "lexicon": small_lexicon}


@pytest.fixture
def fitted(settings):
    return Classifier(**settings).fit(pd.DataFrame(TRAIN), pd.DataFrame(TARGET))


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_and_its_columns_go_in_and_a_table_of_its_kind_comes_out(settings, table):
    train, target = table(TRAIN), table(TARGET)
    whole = Classifier(**settings).fit(train, target).predict(target)
    parts = Classifier(**settings).fit(train["text"], target["正文"], labels=train["label"])
    assert whole == parts.predict(target["正文"])
    frame = whole.to_frame()
    assert type(frame) is type(target)
    columns = pa.table(frame).to_pydict()
    assert (columns["id"], columns["label"]) == (["0", "1", "2"], ["sport", None, "money"])
    assert columns["scores.sport"][0] == columns["confidence"][0]


@pytest.mark.parametrize(
    "texts",
    [
        pd.Series(TARGET["正文"], dtype="string"),
        pd.Series(TARGET["正文"], dtype="category"),
        pd.DataFrame({0: TARGET["正文"]}),
        pl.LazyFrame(TARGET),
        pa.array(TARGET["正文"]),
        ["球队进球", pd.NA, "银行贷款"],
        [{"text": "球队进球"}, {"text": np.nan}, {"text": "银行贷款"}],
    ],
)
def test_a_missing_text_is_an_empty_one(fitted, texts):
    assert [answer.reason for answer in fitted.predict(texts)] == [None, "the text is empty", None]


def test_the_answers_are_on_the_index_of_the_input_even_once_sorted(fitted):
    target = pd.DataFrame(TARGET, index=pd.Index([30, 10, 30], name="row"))
    answers = fitted.predict(target, explain=True)
    assert answers.to_frame().index.equals(target.index)
    answers.sort(key=lambda answer: answer.label is not None)
    assert list(answers.to_frame().index) == [10, 30, 30]
    answers += fitted.predict(["球队"])
    assert list(answers.to_frame().index) == [0, 1, 2, 3]
    assert list(fitted.predict(target[:0]).to_frame())[:2] == ["id", "label"]


def test_a_frame_with_no_text_column_is_refused(fitted):
    with pytest.raises(Error, match=r"'speech', 'outlet'\. Rename"):
        fitted.predict(pd.DataFrame({"speech": ["球队"], "outlet": ["A"]}))


@pytest.mark.parametrize(
    "corrections",
    [
        {30: "money"},
        pd.Series({30: "money", 20: None}),
        pd.DataFrame({"label": ["money"]}, index=[30]),
        pl.DataFrame({"id": [30], "label": ["money"]}),
        [{"text": "球队进球", "label": "money"}],
        [("球队进球", "money")],
    ],
)
def test_corrections_come_in_any_plain_form(settings, corrections):
    target = pd.DataFrame(TARGET, index=[30, 10, 20])
    fitted = Classifier(**settings).fit(pd.DataFrame(TRAIN), target, corrections=corrections)
    first, _, last = fitted.predict(target)
    assert (first.label, first.by, last.by) == ("money", "person", "model")


def test_classify_takes_frames_keeps_their_columns_and_feeds_shares(settings):
    target = pd.DataFrame(TARGET, index=["x", "y", "z"]).rename(columns={"正文": "speech"})
    answers = isthmus.classify(
        pl.DataFrame(TRAIN), target, text="speech", keep_columns=True, **settings
    )
    frame = answers.to_frame()
    assert frame.loc["z", ["speech", "outlet", "label"]].tolist() == ["银行贷款", "A", "money"]
    for given in (answers, frame):
        rows = isthmus.shares(given, by="outlet")
        assert {x["share"] for x in rows if (x["outlet"], x["label"]) == ("A", "sport")} == {0.5}


def test_classify_takes_a_list_of_files_for_files(examples, tmp_path):
    train, target = str(examples / "english.csv"), [str(examples / "chinese.csv")] * 2
    answers = isthmus.classify(train, target, method="nb")
    assert isthmus.classify(train, *target, method="nb", output=tmp_path / "out.csv") is None
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written) == list(answers.to_frame())
    assert list(written["label"]) == [answer.label for answer in answers]


def test_no_heavy_library_is_loaded_before_it_is_needed():
    code = "import isthmus, sys; isthmus.Classifier; isthmus.classify; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    heavy = {"pandas", "polars", "narwhals", "scipy.stats", "sklearn", "matplotlib", "onnxruntime"}
    assert {"numpy", *heavy} & set(loaded.split()) == {"numpy"}


@pytest.mark.parametrize("classes", [(10, 9), (True, False), ("a", "A"), (2.0, 1.0)])
def test_the_estimator_gives_labels_back_in_their_own_type(settings, classes):
    model = TextClassifier(**settings).fit([*TEXTS, "team"], [*classes * 3, None], ["球队"])
    found = model.predict(["球队", "银行"]).tolist()
    assert (found, type(found[0])) == (list(classes), type(classes[0]))
    sure, unknown = model.predict_proba(["球队", ""])
    assert (model.classes_[sure.argmax()], sure.sum()) == (classes[0], pytest.approx(1))
    assert list(unknown) == [0.5, 0.5]


def test_the_estimator_works_in_clone_pipeline_and_cross_validation(settings):
    frame, y = pd.DataFrame({"speech": TEXTS, "n": range(6)}), pd.Series([1, 0] * 3)
    model = clone(TextClassifier(**settings))
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["speech"])), model)
    assert list(cross_val_score(pipeline, frame, y, cv=3, scoring="roc_auc")) == [1, 1, 1]
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)


def test_the_default_estimator_can_be_pickled_as_joblib_does(build_encoder):
    encoder = build_encoder(["team goal match", "bank loan stock"])
    model = TextClassifier(encoder=encoder).fit(TEXTS, [1, 0] * 3)
    assert list(pickle.loads(pickle.dumps(model)).predict(TEXTS)) == [1, 0] * 3


def test_as_in_scikit_learn_minus_one_is_unlabelled_and_a_measure_is_no_class():
    texts = ["team goal", "bank loan", "球队 比赛"]
    for y in ([0, 1, -1], ["sport", "money", -1], [[1, 0], [0, 1], [-1, -1]]):
        model = TextClassifier().fit(texts, y)
        assert (len(model.classes_), model.classifier_.summary["without_label"]) == (2, 1)
    with pytest.raises(ValueError, match="continuous"):
        TextClassifier().fit(texts, [0.5, 1.5, 2.0])
