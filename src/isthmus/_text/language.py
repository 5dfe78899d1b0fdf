"""Which language a text is in, judged with the help of its collection."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from isthmus._core.errors import log
from isthmus._core.language_codes import UNIDENTIFIED, is_stated, language_code
from isthmus._core.records import Document
from isthmus._text.detector import Chances, can_detect, chances, is_only_addresses

# The odds of each language before a text is read. The detector itself has them all even, and so
# takes a few words of English for Pidgin, and of Spanish for Aragonese.
_WIDESPREAD = "ar de es fa fr hi hr id it ja ko nl pl pt ru sv tr uk vi zh"
_SELDOM_WRITTEN = "ace an bcl br crh eo ext fo gcf gcr grc guw la lb lij oc pcm sa sme vec vo wa"
_ODDS = (
    dict.fromkeys(_WIDESPREAD.split(), 3.0)
    | dict.fromkeys(_SELDOM_WRITTEN.split(), 0.25)
    | {"en": 6.0, UNIDENTIFIED: 1.5}
)
_PLAIN = frozenset({"en", "ja", "zh"})  # mostly told without loading the detector
_LIKELY_ODDS = 75.0  # of a language of the text's collection
_UNDETECTABLE = 0.03  # the least chance of such a language, if the detector lacks it
_LIKELY_SHARE = 0.05  # the share of a collection from which a language counts as one of its own
_WARNINGS = 3  # a column that holds no languages at all would give one for each row

_warned: set[str] = set()


def detect(text: str, likely: Collection[str] = ()) -> str | None:
    """The language of `text`, leaning to `likely` ones in doubt. None if it has no words."""
    return _likeliest(chances(text), likely)


def detect_among(text: str, languages: Collection[str]) -> str | None:
    """One of `languages`, unless the text can be in none of them. For a word or two."""
    found = chances(text)
    return _likeliest({x: found[x] for x in found if x in languages} or found, ())


def language_of(document: Document, likely: Collection[str] = ()) -> str | None:
    """The stated language, else the detected one. A text of nothing but addresses has none."""
    stated = document.lang and _stated(document.lang)
    if not stated:
        return detect(document.text, likely)
    return None if is_only_addresses(document.text) else stated


def languages_of(documents: Sequence[Document], likely: Collection[str] = ()) -> list[str | None]:
    """Each document's language, a doubtful one leaning to `likely` ones and to the others'.

    The commonest language is leant to first, and another only if it is still common after that.
    So the detector's usual slips, as from Croatian to Bosnian, make no language of their own.
    """
    stated = {n: language_of(x) for n, x in enumerate(documents) if x.lang and _stated(x.lang)}
    read = [{} if n in stated else chances(x.text) for n, x in enumerate(documents)]
    leant_to = list(likely)
    while True:
        found = [stated.get(n) or _likeliest(each, leant_to) for n, each in enumerate(read)]
        if not (further := [lang for lang in main_languages(found) if lang not in leant_to]):
            return found
        leant_to.append(further[0])


def main_languages(languages: Iterable[str | None] | Mapping[str, int]) -> list[str]:
    """The languages that are more than strays, the most common first. A mapping has counts."""
    tally = Counter(dict(sorted((x, n) for x, n in Counter(languages).items() if x)))
    enough = min(_LIKELY_SHARE * tally.total(), max(tally.values(), default=0))
    return [lang for lang, n in tally.most_common() if n >= enough]


def undetectable(languages: Iterable[str]) -> list[str]:
    return sorted(x for x in languages if x not in _PLAIN and not can_detect(x))


def _likeliest(found: Chances, likely: Collection[str]) -> str | None:
    if len(found) < 2 and (not found or next(iter(found)) in likely):
        return next(iter(found), None)
    odds = {x: p * (_LIKELY_ODDS if x in likely else _ODDS.get(x, 1)) for x, p in found.items()}
    if not odds.keys() <= _PLAIN:
        best = max(found.values())
        doubt = max(found.get(UNIDENTIFIED, min(best, 1 - best)), _UNDETECTABLE)
        odds |= dict.fromkeys(undetectable(likely), doubt * _LIKELY_ODDS)
    return max(odds, key=odds.__getitem__)


def _stated(name: str) -> str | None:
    code = language_code(name)
    if not code and name not in _warned and len(_warned) < _WARNINGS and is_stated(name):
        _warned.add(name)
        log.warning(
            f"{name[:30]!r} is not taken for a language, so those texts' language is detected. "
            "Give a language's ISO 639 code or English name (zh, kor, English), not a country's."
        )
    return code
