import math

import pytest

from isthmus import Document, Error, Workspace
from isthmus._models.lexicons.pairs import from_pairs
from isthmus._passages import search


def documents(hits):
    return [hit.document for hit in hits]


@pytest.mark.parametrize(
    ("query", "text", "matched"),
    [
        ("經濟", "经济增长", ["经济"]),
        ("经济", "臺灣經濟成長", ["經濟"]),
        ("GDP", "ＧＤＰ增长５％", ["ＧＤＰ"]),
        ("地震", "四川发生地震", ["地震"]),
        ("地震", "中国地震局发布消息", ["中国地震局"]),
        ("猫", "我家的小猫", ["小猫"]),
        ("python", "用Python做NLP", ["Python"]),
        ("earthquakes", "😀\0 四川发生地震", ["地震"]),
        ("地震", "İstanbul feared Earthquakes.", ["Earthquakes"]),
        ("earthquake 四川", "四川发生地震", ["四川", "地震"]),
        ('"flood" AND (+-*: \ud800', "The floods came.", ["floods"]),
    ],
)
def test_a_hit_has_offsets_into_the_original_text(empty, query, text, matched):
    empty.add([Document(f"\n {text}", id="wanted"), "球队夺冠", "The team won."])
    (hit,) = empty.search(query)
    assert hit.document == "wanted"
    assert (hit.start, hit.end) == (2, 2 + len(text))
    assert [f"\n {text}"[start:end] for start, end in hit.matches] == matched


def test_one_query_finds_every_language_best_first(flood):
    hits = flood.search("flood losses")
    assert set(documents(hits[:3])) == {"e2", "e4", "z2"}
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert hits[:2] == flood.search("flood losses", top=2)


@pytest.mark.parametrize("code", ["zh", "zh-CN", "ZH", "zh_TW"])
def test_lang_keeps_the_results_of_one_language(flood, code):
    assert documents(flood.search("rescue", lang=code)) == ["z1"]


def test_scores_within_a_language_are_bm25_over_the_querys_idf(empty, monkeypatch):
    monkeypatch.setattr(search, "_SENTENCE_WEIGHT", 0)
    texts = ["flood flood river", "flood boat farm village storm", "football cup"]
    empty.add([Document(text, lang="en") for text in texts])
    flood, boat = (math.log(1 + (3 - df + 0.5) / (df + 0.5)) for df in (2, 1))
    expected = [
        idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * length / (10 / 3))) / (flood + boat)
        for idf, tf, length in ((flood + boat, 1, 5), (flood, 2, 3))
    ]
    assert [hit.score for hit in empty.search("flood boat")] == pytest.approx(expected, abs=1e-3)


def test_a_language_with_few_passages_is_not_buried(empty):
    others = [f"The team won cup {n}." for n in range(200)]
    empty.add([*others, *(f"The flood closed road {n}." for n in range(20)), "洪水来了"])
    assert "zh" in {hit.lang for hit in empty.search("flood")}


def test_words_that_meet_in_one_sentence_come_first(empty):
    apart, together = "A dam stood. The bridge fell.", "A bridge stood. The dam fell."
    empty.add([apart, together])
    assert [hit.text for hit in empty.search("dam fell")] == [together, apart]


@pytest.mark.parametrize("query", ["", "  ", "the", "?!", "xqzzyk"])
def test_a_query_with_nothing_to_match_finds_nothing(flood, query):
    assert flood.search(query) == []


def test_a_bad_request_names_its_cause(flood):
    with pytest.raises(Error, match="at most 2,000 characters"):
        flood.search("flood " * 400)
    with pytest.raises(Error, match="no language"):
        flood.search("flood", lang="martian")
    with pytest.raises(Error, match="at least 1"):
        flood.search("flood", top=0)


def test_a_lexicon_bridges_another_language(path, tmp_path, caplog):
    french = [Document("Les inondations ont détruit le pont.", id="f", lang="fr")]
    Workspace(path).add(french)
    assert Workspace(path).search("the flood") == []
    assert "--lexicon" in caplog.text

    from_pairs("fr", "en", [("inondation", "flood", 1.0)], "test").save(tmp_path / "fr")
    assert documents(Workspace(path, lexicon=tmp_path / "fr").search("the flood")) == ["f"]


def test_word_vectors_bridge_languages_that_have_no_lexicon(empty, with_encoder):
    texts = {"water": "El agua del río está fría.", "school": "Los niños van a la escuela."}
    empty.add([Document(text, id=id) for id, text in texts.items()])
    assert documents(empty.search("cold water")) == ["water"]
    assert documents(empty.search("学校")) == ["school"]
    assert empty.search("xqzzyk") == []


def test_reranking_prefers_the_passage_that_means_what_the_query_does(empty, with_encoder):
    river, money = "We fished from the bank of the river.", "The bank lends cash to small firms."
    empty.add([river, money])
    assert [hit.text for hit in empty.search("bank loans")] == [river, money]
    assert [hit.text for hit in empty.search("bank loans", rerank=True)] == [money, river]


def test_reranking_without_the_model_says_how_to_get_it(flood):
    with pytest.raises(Error, match="needs the multilingual model"):
        flood.search("flood", rerank=True)


@pytest.mark.parametrize("query", ["飯店", "旅館"])
def test_a_word_finds_its_synonyms_after_itself(empty, query):
    texts = [f"这家{query}很干净", "这家酒店很干净", "这家银行很干净", "The hotel is clean."]
    empty.add(texts)
    assert [hit.text for hit in empty.search(query, lang="zh")] == texts[:2]


def test_word_vectors_give_synonyms_where_there_is_no_lexicon(path, build_encoder):
    workspace = Workspace(path, encoder=build_encoder(["voiture automobile", "maison"], width=256))
    workspace.add([Document(text, lang="fr") for text in ("Une automobile.", "Une maison.")])
    assert [hit.text for hit in workspace.search("la voiture")] == ["Une automobile."]


@pytest.mark.parametrize("query", ["Wi-Fi", "xqzzy", "qwerty"])
def test_a_likeness_of_spelling_alone_makes_no_hit(empty, with_encoder, query):
    empty.add(["QFII额度获批，股市上涨。", "新款Xbox上市", "The regulatory body met."])
    assert empty.search(query) == []


def test_half_of_a_hyphenated_word_makes_no_hit(empty):
    texts = [
        "The Wi-Fi is slow.",
        "The wifi is free.",
        "A sci-fi film.",
        "Covid spread.",
        "Room 19.",
    ]
    empty.add([Document(text, lang="en") for text in texts])
    assert {hit.text for hit in empty.search("Wi-Fi")} == set(texts[:2])
    assert [hit.text for hit in empty.search("covid-19")] == ["Covid spread."]


def test_passages_with_no_letters_are_searched_like_the_others(empty, caplog):
    empty.add(["10/10", "😀", "The flood came."])
    assert [hit.text for hit in empty.search("flood")] == ["The flood came."]
    (hit,) = empty.search("10")
    assert empty.search("10", lang=hit.lang) == [hit]
    assert not caplog.messages


def test_another_lexicon_is_not_answered_from_what_the_last_one_left(path, tmp_path):
    Workspace(path).add([Document(text, lang="fr") for text in ("Le pont.", "La maison.")])
    for word, text in (("pont", "Le pont."), ("maison", "La maison.")):
        from_pairs("fr", "en", [(word, "bridge", 1.0)], "test").save(tmp_path / word)
        hits = Workspace(path, lexicon=tmp_path / word).search("the bridge")
        assert [hit.text for hit in hits] == [text]


NEWS = {
    "who": "The WHO warned of a new flu.",
    "pronoun": "Who left it open for us?",
    "shout": "WHO LEFT THE DOOR OPEN",
    "ai": "The EU passed a new AI law.",
    "law": "A law on fishing.",
    "un": "The UN met in New York.",
    "zh who": "世界卫生组织发出警告。",
    "zh world": "这个组织走遍世界。",
    "zh ai": "欧盟研究人工智能。",
    "zh un": "联合国召开大会。",
    "zh uk": "英国举行选举。",
    "us": "The U.S. voted.",
    "zh us": "美国和香港都下雨。",
    "zh initials": "苹果公司和艾青无权去国会。",
}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("WHO", {"who", "zh who"}),
        ("who", {"who", "zh who"}),
        ("AI", {"ai", "zh ai"}),
        ("EU", {"ai", "zh ai"}),
        ("UN", {"un", "zh un"}),
        ("UK", {"zh uk"}),
        ("uk", {"zh uk"}),
        ("U.K.", {"zh uk"}),
        ("US", {"us", "zh us"}),
        ("HK", {"zh us"}),
        ("联合国", {"un", "zh un"}),
    ],
)
def test_an_acronym_finds_itself_and_what_it_is_short_for(empty, query, found):
    empty.add([Document(text, id=id) for id, text in NEWS.items()])
    assert set(documents(empty.search(query))) == found


def test_an_acronym_counts_beside_other_words(empty):
    empty.add([Document(text, id=id) for id, text in NEWS.items()])
    best = empty.search("AI law")[0]
    assert [best.text[a:b] for a, b in best.matches] == ["AI", "law"]


def test_a_compound_finds_what_its_parts_find(empty):
    empty.add([Document("应对气候变化", id="climate"), "球队夺冠"])
    assert documents(empty.search("氣候")) == documents(empty.search("氣候變遷")) == ["climate"]


@pytest.mark.parametrize(("query", "found"), [("bad", ["不好"]), ("good", ["不错"])])
def test_a_word_does_not_find_its_negation(empty, query, found):
    empty.add([Document(f"房间{word}", id=word) for word in ("不错", "不好", "不太好")])
    assert documents(empty.search(query)) == found
