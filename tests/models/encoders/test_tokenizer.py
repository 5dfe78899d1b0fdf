import itertools

import numpy as np
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import models, normalizers, pre_tokenizers, processors

from isthmus._models.encoders import tokenizer

LETTERS = "▁abc中𠀀"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Two tokenizers with one vocabulary. The second lower-cases."""
    draw = np.random.default_rng(0)
    pieces = ["".join(x) for size in (1, 2, 3, 4) for x in itertools.product(LETTERS, repeat=size)]
    pieces = ["<s>", "</s>", "<unk>", *(x for x in pieces if len(x) == 1 or draw.random() < 0.5)]
    vocabulary = [(piece, -float(draw.integers(1, 9))) for piece in pieces]
    folder = tmp_path_factory.mktemp("tokenizers")
    for name, normalizer in (("a", normalizers.NFKC()), ("b", normalizers.Lowercase())):
        whole = tokenizers.Tokenizer(models.Unigram(vocabulary, 2, False))
        whole.normalizer, whole.pre_tokenizer = normalizer, pre_tokenizers.Metaspace()
        whole.add_special_tokens(["<s>", "</s>", "<mask>"])
        whole.post_processor = processors.BertProcessing(("</s>", 1), ("<s>", 0))
        whole.save(str(folder / f"{name}.json"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokenizer, "_LARGE", 0)
        patch.setattr(tokenizer, "_vocabularies", {})
        yield folder / "a.json", folder / "b.json"


def by_the_library(path, texts, marks=True):
    whole = tokenizers.Tokenizer.from_file(str(path))
    return [whole.encode(text, add_special_tokens=marks).ids for text in texts]


@given(st.lists(st.text(f"{LETTERS} Aｂz\0", max_size=20), max_size=4), st.booleans())
def test_the_pieces_that_occur_cut_a_text_as_the_whole_vocabulary_does(files, texts, marks):
    tokenizer._vocabularies.clear()
    assert tokenizer.Tokenizer(files[0]).ids(texts, marks=marks) == by_the_library(
        files[0], texts, marks
    )
    assert not tokenizer._vocabularies


def test_models_share_a_vocabulary_and_keep_their_own_rules(files, monkeypatch):
    monkeypatch.setattr(tokenizer, "_FEW", 0)
    texts = ["Abc <mask> ｂ", "cab " * 10]
    for path in files:
        assert tokenizer.Tokenizer(path).ids(texts, marks=True) == by_the_library(path, texts)
    assert len(tokenizer._vocabularies) == 1


def test_a_mark_inside_a_text_keeps_its_id(files):
    tokenizer._vocabularies.clear()
    texts = ["a<mask>b</s>"]
    assert tokenizer.Tokenizer(files[0]).ids(texts, marks=True) == by_the_library(files[0], texts)
