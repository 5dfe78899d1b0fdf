"""Make a Scorer that gives the target its adapted answers, and new texts answers like them.

Ridge regression takes the log odds to character n-grams. Held-out texts then show how sure that
model has to be, for the loss against asking the bridges to stay within what is tolerated.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Self

import numpy as np

from isthmus._classify.default.adaptation import Adapted
from isthmus._classify.default.lessons import Lessons
from isthmus._classify.default.params import Params
from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.words import Bag
from isthmus._classify.default.scoring.fallback import Fallback, with_support
from isthmus._classify.default.scoring.heads import ANY_LANGUAGE, Heads, centred
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.default.scoring.scorer import Scorer, margins
from isthmus._classify.default.scoring.wordlist import Wordlist
from isthmus._classify.default.stages.algebra import FEW, language_means, ridge, sparse_ridge
from isthmus._classify.glossary import Glossary
from isthmus._classify.privacy import COMMON, HashedWords, PublicWords
from isthmus._core.arrays import Array, Sparse, sigmoid, softmax, unit_rows, with_data
from isthmus._text.counts import document_frequency
from isthmus._text.language import main_languages

_PENALTY = 0.05  # small, so that the texts that were fitted get their adapted answers
_DENSE_PENALTY = 1.0
_LEAST_RELEVANCE = 0.05
_SHORT_TEXT = 40  # n-grams; in texts this short, a rare one is often all that there is to go by
_WEIGHTS = 4_000_000  # n-grams times labels: a model's size against its reach
_EXAMPLES = 1_000  # in other languages than the target's, so that the model can read those too
_WORDS = 30_000  # of a language, that a model which stands alone can explain
_SMALL_TARGET = 200  # with fewer texts, too few are held out to show that the bridges can go
_HELD_OUT = 4  # one text in this many
_UNANSWERED = 0.005  # the share of new texts that may be left with no known word
_ALWAYS = 1e9  # a margin that no text has


@dataclass(frozen=True)
class Students:
    """The target's texts as n-grams, and after them those of the examples at `examples`."""

    ngrams: Ngrams
    counts: Sparse
    langs: Array
    examples: Array

    @classmethod
    def of(cls, features: Features, lessons: Lessons, labels: int) -> Self:
        foreign = ~np.isin(lessons.langs, main_languages(features.langs.tolist()))
        # With one label, examples alone would teach that all of their language fits.
        examples = np.flatnonzero(foreign & (labels > 1))[:_EXAMPLES]
        others = [lessons.texts[row] for row in examples]
        # Boilerplate gives no n-grams, but it stays in the rows, as it will in new texts.
        clean = [each.text for each in (*features.cleaned, *others)]
        ngrams = Ngrams.of(clean, _WEIGHTS // (labels + 1))
        counts = ngrams.matrix([each.text for each in (*features.texts, *others)])
        return cls(ngrams, counts, np.r_[features.langs, lessons.langs[examples]], examples)


def distil(
    features: Features, lessons: Lessons, heads: Heads, adapted: Adapted, params: Params
) -> Scorer:
    students = Students.of(features, lessons, adapted.odds.shape[1])
    targets = _taught(students, lessons, adapted)
    bias = language_means(targets, students.langs, prior=0)
    relevance = _relevance(students.counts, (targets - bias)[:, :-1])
    ngrams = replace(students.ngrams, scale=students.ngrams.scale * relevance)
    weights = sparse_ridge(_scaled(students.counts, relevance), targets - bias, _PENALTY)
    heads, missing = _what_heads_miss(features, heads.times(adapted.gains), adapted)
    exact, least_margin = features.encoded, _ALWAYS
    if len(features.texts) >= _SMALL_TARGET:
        least_margin = _least_margin(students, adapted, missing, exact, params)

    glossary, bags = _glossary(features.bridges, lessons), _bags(features, lessons)
    glosses = partial(glossary.glosses, vectors=features.bridges.vectors)
    scorer = Scorer(
        ngrams,
        ngrams.packed(weights),
        _of_languages(bias, students.langs),
        adapted.thresholds,
        least_margin,
        {x: Wordlist.of(x, _commonest(bag), glosses) for x, bag in bags.items()},
        None,
    )
    if not least_margin and features.share_apart <= _UNANSWERED:
        return scorer
    offsets = language_means(missing, features.langs, prior=0)
    clean = unit_rows(ngrams.matrix([each.text for each in features.cleaned[:exact]]))
    added = sparse_ridge(clean, (missing - offsets)[:exact], _PENALTY)
    fallback = Fallback(
        partial(replace, features.bridges, encoders=features.encoders),
        heads,
        adapted.support_slope,
        ngrams.packed(added),
        {ANY_LANGUAGE: np.r_[adapted.intercept, -params.least_support]}
        | _of_languages(offsets, features.langs),
        features.boilerplate,
        {x: (HashedWords.of(bag.words), bag.idf) for x, bag in bags.items()},
        glossary,
    )
    return replace(scorer, words={}, fallback=fallback)


def _taught(students: Students, lessons: Lessons, adapted: Adapted) -> Array:
    """The target's log odds and support, and for each example those of a fairly sure answer."""
    given = lessons.targets[students.examples]
    odds = 4 * given - 2
    if adapted.thresholds is None:
        odds = np.log(6 * given.shape[1]) * (given - 1 / given.shape[1])
    examples = np.column_stack([odds, np.full(len(given), 0.5)])
    return np.vstack([np.column_stack([adapted.odds, adapted.support]), examples])


def _relevance(counts: Sparse, odds: Array) -> Array:
    """How far the texts that hold an n-gram lean to some label, as in NBSVM. 0 if none holds it.

    Ridge alone would learn each text by its rarest n-grams, which say little of a new one.
    """
    held = with_data(counts, np.ones_like(counts.data))
    holders = held.sum(axis=0)
    leaning = (held.T @ odds) / (holders + FEW)[:, None]
    spread = np.sqrt((odds**2).sum() / (odds.size or 1)) or 1
    relevance = np.sqrt((leaning**2).mean(axis=1)) / spread + _LEAST_RELEVANCE
    power = counts.nnz / (counts.nnz + _SHORT_TEXT * len(odds) + 1)
    return (relevance**power * (holders > 0)).astype(np.float32)


def _scaled(counts: Sparse, relevance: Array) -> Sparse:
    return unit_rows(with_data(counts, counts.data * relevance[counts.indices]))


def _what_heads_miss(features: Features, heads: Heads, adapted: Adapted) -> tuple[Heads, Array]:
    """The encoders' heads take in what they can of adaptation. Also, what is then left over."""
    langs, sentences = features.langs, features.sentences
    odds = heads(sentences, features.words, langs)
    if sentences and len(langs):
        pairs = list(zip(heads.sentences, sentences, strict=True))
        rows = np.hstack([centred(each, langs, head.centres) for head, each in pairs])
        rest = adapted.odds - odds
        rows, rest = (each - language_means(each, langs, prior=0) for each in (rows, rest))
        learned = ridge(rows, rest, _DENSE_PENALTY).astype(np.float32)
        parts = np.split(learned, np.cumsum([each.shape[1] for each in sentences[:-1]], dtype=int))
        better = [
            replace(x, weights=x.weights + w) for x, w in zip(heads.sentences, parts, strict=True)
        ]
        heads = replace(heads, sentences=better)
        odds = heads(sentences, features.words, langs)
    wanted = np.column_stack([adapted.odds, adapted.support])
    return heads, wanted - with_support(odds, adapted.support_slope)


def _least_margin(
    students: Students, adapted: Adapted, missing: Array, exact: int, params: Params
) -> float:
    """The margin under which to ask the bridges, or 0 if the n-grams can stand alone."""
    size = len(adapted.odds)
    langs, counts = students.langs[:size], students.counts
    # Only the texts that the encoders really read can show what they add.
    held = np.arange(0, exact, min(_HELD_OUT, max(2, exact // 100)))
    fitted = np.setdiff1d(np.arange(size), held)
    targets = np.hstack([adapted.odds, missing[:, :-1]])
    targets = targets - language_means(targets, langs, prior=0)
    rows = _scaled(counts, _relevance(counts[fitted], np.hsplit(targets, 2)[0][fitted]))
    guessed = rows[held] @ sparse_ridge(rows[fitted], targets[fitted], _PENALTY)
    alone, asked = (adapted.odds[held] + x for x in np.hsplit(guessed - targets[held], 2))
    extra = _loss(alone, adapted, held) - _loss(asked, adapted, held)
    margin = margins(alone, adapted.thresholds)
    surest = np.argsort(-margin, kind="stable")
    lost = np.cumsum(extra[surest]) / len(held)
    if lost[-1] <= params.tolerated_loss:
        return 0
    # Once the bridges are kept, asking about a few more texts costs little.
    return float(margin[surest[(lost > params.tolerated_loss / 3).argmax()]]) + 1e-6


def _loss(odds: Array, adapted: Adapted, rows: Array) -> Array:
    """The accuracy, or for tags the F1, that answering by `odds` is expected to lose."""
    if adapted.thresholds is None:
        chances = softmax(adapted.odds[rows])
        return chances.max(axis=1) - chances[np.arange(len(rows)), odds.argmax(axis=1)]
    gain = sigmoid(adapted.odds[rows]) - adapted.thresholds
    differs = (sigmoid(odds) >= adapted.thresholds) != (gain >= 0)
    return (np.abs(gain) * differs).sum(axis=1) / max((gain >= 0).sum(axis=1).mean(), 0.1)


def _of_languages(means: Array, langs: Array) -> dict[str, Array]:
    names, rows = np.unique(langs, return_index=True)
    return dict(zip(names.tolist(), means[rows], strict=True))


def _bags(features: Features, lessons: Lessons) -> dict[str, Bag]:
    """The words of each language: the target's, or for a stray language the examples'."""
    strays = lessons.words.bags.keys() - main_languages(features.langs.tolist())
    return features.words.bags | {x: lessons.words.bags[x] for x in sorted(strays)}


def _commonest(bag: Bag) -> list[str]:
    return [bag.words[i] for i in np.argsort(bag.idf, kind="stable")[:_WORDS]]


def _glossary(bridges: Bridges, lessons: Lessons) -> Glossary:
    """Glosses lean to the words of the examples, or else of the codebook."""
    bags = lessons.words.bags or lessons.name_words.bags
    bag = max(bags.values(), key=lambda each: len(each.rows))
    terms, counts, spellings = bag.stemmed
    held = zip(terms, document_frequency(counts).tolist(), strict=True)
    own = {x: (spellings.get(x, x), n) for x, n in held}
    least = COMMON if lessons.words.bags else 0  # a codebook is no document
    common = set(compress(bag.words, document_frequency(bag.counts) >= least))
    return Glossary(bag.lang, PublicWords(own, common, bag.lang, bridges.lexicon), bridges.lexicon)
