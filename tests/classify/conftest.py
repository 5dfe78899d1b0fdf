import pytest

from isthmus._models.lexicons.pairs import from_pairs


@pytest.fixture(scope="session")
def small_lexicon(tmp_path_factory):
    """A Chinese-English lexicon file in which each word has one translation."""
    chinese = ["球队", "进球", "比赛", "教练", "银行", "利息", "贷款", "股票"]
    english = ["team", "goal", "match", "coach", "bank", "interest", "loan", "stock"]
    path = tmp_path_factory.mktemp("lexicon") / "small.lexicon"
    from_pairs("zh", "en", zip(chinese, english, [1] * 8, strict=True), "small").save(path)
    return path
