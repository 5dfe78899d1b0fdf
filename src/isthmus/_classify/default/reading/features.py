"""All that the method needs of the target. Its caller owns it: a run, or an open topic."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from typing import TYPE_CHECKING, Self

import numpy as np

from isthmus._classify.default.params import DEFAULT, Params
from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.cleaning import boilerplate_of, cleaned
from isthmus._classify.default.reading.sentences import encode, share_out
from isthmus._classify.default.reading.words import Text, Words
from isthmus._classify.default.stages.algebra import language_means, lsa, ridge
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._core.arrays import Array, Sparse, unit_rows
from isthmus._core.progress import step
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key
from isthmus._text.language import languages_of

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder

_TEXTS_A_DIMENSION = 4  # of LSA
_PENALTY = 1.0  # of the regression that estimates a sentence vector


@dataclass(frozen=True, eq=False)
class Wording:
    """The distinct texts that a bridge reaches, in an order that the texts decide."""

    bridges: Bridges
    rows: dict[Text, int]
    cleaned: list[Text]
    boilerplate: Array
    words: Words

    @classmethod
    def of(cls, given: frozenset[Text], bridges: Bridges) -> Self:
        reached = (text for text in given if bridges.reaches(text.lang))
        texts = sorted(reached, key=lambda each: (shuffle_key(each.text), each.lang))
        with step("Reading words"):
            boilerplate = boilerplate_of([each.text for each in texts])
            clean = [Text(lang, cleaned(text, boilerplate)) for lang, text in texts]
            words = Words.of(clean, bridges)
        return cls(bridges, dict(zip(texts, count())), clean, boilerplate, words)

    def known(self, terms: Container[str]) -> list[bool]:
        """Which texts have a known word, or one that translates to one of `terms`."""
        vocabulary, held = self.words.translated()
        shared = held @ np.array([x in terms for x in vocabulary], float) > 0
        return (self.words.known | shared).tolist()


@dataclass(frozen=True, eq=False)
class Features:
    """A row for each text that has a known word.

    `sentences` has the vectors of each of `encoders`, those that the budget allowed. Past the first
    `encoded` rows, some are estimates. With no rows, there is no `neighbourhood`.
    `share_apart` is that of the texts which have no word in common with any other.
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
    share_apart: float

    @classmethod
    def of(cls, wording: Wording, known: Sequence[bool], budget: float, params: Params) -> Self:
        texts, clean = list(compress(wording.rows, known)), list(compress(wording.cleaned, known))
        bridges = wording.bridges
        words = wording.words if all(known) else Words.of(clean, bridges)
        counts, left = share_out(clean, bridges.encoders, budget)
        sentences = [encode(clean[:size], [each])[0] for each, size in counts.items()]
        encoders, encoded, near = tuple(counts), min(counts.values(), default=len(texts)), None
        apart = 0.0
        if texts:
            langs, native = np.array([each.lang for each in texts]), words.native()
            shared = _shared(native)
            apart = float(np.mean(np.diff(shared.indptr) == 0))
            topics, vectors = _topics(shared, params.dimensions), _centred(words.vectors(), langs)
            sentences = _completed(sentences, np.hstack([topics, vectors]), langs)
            meanings = [_centred(x, langs) / len(sentences) ** 0.5 for x in sentences] or [vectors]
            weight = params.topic_weight if sentences else 1
            near = Neighbourhood.of(np.hstack([weight * topics, *meanings]), native, params)
        read = texts, clean, wording.boilerplate, words, encoders, sentences, encoded, left
        return cls(bridges, *read, near, apart)

    def encode(self, texts: Sequence[Text]) -> list[Array]:
        """Each encoder's vectors for other cleaned texts, some of which it may have read here."""
        own = dict(zip(self.cleaned[: self.encoded], count()))
        new = [text for text in dict.fromkeys(texts) if text not in own]
        rows = own | dict(zip(new, count(self.encoded)))
        pairs = zip(self.sentences, encode(new, self.encoders), strict=True)
        return [np.vstack([a[: self.encoded], b])[[rows[x] for x in texts]] for a, b in pairs]

    def places(self, texts: Sequence[Text]) -> Array:
        """Each text's row, or -1."""
        return np.array([self.rows.get(text, -1) for text in texts], int)

    @cached_property
    def langs(self) -> Array:
        return np.array([text.lang for text in self.texts], str)

    @cached_property
    def rows(self) -> dict[Text, int]:
        return {text: row for row, text in enumerate(self.texts)}


def topic_rows(documents: Sequence[Document]) -> Array:
    """A unit row for each document, or zeros, from the words that they share. It needs no model."""
    langs, shared = languages_of(documents), boilerplate_of([each.text for each in documents])
    texts = [
        Text(x or "en", cleaned(y.text, shared)) for x, y in zip(langs, documents, strict=True)
    ]
    native = Words.of(texts, Bridges((), None, None, "")).native()
    return _topics(_shared(native), DEFAULT.dimensions)


def _shared(native: Sparse) -> Sparse:
    return native[:, np.bincount(native.indices, minlength=native.shape[1]) > 1]


def _topics(shared: Sparse, dimensions: int) -> Array:
    topics = lsa(shared, min(dimensions, shared.shape[0] // _TEXTS_A_DIMENSION))
    topics[np.diff(shared.indptr) == 0] = 0
    return unit_rows(topics)


def _centred(rows: Array, langs: Array) -> Array:
    """Unit rows, less the mean of their language; a language of few leans to the overall mean."""
    rows = rows - rows.mean(axis=0)
    return unit_rows(rows - language_means(rows, langs, prior=1))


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
