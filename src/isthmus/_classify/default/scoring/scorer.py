"""The fitted model. It holds weights, and none of the texts that it saw."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from isthmus._classify.default.scoring.margins import margins
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.default.scoring.wordlist import Wordlist
from isthmus._classify.model import Clue, Scores, unbridged, unknown_rows
from isthmus._core.archive import State
from isthmus._core.arrays import Array, sigmoid, softmax
from isthmus._core.sampling import shuffle_key

if TYPE_CHECKING:
    from isthmus._classify.default.scoring.fallback import Fallback

_PLAIN = ("weights", "bias", "thresholds", "least_margin", "fitted", "clear_misfit")
_FEW_NGRAMS = 8  # so few known ones may be stop words or chance, so the text's words are looked up


@dataclass(frozen=True)
class Scorer:
    """Linear in a text's n-grams: a log odds for each label, and last its support.

    A text whose margin is under `least_margin` goes to the `fallback`, if there is one. `bias` and
    `words` are by language. `thresholds` is None if the labels exclude each other.
    `fitted` has, by language, the hashes of the texts that were fitted, and their own sums.
    """

    ngrams: Ngrams
    weights: Array
    bias: dict[str, Array]
    thresholds: Array | None
    least_margin: float
    words: dict[str, Wordlist]
    fallback: "Fallback | None"
    fitted: dict[str, tuple[Array, Array]] = field(default_factory=dict)
    clear_misfit: float | None = None  # the support under which no label is given in any case

    def score(self, texts: Sequence[str], lang: str, *, explain: bool) -> Scores:
        if lang not in self.bias and not (self.fallback and self.fallback.reaches(lang)):
            return unbridged(len(texts), self.weights.shape[1] - 1, lang)
        sums, known, asked = self.sums(texts, lang)
        odds, evidence = sums[:, :-1], None
        if explain:
            evidence = [
                self._evidence(text, lang, answer, by_fallback)
                for text, answer, by_fallback in zip(texts, odds.argmax(1), asked, strict=True)
            ]
        return scores_of(
            odds, sums[:, -1], self.thresholds, unknown_rows(known), evidence, self.clear_misfit
        )

    def sums(self, texts: Sequence[str], lang: str) -> tuple[Array, Array, Array]:
        """Log odds and support, which texts have a known word, and which went to the fallback."""
        sums, held, others = self.ngrams.sums(texts, self.weights)
        sums += self.bias.get(lang, 0)
        known = (held >= _FEW_NGRAMS) & (3 * held > others)
        asked, recalled = np.zeros(len(texts), bool), np.zeros(len(texts), bool)
        if rows := self._fitted_rows.get(lang):
            places = np.array([rows.get(shuffle_key(text), -1) for text in texts], int)
            recalled = places >= 0
            sums[recalled], known[recalled] = self.fitted[lang][1][places[recalled]], True
        if self.fallback:
            sure = margins(sums[:, :-1], self.thresholds) >= self.least_margin
            asked = ~(recalled | (known & sure & (lang in self.bias)))
            if doubtful := [texts[row] for row in np.flatnonzero(asked).tolist()]:
                sums[asked], known[asked] = self.fallback.score(
                    doubtful, lang, self.ngrams, self.thresholds
                )
        else:
            for row in np.flatnonzero(~known).tolist():
                known[row] = self.words[lang].knows(texts[row])
        return sums, known, asked

    def recalls(self, lang: str, text: str) -> bool:
        return shuffle_key(text) in self._fitted_rows.get(lang, ())

    def state(self) -> State:
        ngrams = self.ngrams
        return {key: getattr(self, key) for key in _PLAIN} | {
            "ngrams": {"folding": ngrams.folding, "hashes": ngrams.hashes, "scale": ngrams.scale},
            "words": {lang: x.words.hashes for lang, x in self.words.items()},
            "terms": {lang: x.terms.hashes for lang, x in self.words.items()},
            "glosses": {lang: x.all_glosses() for lang, x in self.words.items()},
            "fallback": self.fallback and self.fallback.state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        fallback = None
        if state["fallback"]:
            from isthmus._classify.default.scoring.fallback import Fallback

            fallback = Fallback.from_state(state["fallback"])
        terms = state.get("terms", {})
        words = {
            lang: Wordlist.stored(lang, listed, terms.get(lang), state["glosses"][lang])
            for lang, listed in state["words"].items()
        }
        plain = {key: state[key] for key in _PLAIN if key in state}
        return cls(Ngrams(**state["ngrams"]), words=words, fallback=fallback, **plain)

    @cached_property
    def _fitted_rows(self) -> dict[str, dict[int, int]]:
        return {
            lang: {key: row for row, key in enumerate(keys.tolist())}
            for lang, (keys, _) in self.fitted.items()
        }

    def _evidence(self, text: str, lang: str, answer: int, by_fallback: bool) -> list[Clue]:
        from isthmus._classify.default.scoring.explanation import strongest_words, words_of

        words = words_of(text, lang)
        if self.fallback and by_fallback:
            pulls = self.fallback.word_scores(words, lang)
        else:
            words = words if self.fallback else self.words[lang].listed(words)
            pulls = self.ngrams.sums(words, self.weights)[0][:, :-1]
        glosses = self.fallback.glosses if self.fallback else self.words[lang].glosses
        return strongest_words(words, pulls, answer, lang, glosses)


def scores_of(
    odds: Array,
    support: Array,
    thresholds: Array | None,
    reasons: dict[int, str],
    evidence: list[list[Clue]] | None = None,
    clear_misfit: float | None = None,
) -> Scores:
    probabilities = softmax(odds) if thresholds is None else sigmoid(odds)
    is_clear = clear_misfit is not None and support < clear_misfit
    return Scores(probabilities, reasons, support < 0, evidence, thresholds, is_clear)
