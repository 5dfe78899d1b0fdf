"""A document's main words with glosses, for a person who cannot read it and has no model."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from isthmus._classify.glossary import Glossary
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._models.lexicons.sources import open_lexicon
from isthmus._text.addresses import without_addresses
from isthmus._text.analyzer import tokens
from isthmus._text.counts import count, inverse_frequency, log_tf_idf
from isthmus._text.negation import glossed

_OPENING = 3_000  # characters of a document that are looked at


def main_words(
    texts: Sequence[str],
    langs: Sequence[str | None],
    into: str = "en",
    lexicon: Lexicon | None = None,
    most: int = 12,
) -> list[list[tuple[str, str]]]:
    """For each text, its (word, gloss) pairs of most TF-IDF among `texts`, in reading order.

    A text in `into`, or in a language that the lexicon lacks, gets none.
    """
    glossary = Glossary(into, {}, lexicon or open_lexicon())
    found: list[list[tuple[str, str]]] = [[] for _ in texts]
    for lang in set(filter(None, langs)) - {into}:
        rows = [row for row, other in enumerate(langs) if other == lang]
        openings = [without_addresses(texts[row][:_OPENING]) for row in rows]
        terms, counts = count([token.term for token in tokens(x, lang)] for x in openings)
        glosses = {term: glossary.glosses([(term, term)], lang, None)[0] for term in terms}
        weights = log_tf_idf(counts, inverse_frequency(counts))
        for i, row in enumerate(rows):
            held = weights[[i]]
            ranked = held.indices[np.argsort(-held.data, kind="stable")].tolist()
            chosen = {*islice((terms[j] for j in ranked if glosses[terms[j]]), most)}
            pairs = (
                (openings[i][token.start : token.end], gloss)
                for token, gloss in glossed(openings[i], lang, glosses.get)
                if gloss and token.term in chosen
            )
            found[row] = list(dict.fromkeys(pairs))
    return found
