import pytest

from isthmus._text.negation import glossed

GLOSSES = {"抱怨": "complain", "工作人员": "staff", "最好": "best", "干净": "clean", "不错": "good"}
GLOSSES |= {"服务": "service", "propr": "clean", "saub": "clean"}


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("zh", "我没有抱怨", [("没有抱怨", "not complain")]),
        ("zh", "工作人员不是最好的", [("工作人员", "staff"), ("不是最好", "not best")]),
        ("zh", "不干净", [("不干净", "not clean")]),
        ("zh", "不过服务不错", [("服务", "service"), ("不错", "good")]),
        ("zh", "没有，服务", [("没有", "not"), ("服务", "service")]),
        ("zh", "没有空调服务", [("没有", "not"), ("服务", "service")]),
        ("fr", "Ce n'est pas propre.", [("pas propre", "not clean")]),
        ("de", "Sauber war es nicht.", [("Sauber", "clean"), ("nicht", "not")]),
    ],
)
def test_a_gloss_keeps_its_negation(lang, text, expected):
    found = glossed(text, lang, GLOSSES.get)
    assert [(text[x.start : x.end], gloss) for x, gloss in found if gloss] == expected
