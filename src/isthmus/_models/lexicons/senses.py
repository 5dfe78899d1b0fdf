"""Which of a CC-CEDICT headword's senses to show as its gloss.

The dictionary's order says little about use: 股 starts with "thigh". A sense scores

    log(weight) - 0.5 (words - 1) + 0.75 log(1 + compounds) + 0.1 log(entries)

where `weight` falls with its place and with a label such as "literary", `compounds` counts the
longer headwords that start or end with this one and share the sense, and `entries` counts all that
use its English. `usual_senses.txt` overrules that for common words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain
from math import log
from pathlib import Path
from typing import NamedTuple

from isthmus._models.lexicons.lexicon import MOST_SENSES, NO_GLOSS
from isthmus._text.analyzer import terms

USUAL_SENSES = Path(__file__).with_name("usual_senses.txt")

_DECAY = 0.8  # each later sense of an entry counts this much of the one before
_NAME, _RARE = 0.3, 0.1  # the weights of a proper name beside a common word, and of a rare use
_WORDS, _COMPOUNDS, _ENTRIES = 0.5, 0.75, 0.1
_MARGIN = 2.0  # how far below the best a sense may score, and still be chosen by a collection
_LONGEST = 6  # words: more is a definition, not a gloss
_LONE = 16  # a character is in about this many times more compounds than a word as common
_UNINFLECTED = 2  # "new" and "news" have one stem, and the shorter is more often meant
_VAGUE = 3  # a lone character with more senses is mostly a scrap of a name or of an unknown word

_RARELY = re.compile(r"\((?:literary|archaic|old|dialect|classical|Cantonese|obsolete)|^lit\.")
_ASIDE = re.compile(
    r"^abbr\. (?:for|of) [^ -{]+(?:\[[^\]]*\])?,? ?|\([^()]*\)"
    r"|\b(?:s(?:b|th)(?:'s)?\b|(?:lit|fig|esp)\.|etc\b|one(?:self|'s))"
)
_EXPLANATION = re.compile(
    r", | or (?=[A-Z])| (?i:province|subprovincial|prefecture|county|city).* (?:in|of) "
)
_NO_MEANING = re.compile(r"[^\0-\u07ff–-…]|\[|^(?:surname|Kangxi|classifier|used |abbr|also )")
_OPENING = re.compile(r"^(?:to )?(?:be )?(?:an? |the )?")


class _Sense(NamedTuple):
    text: str
    terms: tuple[str, ...]
    weight: float


def ranked_senses(entries: Iterable[tuple[str, str, str]]) -> dict[str, list[str]]:
    """For (headword, its reading's first letter, senses): each headword's glosses, best first."""
    senses: defaultdict[str, list[_Sense]] = defaultdict(list)
    parsed = cache(_parsed)
    for headword, initial, line in entries:
        weight = _NAME if initial.isupper() else 1
        for text, found, rarity in chain.from_iterable(map(parsed, line.split("/"))):
            senses[headword].append(_Sense(text, found, weight * rarity))
            weight *= _DECAY
    meanings = {word: {x for s in found for x in s.terms} for word, found in senses.items()}
    everywhere = Counter(chain.from_iterable(meanings.values()))
    compounds = defaultdict(list)
    for word, meaning in meanings.items():
        for part in {word[:1], word[:2], word[-1:], word[-2:]} - {word}:
            compounds[part].append(meaning)
    ranked = {
        word: _ranked(word, found, compounds.get(word, []), everywhere)
        for word, found in senses.items()
    }
    return ranked | usual_senses()


def reversed_senses(senses: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """For each English term, the headwords that it glosses alone, those in most compounds first."""
    uses = Counter(word[i : i + 2] for word in senses for i in range(len(word)))
    found = defaultdict(list)
    for word, glosses in senses.items():
        for place, gloss in enumerate(glosses):
            for term in terms(gloss, "en") if gloss.isalpha() else ():
                fit = _UNINFLECTED * (gloss == term) - place
                merit = log(1 + uses[word] / (_LONE if len(word) == 1 else 1)) + fit
                found[term].append((-merit, word))
    return {term: [x for _, x in sorted(words)[:MOST_SENSES]] for term, words in found.items()}


def usual_senses() -> dict[str, list[str]]:
    lines = USUAL_SENSES.read_text("utf-8").splitlines()
    listed = (line.split(": ") for line in lines if not line.startswith("#"))
    return {word: senses.split("/") for words, senses in listed for word in words.split()}


def _parsed(group: str) -> list[tuple[str, tuple[str, ...], float]]:
    """The senses between two slashes, each with its terms and a weight for its rarity."""
    rarity = _RARE if _RARELY.search(group) else 1
    found = []
    for sense in _ASIDE.sub("", group).split(";"):
        text = " ".join(_EXPLANATION.split(sense, 1)[0].split()).strip(".!? ")
        if text and not _NO_MEANING.search(text):
            text = _OPENING.sub("", text)
            found.append((text, tuple(terms(text, "en")), rarity))
    return found


def _ranked(
    word: str, senses: list[_Sense], compounds: list[set[str]], everywhere: Mapping[str, int]
) -> list[str]:
    def score(sense: _Sense) -> float:
        sharing = sum(map(set(sense.terms).issubset, compounds))
        entries = min(everywhere[term] for term in sense.terms)
        evidence = _COMPOUNDS * log(1 + sharing) + _ENTRIES * log(entries)
        return log(sense.weight) - _WORDS * sense.text.count(" ") + evidence

    # A first sense of stop words marks a word of grammar.
    if not senses[0].terms or (len(word) == 1 and len(senses) > _VAGUE):
        return [NO_GLOSS]
    usable = [sense for sense in senses if sense.terms and sense.text.count(" ") < _LONGEST]
    if len(usable) <= 1:
        return [sense.text for sense in usable] or [NO_GLOSS]
    scores = {sense.text: score(sense) for sense in reversed(usable)}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_SENSES]
    return [text for text in best if scores[text] >= scores[best[0]] - _MARGIN]
