"""How likely a text is in each language: by its script where that tells, else by py3langid."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import takewhile
from typing import Any

from isthmus._core.language_codes import UNIDENTIFIED, detected_code
from isthmus._text.addresses import without_addresses
from isthmus._text.scripts import HAN, KANA

Chances = Mapping[str, float]

_WINDOW = 120  # characters read at each of three places; more costs speed and gains little
_CERTAIN = 0.99  # a probability that no leaning overturns, so the rest need not be read
_NEGLIGIBLE = 0.001  # and one that no leaning makes up for
_PHRASE = 24  # characters below which the detector is too sure: "pasta sauce" is not Italian
_SENTENCE = 60  # characters from which doubt speaks of a language that the detector lacks
_FEW = 12  # words in a sample that may be no more than the cut ends of long links
_HEADLINE = 30  # characters up to which Japanese may have no kana
_HAN_RUN = f"[{HAN}]+"  # slow to compile, so that waits for its first use
_KANA = re.compile(f"[{KANA}]")
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_PAGES = bytes(page for page in range(256) if not 0x4E <= page <= 0x9F)  # of UTF-16, but Han
_ONLY_ENGLISH = frozenset(
    {"and", "but", "from", "that", "the", "their", "there", "they", "this", "which", "with"}
    | {"not", "very", "would", "you", "your"}
)
_ENGLISH = _ONLY_ENGLISH | {"are", "been", "for", "have", "is", "it", "of", "to", "was", "were"}


def chances(text: str) -> Chances:
    """By the text alone. Empty if it has no words."""
    if _is_plainly_chinese(text):
        return {"zh": 1.0}
    return {"en": 1.0} if _is_plainly_english(text) else _read(_prose_sample(text))


def is_only_addresses(text: str) -> bool:
    is_prose = _is_plainly_chinese(text) or _WORD.search(_prose_sample(text))
    return not is_prose and bool(_WORD.search(text))


def can_detect(lang: str) -> bool:
    return lang in _detectable()


def _sample(text: str) -> str:
    if len(text) <= 3 * _WINDOW:
        return text
    a, b, c = len(text) // 8, len(text) // 2, len(text) * 2 // 3
    return f"{text[a : a + _WINDOW]} {text[b : b + _WINDOW]} {text[c : c + _WINDOW]}"


def _prose_sample(text: str) -> str:
    """A sample without addresses. Where it shows little prose, the whole text is gone through."""
    sample = _sample(text)
    prose = without_addresses(sample)
    is_much = 2 * len(prose) > len(sample) and len(prose.split()) > _FEW
    if sample is text or (is_much and _WORD.search(prose)):
        return prose
    text = without_addresses(text)
    sample = _sample(text)
    return sample if _WORD.search(sample) else " ".join(_WORD.findall(text)[:_WINDOW])


def _is_plainly_chinese(text: str) -> bool:
    """A short cut for `_read`: over a third is Han, so other words cannot outnumber it."""
    if len(text) <= _WINDOW:
        return False
    sample = _sample(text)
    pages = sample.encode("utf-16-be", "surrogatepass")[::2]
    han = len(pages.translate(None, _OTHER_PAGES))
    if 3 * han <= len(sample) + 1 or "@" in sample or "＠" in sample:
        return False
    # Kana share their two pages with punctuation. Where both together are few, none is looked for.
    return 6 * (pages.count(0x30) + pages.count(0xFF)) <= han or not _KANA.search(sample)


def _is_plainly_english(text: str) -> bool:
    """Another: a sixth of the words are English's commonest, three of them no other language's."""
    sample = _sample(text)
    words = sample.lower().split() if sample.isascii() else []
    common = sum(map(_ENGLISH.__contains__, words))
    return len(_ONLY_ENGLISH.intersection(words)) >= 3 and 6 * common >= len(words)


def _read(sample: str) -> Chances:
    rest = sample if sample.isascii() else re.sub(_HAN_RUN, "", sample)
    han, kana, words = len(sample) - len(rest), len(_KANA.findall(rest)), _WORD.findall(rest)
    if han + kana and han + kana >= len(words):
        return {"ja": 1.0} if 6 * kana > han else _of_han(sample, han)
    if not words:
        return {}
    line = unicodedata.normalize("NFKC", " ".join(rest.split())).lower()
    name, probability = _model().classify(line)
    if probability >= _CERTAIN and (code := _code(name)):
        return {code: 1.0}
    found: defaultdict[str, float] = defaultdict(float)
    power = 0.5 if len(line) < _PHRASE else 1
    ranked = ((name, probability**power) for name, probability in _model().rank(line))
    for name, probability in takewhile(lambda x: x[1] >= _NEGLIGIBLE, ranked):
        if code := _code(name):
            found[code] += probability
    if len(line) >= _SENTENCE:
        # Twins such as Zulu and Xhosa share their probability. An unknown language scatters it.
        found[UNIDENTIFIED] = 1 - sum(sorted(found.values())[-2:])
    return found or {UNIDENTIFIED: 1.0}


def _code(name: str) -> str | None:
    """The detector is shown no Han, so its Chinese and Japanese would be a guess from names."""
    return None if (code := detected_code(name)) in ("ja", "zh") else code


def _of_han(sample: str, han: int) -> Chances:
    """Most Simplified characters are not in the Japanese character set."""
    if han > _HEADLINE or b"?" in "".join(re.findall(_HAN_RUN, sample)).encode("cp932", "replace"):
        return {"zh": 1.0}
    return {"zh": 1.0, "ja": 0.3}


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _detectable() -> frozenset[str | None]:
    return frozenset(map(detected_code, _model().labels))
