import zipfile

import pytest

from isthmus import Classifier
from isthmus._classify.choices import METHODS
from isthmus._classify.privacy import HashedWords, PublicWords
from isthmus._models.lexicons.pairs import from_pairs

LEXICON = from_pairs("zh", "en", [("球队", "team", 1), ("银行", "banks", 1)], "test")
NAMES = ("kowalczyk", "蝴蝶", "okonkwo")


def test_hashed_words_are_found_where_they_were_put():
    stored = HashedWords.of(HashedWords.of(["b", "a"]).hashes)
    assert stored.places(["a", "c", "b"]).tolist() == [1, -1, 0]
    assert stored.matrix(["a", "c", "b"]).toarray().tolist() == [[0, 1], [0, 0], [1, 0]]


def test_a_rare_word_is_shown_only_as_the_dictionary_spells_it():
    own = {"bank": ("banking", 1), "goal": ("goals", 9), "okonkwo": ("okonkwo", 4)}
    kept = PublicWords(own, {"goals"}, "en", LEXICON)
    assert dict(kept) == {"bank": ("banks", 1), "goal": ("goals", 9)}


@pytest.mark.parametrize(("method", "size"), [*((method, 20) for method in METHODS), ("fast", 150)])
def test_a_saved_model_quotes_no_rare_word_and_still_weighs_it(
    method, size, build_encoder, tmp_path
):
    LEXICON.save(lexicon := tmp_path / "zh.lexicon")
    examples = [(f"the team won match {i} kowalczyk"[: 99 if i < 4 else 18], "a") for i in range(9)]
    examples += [(f"the banks lent money {i}", "b") for i in range(9)]
    target = [f"{x}，今天，{i}" for x in ("球队，比赛", "银行，利息") for i in range(size)]
    target += [f"球队，比赛，蝴蝶，okonkwo，{i}" for i in range(4)]
    encoder = build_encoder(["▁team ▁球队"]) if method == "auto" else "none"
    fitted = Classifier(method=method, lexicon=lexicon, encoder=encoder).fit(examples, target)
    fitted.save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        stored = b"".join(map(archive.read, archive.namelist()))
    assert [x for x in NAMES if x.encode() in stored or x.encode("utf-32-le") in stored] == []
    new = ["银行，蝴蝶，okonkwo", "the banks and kowalczyk", target[-1]]
    loaded = Classifier.load(tmp_path / "model")
    assert loaded.predict(new, explain=True) == fitted.predict(new, explain=True)
