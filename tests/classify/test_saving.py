import json
import zipfile
from pathlib import Path

import pytest

from isthmus import Classifier, Document

STORED = Path(__file__).parent.parent / "stored"
# What each model answered when it was stored, by document and variable.
ANSWERS = json.loads((STORED / "answers-3.json").read_bytes())
TEXTS = {"1": "球队 教练。面条 米饭。", "2": "银行 利息。服务员 经理。", "7": "教练 账单"}


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_of_format_3_keeps_its_answers(name):
    documents = [Document(text, id=id, lang="zh") for id, text in TEXTS.items()]
    answers = Classifier.load(STORED / f"{name}-3.model").predict(documents)
    for answer, stored in zip(answers, ANSWERS[name], strict=True):
        for variable, then in stored.items():
            now = answer.variables[variable] if variable else answer
            assert (now.label, now.by, now.llm) == (then["label"], then["by"], then["llm"])
            assert now.scores == pytest.approx(then["scores"], abs=2e-4)


def test_a_codebooks_examples_teach_and_are_not_saved(small_lexicon, tmp_path):
    book = [
        {"label": "A", "examples": "team goal | coach"},
        {"label": "B", "examples": "bank loan"},
    ]
    texts = ["球队 进球", "银行 贷款"]
    classifier = Classifier(lexicon=small_lexicon).fit([], texts, codebook=book)
    assert [answer.label for answer in classifier.predict(texts)] == ["A", "B"]
    classifier.save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        assert b"team goal" not in archive.read("header.json")
