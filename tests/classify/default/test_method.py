import random
import zipfile
from pathlib import Path

import pytest

import isthmus
from isthmus import Classifier, Document, Error
from isthmus._classify.methods import TABLE
from isthmus._models.encoders import lookup
from isthmus._models.encoders.encoder import Encoder
from isthmus._models.encoders.spec import DEFAULT
from isthmus._models.lexicons.pairs import from_pairs

STORED = Path(__file__).parents[2] / "stored"

# For each label: English words, their Chinese twins, and Chinese words that no lexicon has.
WORDS = {
    "sport": ("team goal match coach", "球队 进球 比赛 教练", "裁判 球迷 冠军 决赛"),
    "money": ("bank interest loan stock", "银行 利息 贷款 股票", "基金 债券 汇率 存款"),
    "health": ("doctor virus fever nurse", "医生 病毒 发烧 护士", "手术 药物 患者 疫苗"),
}
FILLER = "今天 记者 表示 北京 昨天 认为 已有 目前"


def texts(label, kinds, number, seed=0):
    draw = random.Random(f"{label} {kinds} {seed}")
    words = " ".join(WORDS[label][kind] for kind in kinds).split()
    filler = FILLER.split() if kinds != [0] else ["today", "said", "year"]
    return [" ".join(draw.choices(words, k=8) + draw.choices(filler, k=4)) for _ in range(number)]


ENGLISH = [Document(text, label=x, lang="en") for x in WORDS for text in texts(x, [0], 8)]
CHINESE = [text for label in WORDS for text in texts(label, [1, 2], 70)]
FRENCH = {
    "sport": "L'équipe a gagné le match de football grâce à un but du jeune attaquant.",
    "business": "Les actions de la banque ont chuté en bourse après la baisse des bénéfices.",
    "health": "Le médecin recommande un vaccin contre la grippe aux patients de l'hôpital.",
    "technology": "Le nouveau logiciel protège votre ordinateur et votre téléphone sur internet.",
}


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    pairs = [
        (chinese, english, 1.0)
        for words in WORDS.values()
        for english, chinese in zip(words[0].split(), words[1].split(), strict=True)
    ]
    path = tmp_path_factory.mktemp("lexicon") / "small.lexicon"
    from_pairs("zh", "en", pairs, "small").save(path)
    return path


@pytest.fixture(scope="module")
def fitted(lexicon):
    return Classifier(lexicon=lexicon).fit(ENGLISH, CHINESE)


@pytest.fixture
def english(examples):
    return list(isthmus.read(examples / "english.csv"))


def labels(classifier, documents, **options):
    return [prediction.label for prediction in classifier.predict(documents, **options)]


def test_it_learns_the_targets_own_words_which_no_bridge_knows(fitted):
    assert labels(fitted, ["裁判 球迷", "基金 债券", "手术 药物"]) == ["sport", "money", "health"]


def test_a_dominant_class_is_not_shared_out_among_the_others(lexicon):
    sizes = {"sport": 160, "money": 10, "health": 10}
    target = [(text, x) for x, size in sizes.items() for text in texts(x, [1, 2], size)]
    classifier = Classifier(lexicon=lexicon).fit(ENGLISH, target)
    assert labels(classifier, target) == [label for _, label in target]


def test_labels_in_the_target_and_the_order_of_rows_change_nothing(fitted, lexicon):
    shuffled = [(text, "money") for text in reversed(CHINESE)]
    twin = Classifier(lexicon=lexicon).fit(ENGLISH[::-1], shuffled)
    assert twin.predict(CHINESE) == fitted.predict(CHINESE)


def test_a_text_with_no_known_word_gets_no_label_and_sways_nothing(fitted, lexicon):
    blanks = ["", "\u3000", "的了", "熊猫", "qzxv"]
    twin = Classifier(lexicon=lexicon).fit(ENGLISH, CHINESE + blanks)
    assert all(each.label is None and each.reason for each in twin.predict(blanks))
    assert twin.predict(CHINESE) == fitted.predict(CHINESE)


@pytest.mark.parametrize("size", [0, 1, 5, 210])
def test_a_saved_model_answers_alike_and_in_any_batch(lexicon, tmp_path, size):
    classifier = Classifier(lexicon=lexicon).fit(ENGLISH, CHINESE[:size])
    classifier.save(tmp_path / "model")
    loaded = Classifier.load(tmp_path / "model")
    documents = [*CHINESE[:3], "银行 贷款 熊猫", "The coach of the team"]
    together = loaded.predict(documents, explain=True, allow_none=True)
    assert together == [
        classifier.predict([x], explain=True, allow_none=True)[0] for x in documents
    ]
    assert [each.label for each in together[3:]] == ["money", "sport"]


def test_explanations_are_the_documents_words_with_glosses(fitted):
    (answer,) = fitted.predict(["今天醫生"], explain=True)
    assert (answer.words[0]["word"], answer.words[0]["gloss"]) == ("醫生", "doctor")


def test_a_cluster_that_fits_no_label_is_null(lexicon):
    draw = random.Random(0)
    words = f"熊猫 老虎 大象 猴子 {FILLER}".split()
    strays = [" ".join(draw.choices(words, k=12)) for _ in range(50)]
    classifier = Classifier(lexicon=lexicon).fit(ENGLISH, CHINESE + strays)
    assert labels(classifier, strays).count(None) > 40
    assert None not in labels(classifier, CHINESE)
    assert labels(classifier, strays, allow_none=True) == [None] * 50
    assert labels(classifier, CHINESE, allow_none=True).count(None) < 8


def test_examples_in_the_targets_language_teach_what_the_lexicon_cannot(lexicon):
    animals = ["熊猫 老虎 大象", "老虎 猴子 大象", "熊猫 猴子", "大象 熊猫 猴子"]
    labelled = [*ENGLISH, ("panda tiger", "animal"), (animals[0], "animal")]
    classifier = Classifier(lexicon=lexicon).fit(labelled, CHINESE + animals[1:])
    assert labels(classifier, animals[1:]) == ["animal"] * 3


def test_large_sets_are_sampled_alike_in_any_order(lexicon, monkeypatch):
    monkeypatch.setitem(TABLE, "auto", TABLE["auto"]._replace(examples=12, target=60))
    one, other = (
        Classifier(lexicon=lexicon).fit(ENGLISH[::step], CHINESE[::step]) for step in (1, -1)
    )
    assert one.summary["unlabelled"] == 60
    assert one.predict(CHINESE) == other.predict(CHINESE)
    assert labels(one, CHINESE) == [label for label in WORDS for _ in range(70)]


def test_the_lexicon_is_kept_where_short_texts_keep_bringing_new_words():
    rare = "足球 篮球 网球 排球 冠军 体育场 运动员 奥运会 通胀 利润 收入 出口".split()  # noqa: SIM905
    classifier = Classifier().fit(ENGLISH, CHINESE + rare)
    assert labels(classifier, ["医师"]) == ["health"]


def test_chinese_labels_classify_english(lexicon):
    labelled = [(text, label) for label in WORDS for text in texts(label, [1], 5)]
    classifier = Classifier(lexicon=lexicon).fit(labelled, ENGLISH)
    assert labels(classifier, ENGLISH) == [document.label for document in ENGLISH]


def test_a_stray_language_gets_a_reason_and_a_whole_target_of_it_the_remedy(lexicon):
    classifier = Classifier(lexicon=lexicon).fit(ENGLISH, [*CHINESE, FRENCH["sport"]])
    (stray,) = classifier.predict([FRENCH["sport"]])
    assert (stray.label, stray.lang) == (None, "fr")
    assert "no bridge" in stray.reason
    with pytest.raises(Error, match="from en to fr"):
        Classifier(lexicon=lexicon).fit(ENGLISH, FRENCH.values())


def test_with_no_network_the_lexicon_works_alone_only_if_asked_to(lexicon, offline):
    with pytest.raises(Error, match=r"(?s)mirror.*--encoder none"):
        Classifier(lexicon=lexicon, encoder=DEFAULT[0].name).fit(ENGLISH, CHINESE)
    classifier = Classifier(lexicon=lexicon, encoder="none").fit(ENGLISH, CHINESE)
    assert classifier.summary["bridges"] == ["lexicon"]


@pytest.mark.parametrize(
    "name", ["auto-1.model", "auto-open-1.model", "auto-2.model", "auto-open-2.model"]
)
def test_stored_models_still_open(name):
    answers = Classifier.load(STORED / name).predict(["球队 教练", "银行 利息"], explain=True)
    assert [each.label for each in answers] == ["sport", "money"]
    assert {word["gloss"] for word in answers[1].words} == {"bank", "interest"}


def test_negation_turns_a_word_around_where_the_examples_show_that_it_does():
    liked = ["recommend", "love", "satisfied", "happy", "comfortable"]
    labelled = [(f"I {word} the hotel", "positive") for word in liked]
    labelled += [(f"I do not {word} the hotel", "negative") for word in liked]
    target = ["我推荐", "我不推荐", "很满意", "不满意"]
    classifier = Classifier(method="fast").fit(labelled, target)
    assert labels(classifier, target) == ["positive", "negative"] * 2


def test_fast_says_when_words_cannot_do_the_task(lexicon, caplog):
    topics = [(text, label) for label in WORDS for text in texts(label, [0], 40)]
    Classifier(method="fast", lexicon=lexicon).fit(topics, CHINESE)
    assert not caplog.messages
    arbitrary = [(text, n % 2) for n, text in enumerate(texts("sport", [0], 80))]
    Classifier(method="fast", lexicon=lexicon).fit(arbitrary, CHINESE)
    assert "Words alone" in caplog.text


def test_a_notice_that_half_the_texts_share_changes_no_answer(lexicon):
    notice = "银行 利息 贷款 股票 基金 债券 汇率 存款 版权 所有 不得 转载 "
    target = [notice * (n % 2) + text for n, text in enumerate(CHINESE)]
    found = labels(Classifier(lexicon=lexicon).fit(ENGLISH, target), target)
    assert found == [label for label in WORDS for _ in range(70)]


def test_a_label_with_only_a_description_competes_with_one_that_has_examples(lexicon):
    book = [{"label": label, "description": words[0]} for label, words in WORDS.items()]
    classifier = Classifier(lexicon=lexicon).fit(ENGLISH[:8], CHINESE, codebook=book)
    assert labels(classifier, CHINESE) == [label for label in WORDS for _ in range(70)]


def test_native_examples_of_one_label_do_not_draw_the_others_texts(lexicon):
    labelled = [(words[0], label) for label, words in WORDS.items()]
    labelled += [(text, "sport") for text in texts("sport", [1, 2], 30, seed=1)]
    classifier = Classifier(lexicon=lexicon).fit(labelled, CHINESE)
    assert labels(classifier, CHINESE) == [label for label in WORDS for _ in range(70)]


def test_a_model_holds_none_of_the_texts(fitted, tmp_path):
    fitted.save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        stored = b"".join(map(archive.read, archive.namelist()))
    assert not any(text.encode() in stored for text in (*CHINESE, ENGLISH[0].text))


@pytest.mark.usefixtures("with_encoder")
class TestWithTheModel:
    @pytest.mark.parametrize("method", ["auto", "fast"])
    def test_french_is_classified_and_glossed_without_a_lexicon(self, english, method):
        classifier = Classifier(method=method).fit(english, FRENCH.values())
        answers = classifier.predict(FRENCH.values(), explain=True)
        assert [each.label for each in answers] == list(FRENCH)
        assert {"word": "hôpital", "gloss": "hospital"} in [
            {"word": word["word"], "gloss": word["gloss"]} for word in answers[2].words
        ]

    def test_one_line_a_label_is_enough_for_a_mix_of_languages(self):
        labelled = [("Football and other games", "A"), ("Doctors and diseases", "B")]
        target = ["サッカーの試合に勝った。", "แพทย์รักษาผู้ป่วยในโรงพยาบาล", "El equipo marcó un gol."]
        assert labels(Classifier().fit(labelled, target), target) == ["A", "B", "A"]

    def test_the_end_of_a_long_document_counts(self, english):
        opening = "On en a parlé hier soir et ce matin. " * 40
        target = [opening + text * 30 for text in FRENCH.values()]
        assert labels(Classifier().fit(english, target), target) == list(FRENCH)

    def test_texts_past_the_budget_are_answered_from_their_words(self, lexicon, monkeypatch):
        read, encode = [], Encoder.encode
        monkeypatch.setattr(Encoder, "encode", lambda *x: read.extend(x[1]) or encode(*x))
        classifier = Classifier(lexicon=lexicon, budget=600).fit(ENGLISH, CHINESE)
        assert labels(classifier, CHINESE) == [label for label in WORDS for _ in range(70)]
        assert 400 < sum(lookup.first().tokens([x for x in read if " " in x])) <= 600

    @pytest.mark.parametrize("method", ["auto", "fast"])
    def test_menus_and_loops_count_for_nothing(self, english, examples, method):
        plain = [each.text for each in isthmus.read(examples / "chinese.csv")]
        noisy = ["首页 登录 " * 100 + text + "阳性" * 100 for text in plain[:4]]
        found = labels(Classifier(method=method).fit(english, plain + noisy), plain + noisy)
        assert found[12:] == found[:4] == ["sport", "business", "health", "technology"]

    def test_a_large_target_gives_a_model_that_stands_alone(self, lexicon, tmp_path, request):
        classifier = Classifier(method="fast", lexicon=lexicon).fit(ENGLISH, CHINESE)
        classifier.save(tmp_path / "model")
        request.getfixturevalue("offline")
        assert classifier.summary["needs"] == []
        assert labels(Classifier.load(tmp_path / "model"), ["手术"], explain=True) == ["health"]

    def test_a_small_target_keeps_the_encoder_and_says_how_to_get_it(
        self, english, tmp_path, request
    ):
        classifier = Classifier().fit(english, FRENCH.values())
        assert classifier.summary["needs"] == ["word vectors", "sentence encoder"]
        classifier.save(tmp_path / "model")
        loaded = Classifier.load(tmp_path / "model")
        documents = [*FRENCH.values(), "Der Arzt behandelt die Krankheit."]
        together = loaded.predict(documents)
        assert together == [classifier.predict([text])[0] for text in documents]
        assert together[-1].label == "health"
        request.getfixturevalue("offline")
        with pytest.raises(Error, match=r"revision [0-9a-f]{40}.*not on this machine"):
            Classifier.load(tmp_path / "model").predict(documents)
