"""The fitted model. It holds weights, and none of the texts that it saw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.model import Clue, Scores, unbridged, unknown_rows
from isthmus._core.archive import State
from isthmus._core.arrays import Array, sigmoid, softmax

if TYPE_CHECKING:
    from isthmus._classify.default.scoring.fallback import Fallback

# The glosses of (term, word) pairs in a language.
Glosses = Callable[[Sequence[tuple[str, str]], str], list[str | None]]

_FEW_NGRAMS = 8  # so few known ones may be stop words or chance, so the text's words are looked up


@dataclass(frozen=True)
class Scorer:
    """Linear in a text's n-grams: a log odds for each label, and last its support.

    A text whose margin is under `least_margin` goes to the `fallback`, if there is one. `bias` and
    `words` are by language. `thresholds` is None if the labels exclude each other.
    """

    ngrams: Ngrams
    weights: Array
    bias: dict[str, Array]
    thresholds: Array | None
    least_margin: float
    words: dict[str, list[str]]
    glosses: Glosses
    fallback: "Fallback | None"

    def score(self, texts: Sequence[str], lang: str, *, explain: bool) -> Scores:
        if lang not in self.bias and not (self.fallback and self.fallback.reaches(lang)):
            return unbridged(len(texts), self.weights.shape[1] - 1, lang)
        sums, held, others = self.ngrams.sums(texts, self.weights)
        sums += self.bias.get(lang, 0)
        known = (held >= _FEW_NGRAMS) & (3 * held > others)
        asked = np.zeros(len(texts), bool)
        if self.fallback:
            sure = margins(sums[:, :-1], self.thresholds) >= self.least_margin
            asked = ~(known & sure & (lang in self.bias))
            if doubtful := [texts[row] for row in np.flatnonzero(asked).tolist()]:
                sums[asked], known[asked] = self.fallback.score(doubtful, lang, self.ngrams)
        else:
            for row in np.flatnonzero(~known).tolist():
                known[row] = self._has_known_word(texts[row], lang)
        odds, evidence = sums[:, :-1], None
        if explain:
            evidence = [
                self._evidence(text, lang, answer, by_fallback)
                for text, answer, by_fallback in zip(texts, odds.argmax(1), asked, strict=True)
            ]
        return scores_of(odds, sums[:, -1], self.thresholds, unknown_rows(known), evidence)

    def state(self) -> State:
        """A model that stands alone keeps its words' glosses, as it could not make them."""
        from isthmus._text.analyzer import stems

        glosses = {
            lang: self.glosses(list(zip(stems(words, lang), words, strict=True)), lang)
            for lang, words in self.words.items()
        }
        return fields_of(self) | {
            "ngrams": fields_of(self.ngrams),
            "glosses": glosses,
            "fallback": self.fallback and self.fallback.state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        fallback = None
        if state["fallback"]:
            from isthmus._classify.default.scoring.fallback import Fallback

            fallback = Fallback.from_state(state["fallback"])
        stored = {
            lang: dict(zip(words, state["glosses"][lang], strict=True))
            for lang, words in state["words"].items()
        }
        glosses = fallback.glosses if fallback else partial(_stored_glosses, stored)
        built: State = {"ngrams": Ngrams(**state["ngrams"]), "glosses": glosses}
        built["fallback"] = fallback
        return cls(**state | built)

    def _has_known_word(self, text: str, lang: str) -> bool:
        from isthmus._text.addresses import without_addresses
        from isthmus._text.analyzer import terms

        return not self._terms(lang).isdisjoint(terms(without_addresses(text), lang))

    def _terms(self, lang: str) -> set[str]:
        from isthmus._text.analyzer import stems

        if lang not in self._stemmed:
            self._stemmed[lang] = set(stems(self.words[lang], lang))
        return self._stemmed[lang]

    @cached_property
    def _stemmed(self) -> dict[str, set[str]]:
        return {}

    def _evidence(self, text: str, lang: str, answer: int, by_fallback: bool) -> list[Clue]:
        from isthmus._classify.default.scoring.explanation import strongest_words, words_of

        words = words_of(text, lang)
        if self.fallback and by_fallback:
            pulls = self.fallback.word_scores(words, lang)
        else:
            words = words if self.fallback else [x for x in words if x in self._listed[lang]]
            pulls = self.ngrams.sums(words, self.weights)[0][:, :-1]
        return strongest_words(words, pulls, answer, lang, self.glosses)

    @cached_property
    def _listed(self) -> dict[str, set[str]]:
        return {lang: set(words) for lang, words in self.words.items()}


def margins(odds: Array, thresholds: Array | None) -> Array:
    """How far each row's log odds are from giving another answer."""
    if thresholds is None:
        return np.diff(np.partition(odds, -2, axis=1)[:, -2:], axis=1)[:, 0]
    return np.abs(odds - np.log(thresholds / (1 - thresholds))).min(axis=1)


def scores_of(
    odds: Array,
    support: Array,
    thresholds: Array | None,
    reasons: dict[int, str],
    evidence: list[list[Clue]] | None = None,
) -> Scores:
    probabilities = softmax(odds) if thresholds is None else sigmoid(odds)
    return Scores(probabilities, reasons, support < 0, evidence, thresholds)


def fields_of(record: Any) -> State:
    """Like `dataclasses.asdict`, but shallow, so that no array is copied."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _stored_glosses(
    stored: Mapping[str, Mapping[str, str | None]], words: Sequence[tuple[str, str]], lang: str
) -> list[str | None]:
    return [stored[lang].get(word) for _, word in words]
