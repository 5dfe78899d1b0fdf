"""Make a Scorer that gives the target its adapted answers, and new texts answers like them.

Ridge regression takes the log odds to character n-grams. Held-out texts then show how sure that
model, and each stage of the cascade behind it, has to be for the loss to stay tolerable.
"""

from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from isthmus._classify.default.adaptation import Adapted
from isthmus._classify.default.lessons import Lessons
from isthmus._classify.default.params import Params
from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.words import Bag
from isthmus._classify.default.scoring.cascade import Stage, with_support
from isthmus._classify.default.scoring.fallback import Fallback
from isthmus._classify.default.scoring.heads import ANY_LANGUAGE, Heads
from isthmus._classify.default.scoring.scorer import Scorer
from isthmus._classify.default.scoring.wordlist import Wordlist
from isthmus._classify.default.settling import dense_weights, least_margins, steps_of
from isthmus._classify.default.stages.algebra import language_means, sparse_ridge
from isthmus._classify.default.students import PENALTY, Students, relevance_of, scaled
from isthmus._classify.glossary import Glossary
from isthmus._classify.privacy import COMMON, HashedWords, PublicWords
from isthmus._core.arrays import Array, unit_rows
from isthmus._core.sampling import shuffle_key
from isthmus._text.counts import document_frequency
from isthmus._text.language import main_languages

_WORDS = 30_000  # of a language, that a model which stands alone can explain
_SMALL_TARGET = 100  # with fewer texts, too few are held out to show which are safely settled
_UNANSWERED = 0.005  # the share of new texts that may be left with no known word
_ALWAYS = 1e9  # a margin that no text has


def distil(
    features: Features, lessons: Lessons, heads: Heads, adapted: Adapted, params: Params
) -> Scorer:
    students = Students.of(features, lessons, adapted.odds.shape[1])
    targets = _taught(students, lessons, adapted)
    bias = language_means(targets, students.langs, prior=0)
    relevance = relevance_of(students.counts, (targets - bias)[:, :-1])
    ngrams = replace(students.ngrams, scale=students.ngrams.scale * relevance)
    weights = sparse_ridge(scaled(students.counts, relevance), targets - bias, PENALTY)
    heads = heads.times(adapted.gains)
    steps, exact = steps_of(features, heads), features.encoded
    if len(features.texts) >= _SMALL_TARGET:
        least = least_margins(students, adapted, steps, exact, params)
    else:
        least, steps = [_ALWAYS], [steps[-1]._replace(encoders=list(range(len(heads.sentences))))]

    glossary, bags = _glossary(features.bridges, lessons), _bags(features, lessons)
    glosses = partial(glossary.glosses, vectors=features.bridges.vectors)
    scorer = Scorer(
        ngrams,
        ngrams.packed(weights),
        _of_languages(bias, students.langs),
        adapted.thresholds,
        least[0],
        {x: Wordlist.of(x, _commonest(bag), glosses) for x, bag in bags.items()},
        None,
        _fitted(features, targets),
        adapted.clear_misfit,
    )
    if not least[0] and features.share_apart <= _UNANSWERED:
        return scorer
    clean = unit_rows(ngrams.matrix([each.text for each in features.cleaned[:exact]]))
    stages = []
    for (encoders, gain, reading), margin in zip(steps, [*least[1:], 0], strict=True):
        dense = dense_weights(reading, adapted.odds, features.langs)
        sums = with_support(reading.scores(gain, dense), adapted.support_slope)
        missing = targets[: len(sums)] - sums
        offsets = language_means(missing, features.langs, prior=0)
        added = ngrams.packed(sparse_ridge(clean, (missing - offsets)[:exact], PENALTY))
        own = {ANY_LANGUAGE: np.r_[adapted.intercept, adapted.support_base]}
        own |= _of_languages(offsets, features.langs)
        stages.append(Stage(encoders, gain, dense, added, own, margin))
    fallback = Fallback(
        partial(replace, features.bridges, encoders=features.encoders),
        heads,
        adapted.support_slope,
        stages,
        features.boilerplate,
        {x: (HashedWords.of(bag.words), bag.idf) for x, bag in bags.items()},
        glossary,
    )
    return replace(scorer, words={}, fallback=fallback)


def _fitted(features: Features, sums: Array) -> dict[str, tuple[Array, Array]]:
    keys = np.array([shuffle_key(each.text) for each in features.texts], np.uint64)
    rows = {x: np.flatnonzero(features.langs == x) for x in sorted({*features.langs.tolist()})}
    return {lang: (keys[own], sums[own].astype(np.float32)) for lang, own in rows.items()}


def _taught(students: Students, lessons: Lessons, adapted: Adapted) -> Array:
    """The target's log odds and support, and for each example those of a fairly sure answer."""
    given = lessons.targets[students.examples]
    odds = 4 * given - 2
    if adapted.thresholds is None:
        odds = np.log(6 * given.shape[1]) * (given - 1 / given.shape[1])
    examples = np.column_stack([odds, np.full(len(given), 0.5)])
    return np.vstack([np.column_stack([adapted.odds, adapted.support]), examples])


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
