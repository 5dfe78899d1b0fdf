"""All that the method needs of the target. Its caller owns it: a run, or an open topic."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from typing import TYPE_CHECKING, Self

import numpy as np

from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.cleaning import boilerplate_of, cleaned
from isthmus._classify.default.reading.sentences import encode, share_out
from isthmus._classify.default.reading.words import Text, Words
from isthmus._classify.default.stages.algebra import lsa, ridge
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array, Sparse, unit_rows
from isthmus._core.progress import step
from isthmus._core.sampling import shuffle_key

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder

_DIMENSIONS = 64  # of LSA: finer topics against noise
_TEXTS_A_DIMENSION = 4
_TOPIC_WEIGHT = 0.7  # of LSA in a text's coordinates, where the encoders together have 1
_PENALTY = 1.0  # of the regression that estimates a sentence vector


@dataclass(frozen=True)
class Features:
    """A row for each distinct text that has a known word, in an order that the texts decide.

    `sentences` has the vectors of each of `encoders`, those that the budget allowed. Past the first
    `encoded` rows, some are estimates. With no rows, there is no `neighbourhood`.
    """

    bridges: Bridges
    texts: list[Text]
    cleaned: list[Text]
    boilerplate: Array
    words: Words
    encoders: tuple["Encoder", ...]
    sentences: list[Array]
    encoded: int
    unspent: float
    neighbourhood: Neighbourhood | None

    @classmethod
    def of(
        cls, given: Iterable[Text], bridges: Bridges, budget: float, terms: Container[str] = ()
    ) -> Self:
        """A text counts as known too if it translates to one of `terms`."""
        reached = {text for text in given if bridges.reaches(text.lang)}
        texts = sorted(reached, key=lambda each: (shuffle_key(each.text), each.lang))
        with step("Reading words"):
            boilerplate = boilerplate_of([each.text for each in texts])
            clean = [Text(lang, cleaned(text, boilerplate)) for lang, text in texts]
            words = Words.of(clean, bridges)
            vocabulary, held = words.translated()
            known = words.known | (held @ np.array([x in terms for x in vocabulary], float) > 0)
            if not known.all():
                texts, clean = list(compress(texts, known)), list(compress(clean, known))
                words = Words.of(clean, bridges)
        counts, left = share_out(clean, bridges.encoders, budget)
        sentences = [encode(clean[:size], [each])[0] for each, size in counts.items()]
        encoders, encoded, near = tuple(counts), min(counts.values(), default=len(texts)), None
        if texts:
            langs, native = np.array([each.lang for each in texts]), words.native()
            topics, vectors = _topics(native), _centred(words.vectors(), langs)
            sentences = _completed(sentences, np.hstack([topics, vectors]), langs)
            meanings = [_centred(x, langs) / len(sentences) ** 0.5 for x in sentences] or [vectors]
            weight = _TOPIC_WEIGHT if sentences else 1
            near = Neighbourhood.of(np.hstack([weight * topics, *meanings]), native)
        read = texts, clean, boilerplate, words, encoders, sentences, encoded, left
        return cls(bridges, *read, near)

    def encode(self, texts: Sequence[Text]) -> list[Array]:
        """Each encoder's vectors for other cleaned texts, some of which it may have read here."""
        own = dict(zip(self.cleaned[: self.encoded], count()))
        new = [text for text in dict.fromkeys(texts) if text not in own]
        rows = own | dict(zip(new, count(self.encoded)))
        pairs = zip(self.sentences, encode(new, self.encoders), strict=True)
        return [np.vstack([a[: self.encoded], b])[[rows[x] for x in texts]] for a, b in pairs]

    @cached_property
    def langs(self) -> Array:
        return np.array([text.lang for text in self.texts], str)

    @cached_property
    def rows(self) -> dict[Text, int]:
        return {text: row for row, text in enumerate(self.texts)}


def _topics(native: Sparse) -> Array:
    shared = native[:, np.bincount(native.indices, minlength=native.shape[1]) > 1]
    topics = lsa(shared, min(_DIMENSIONS, native.shape[0] // _TEXTS_A_DIMENSION))
    topics[np.diff(shared.indptr) == 0] = 0
    return unit_rows(topics)


def _centred(rows: Array, langs: Array) -> Array:
    """Unit rows, less the mean of their language; a language of few leans to the overall mean."""
    rows = rows - rows.mean(axis=0)
    for lang in set(langs.tolist()):
        own = langs == lang
        rows[own] -= rows[own].sum(axis=0) / (int(own.sum()) + 1)
    return unit_rows(rows)


def _completed(sentences: Sequence[Array], wording: Array, langs: Array) -> list[Array]:
    """Estimate each missing vector from the text's words, and from encoders that read more."""
    completed = list(sentences)
    for number in np.argsort([-len(each) for each in sentences], kind="stable"):
        own = sentences[number]
        if len(own) < len(wording):
            mean = own.mean(axis=0)
            weights = ridge(wording[: len(own)], own - mean, _PENALTY)
            completed[number] = np.vstack([own, unit_rows(mean + wording[len(own) :] @ weights)])
        wording = np.hstack([wording, _centred(completed[number], langs)])
    return completed
