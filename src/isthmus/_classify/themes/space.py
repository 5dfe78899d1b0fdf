"""Coordinates in which texts of any language lie by their subject."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isthmus._classify.choices import Settings
from isthmus._classify.default.params import DEFAULT
from isthmus._classify.default.reading.bridges import Bridges, find_bridges
from isthmus._classify.default.reading.features import Features, Wording
from isthmus._classify.default.reading.words import Text, Words
from isthmus._classify.default.stages.algebra import language_means, lsa
from isthmus._core.arrays import Array, unit_rows
from isthmus._core.errors import Error, log
from isthmus._core.language_codes import language_name
from isthmus._core.records import Document
from isthmus._core.wording import joined
from isthmus._text.counts import document_frequency, inverse_frequency, log_tf_idf
from isthmus._text.language import main_languages

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder

_TOPICS, _VECTORS = 0.7, 0.5  # the weights of LSA and of word vectors, beside the encoders'
_DIMENSIONS, _TEXTS_A_DIMENSION = 100, 4  # of LSA


class Space(NamedTuple):
    """A row for each distinct text. `places` has each document's row, or -1."""

    texts: Sequence[Text]
    coordinates: Array
    places: Array
    words: Words
    bridges: Bridges
    encoders: Sequence["Encoder"]


def space_of(documents: Sequence[Document], settings: Settings) -> Space:
    """Each language's mean is taken out, so that no direction tells the languages apart."""
    texts = [Text(str(each.lang), each.text) for each in documents]
    given = [text.lang for text in texts]
    bridges = find_bridges(settings, [], given, native=given)
    _check_languages(main_languages(given), bridges)
    wording = Wording.of(frozenset(texts), bridges)
    features = Features.of(wording, [True] * len(wording.rows), settings.budget, DEFAULT)
    words, langs = features.words, features.langs
    parts = [(x, len(features.sentences) ** -0.5) for x in features.sentences]
    parts += [(_topics(words, bridges), _TOPICS), (words.vectors(), _VECTORS)]
    centred = (weight * unit_rows(x - _means(x, langs)) for x, weight in parts)
    coordinates = unit_rows(np.hstack(list(centred)))
    places = features.places(texts)
    return Space(features.cleaned, coordinates, places, words, bridges, features.encoders)


def _means(rows: Array, langs: Array) -> Array:
    """A language of few texts leans to the mean of all."""
    overall = rows.mean(axis=0)
    return overall + language_means(rows - overall, langs, prior=1)


def _topics(words: Words, bridges: Bridges) -> Array:
    """LSA of the words that texts share, in one language if the lexicon leads there."""
    langs = main_languages({lang: len(bag.rows) for lang, bag in words.bags.items()})
    weights = words.native()
    if len(langs) > 1 and all(map(bridges.translates, langs)):
        counts = words.translated().counts
        weights = log_tf_idf(counts, inverse_frequency(counts))
    shared = weights[:, document_frequency((weights > 0).astype(float)) > 1]
    size = min(_DIMENSIONS, max(shared.shape[0] // _TEXTS_A_DIMENSION, 2))
    return unit_rows(lsa(shared.astype(np.float32), size))


def _check_languages(langs: Sequence[str], bridges: Bridges) -> None:
    known = bridges.embedder and bridges.embedder.spec.languages
    unknown = [x for x in langs if not bridges.embedder or (known and x not in known)]
    if len(langs) > 1 and unknown and not all(map(bridges.translates, langs)):
        raise Error(
            f"Nothing leads between {joined(list(map(language_name, langs)))}, so the themes would "
            "follow the languages. Give a --lexicon, or an --encoder that knows them."
        )
    if bridges.embedder and unknown:
        log.warning(
            f"No encoder in use was trained on {joined(list(map(language_name, unknown)))}, so the "
            "themes rest on its words alone."
        )
