"""On a large collection, the n-grams go on learning from the cascade until they hardly need it.

They are tried on each new batch before they learn from it, which shows the margin that they need.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from isthmus._classify.default.params import DEFAULT
from isthmus._classify.default.reading.words import Text
from isthmus._classify.default.scoring.margins import least_margin, loss, margins
from isthmus._classify.default.scoring.scorer import Scorer
from isthmus._classify.default.stages.algebra import sparse_ridge
from isthmus._classify.default.students import PENALTY
from isthmus._core.arrays import Array, unit_rows
from isthmus._core.mapping import batches
from isthmus._core.progress import step
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key
from isthmus._text.language import language_of

LARGE = 25_000  # texts, and so many are drawn: the student's reach against memory
_BATCH = 2_500  # enough to measure a loss of .01


def texts_of(documents: Iterable[Document], likely: Collection[str]) -> list[Text]:
    """The distinct ones, in an order that the texts decide."""
    distinct = {shuffle_key(each.text): each for each in documents}
    drawn = (distinct[key] for key in sorted(distinct)[:LARGE])
    return [Text(language_of(each, likely) or "", each.text) for each in drawn]


def tutored(scorer: Scorer, more: Callable[[], Sequence[Text]]) -> Scorer:
    """`more` gives texts of the collection. It is not called if the n-grams are enough already."""
    if not (scorer.fallback and scorer.least_margin):
        return scorer
    texts = [x for x in more() if x.lang in scorer.bias and not scorer.recalls(*x)]
    student, least, rows, missed = scorer, scorer.least_margin, [], []
    with step("Learning from more of the collection") as advance:
        for batch in batches(texts[: len(texts) // _BATCH * _BATCH], _BATCH):
            wanted, guessed = _sums(student, batch), _by_ngrams(student, batch)
            lost = loss(guessed[:, :-1], wanted[:, :-1], scorer.thresholds)
            found = margins(guessed[:, :-1], scorer.thresholds)
            least = least_margin(found, lost, DEFAULT.tolerated_loss)
            rows.append(unit_rows(scorer.ngrams.matrix([each.text for each in batch])))
            missed.append(wanted - _by_ngrams(scorer, batch))
            added = sparse_ridge(sparse.vstack(rows, format="csr"), np.vstack(missed), PENALTY)
            student = replace(scorer, weights=scorer.weights + scorer.ngrams.packed(added))
            advance(len(batch))
            if not least:
                break
    return replace(student, least_margin=least)


def _sums(scorer: Scorer, texts: Sequence[Text]) -> Array:
    """A text with no known word has nothing to teach, so it keeps those of the n-grams."""
    sums, langs = _by_ngrams(scorer, texts), np.array([each.lang for each in texts])
    for lang in sorted(set(langs.tolist())):
        rows = np.flatnonzero(langs == lang)
        found, known, _ = scorer.sums([texts[row].text for row in rows.tolist()], lang)
        sums[rows[known]] = found[known]
    return sums


def _by_ngrams(scorer: Scorer, texts: Sequence[Text]) -> Array:
    sums = scorer.ngrams.sums([each.text for each in texts], scorer.weights)[0]
    return sums + np.array([scorer.bias[each.lang] for each in texts])
