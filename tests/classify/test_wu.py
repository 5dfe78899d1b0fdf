from math import log

import numpy as np
import pytest
from scipy import sparse

from isthmus import Classifier, Error
from isthmus._classify.choices import RULES, TRANSFERS
from isthmus._classify.translation import Counted
from isthmus._classify.wu.space import Neighbors, Space
from isthmus._models.lexicons.lexicon import Table
from isthmus.estimators._lsa import Okapi

LABELLED = [
    ("the team and the goal", "sport"),
    ("the bank and the loan", "money"),
    ("球队的教练", "sport"),
    ("银行的股票", "money"),
]


def fit(lexicon, target, labelled=LABELLED, **options):
    return Classifier(method="local-lsa", lexicon=lexicon, **options).fit(labelled, target)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("transfer", TRANSFERS)
def test_every_transfer_and_rule_labels_both_languages(small_lexicon, transfer, rule):
    target = ["a goal for the team", "a loan from the bank", "教练和球队", "股票和银行"]
    answers = fit(small_lexicon, target, transfer=transfer, rule=rule).predict(target)
    assert [answer.label for answer in answers] == ["sport", "money"] * 2


def test_foreign_examples_teach_words_that_the_native_ones_lack(small_lexicon):
    target = ["it is the coach", "it is the stock"]
    answers = fit(small_lexicon, target).predict(target)
    assert [answer.label for answer in answers] == ["sport", "money"]
    alone = fit(small_lexicon, target, transfer="base").predict(target)
    assert [answer.label for answer in alone] == [None, None]


def test_base_without_native_examples_is_refused(small_lexicon):
    with pytest.raises(Error, match="--transfer trtd"):
        fit(small_lexicon, ["教练和球队"], LABELLED[:2], transfer="base")


def test_allow_none_gives_null_where_no_yang_score_is_positive(small_lexicon):
    labelled = [("the team", "a"), ("the team", "b"), ("the bank", "c")]
    classifier = fit(small_lexicon, [], labelled, rule="yang", transfer="base")
    answers = classifier.predict(["the team", "the bank"], allow_none=True)
    assert [answer.label for answer in answers] == [None, "c"]


def test_fold_translates_weights_and_trtd_weighs_translations():
    source = Okapi(documents=10, frequencies=np.array([4.0]), mean_length=2, k1=1.2, b=0.75)
    table = Table(["甲"], ["first", "armour"], sparse.csr_array([[0.75, 0.25]]))
    space = Space(["first", "armour"], source, np.eye(2))
    passage = Counted(["甲"], sparse.csr_array([[2.0]]))

    def okapi(tf, df):
        return log(1 + (10 - df + 0.5) / (df + 0.5)) * tf * 2.2 / (tf + 1.2)

    for transfer, ratio in [("fold", 3), ("trtd", okapi(1.5, 3) / okapi(0.5, 1))]:
        ((first, armour),) = space.foreign(passage, source, table, transfer)
        assert first / armour == pytest.approx(ratio)


def test_correction_moves_an_aspects_translations_onto_its_native_centroid():
    native = Neighbors(np.array([[1.0, 0, 0]]), np.array([0]))
    foreign = Neighbors(np.array([[0, 0.6, 0.8], [0, -0.6, 0.8], [0, 1, 0]]), np.array([0, 0, 1]))
    moved = np.array([[1, 0.6, 0], [1, -0.6, 0]]) / np.hypot(1, 0.6)
    assert native.joined(foreign, "trtdc").vectors[1:] == pytest.approx(
        np.vstack([moved, [0, 1, 0]])
    )
