"""ISO 639 codes, from what people type for a language, and the names that reports show."""

import re
from functools import lru_cache

from isthmus._core.errors import Error

UNIDENTIFIED = "mis"  # ISO 639's code for a language that has no other

# What ISO 639 lacks or files elsewhere, and the commonest codes, which then need no table.
_OTHER_NAMES = {
    "ar": "ara arb arz ary",
    "bh": "",
    "de": "als deutsch",
    "el": "greek",
    "en": "eng english 英文 英语 英語",
    "es": "español",
    "fa": "farsi",
    "ff": "fuv",
    "fr": "français",
    "gn": "gug",
    "he": "iw hbo",
    "ht": "haitian kreyòl kreyol",
    "id": "in",
    "ja": "jp 日文 日语 日本語",
    "ki": "kik",
    "kok": "gom",
    "ko": "한국어",
    "ku": "ckb kmr sdh",
    "lv": "ltg",
    "no": "nb nn",
    "pt": "português",
    "ru": "русский",
    "sh": "hbs",
    "sl": "slovene",
    "tl": "fil filipino",
    "uz": "uzs",
    "zh": "cn chn cmn wuu yue chinese mandarin cantonese simplified traditional "
    "中文 汉语 漢語 简体中文 繁體中文",
} | dict.fromkeys(("bcl", "ext", "gcf", "gcr", "grc", "guw", "lij", "pcm", "vec", UNIDENTIFIED), "")
_CODES = {name: code for code, names in _OTHER_NAMES.items() for name in (code, *names.split())}

# In a file these are Taiwan, Korea, Sweden and so on, far more often than Twi, Kanuri or Northern
# Sami. Those languages go by their codes of three letters.
_COUNTRIES = frozenset({"ae", "ch", "ee", "kg", "kr", "lu", "ng", "se", "sg", "tw", "za"})

_NAMES = {"ht": "Haitian Creole", UNIDENTIFIED: "an unidentified language"}

_NOT_STATED = frozenset({"", "auto", "mul", "nan", "none", "null", "und", "unk", "unknown", "zxx"})


@lru_cache(1024)
def language_code(name: str | None) -> str | None:
    """The code for `zh-CN`, `ZH`, `zho` or `Chinese`; None for what names no language.

    It has two letters if the language, or its macrolanguage, has such a code.
    """
    first = _first_word(name)
    if first in _COUNTRIES or first in _NOT_STATED:
        return None
    return _CODES.get(first) or _standard_code(first)


def checked_language(name: str) -> str:
    if code := language_code(name):
        return code
    raise Error(
        f"{name!r} is no language. Give its ISO 639 code or English name, such as zh or Korean, "
        f"or {UNIDENTIFIED} for one that has neither."
    )


def is_stated(name: str | None) -> bool:
    """False for the ways of saying that the language is not known."""
    return _first_word(name) not in _NOT_STATED


def detected_code(label: str) -> str | None:
    """The code for a label of the detector, which also has one for what is no language."""
    return None if label == "zxx" else _CODES.get(label, "sme" if label == "se" else label)


def language_name(code: str) -> str:
    """The English name, or the code itself if it has none."""
    from iso639 import Lang, is_language

    if code in _NAMES:
        return _NAMES[code]
    return re.sub(r"^Modern | \(.*", "", Lang(code).name) if is_language(code) else code


def _first_word(name: str | None) -> str:
    return re.split(r"[-_ (,]", (name or "").strip().lower())[0]


def _standard_code(word: str) -> str | None:
    from iso639 import Lang, is_language

    key = word if len(word) <= 3 else word.title()
    if not is_language(key):
        return None
    language = Lang(key)
    code = language.pt1 or (language.macro() or language).pt1
    if code and code not in _COUNTRIES:
        return _CODES.get(code, code)
    # Nearly any three letters are in ISO 639-3 ("usa" is Usarufa), so only part 2 counts.
    return (language.pt2t or None) if language.type() == "Living" else None
