"""The four classifiers of Ling et al. (2008), on text that is brought into one language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Self

import numpy as np
from scipy import sparse

from isthmus._classify.class_counts import Examples, class_numbers
from isthmus._classify.ling.model import Linear, tf_idf
from isthmus._classify.translation import Counted, translator
from isthmus._core.arrays import Array, Sparse, scale_rows
from isthmus._core.errors import Error
from isthmus._core.mapping import current_map
from isthmus._models.lexicons.lexicon import Table
from isthmus._text.counts import columns_of, count_known, document_frequency, inverse_frequency
from isthmus.estimators import TransductiveSVC
from isthmus.estimators._base import UNLABELLED
from isthmus.estimators._bottleneck import Round, bottleneck_rounds, log_distributions, pool

MIN_FREQUENCY = 3  # the paper's threshold on document frequency
FULL_SIZE = 300  # with fewer documents the threshold falls in proportion, or no term would be left
ALPHA = 1.0
MAX_ROUNDS = 10


@dataclass(frozen=True)
class Problem:
    """Step 1 of Algorithm 1: both sets as counts of the same terms."""

    vocabulary: list[str]
    labelled: Sparse
    classes: Array  # of each labelled row
    class_sizes: Array  # in documents
    unlabelled: Sparse

    @classmethod
    def of(
        cls,
        labels: Sequence[str],
        labelled: Sequence[tuple[Examples, Table | None]],
        unlabelled: Sequence[tuple[Counted, Table | None]],
    ) -> Self:
        """Each part comes with the table that translates it, if it needs one."""
        parts = [*((examples.texts, table) for examples, table in labelled), *unlabelled]
        vocabulary, matrices = _translations(parts)
        first, counts = len(labelled), [texts.counts for texts, _ in parts]

        # Pooled rows no longer show their documents, so their frequencies are translated instead.
        frequencies = np.sum([labelled[k][0].frequencies @ matrices[k] for k in range(first)], 0)
        sizes = np.concatenate([examples.sizes for examples, _ in labelled])
        documents, in_labelled = sizes.sum(), frequencies > 0
        for k in range(first, len(parts)):
            # A text that shares no word with the labelled set could only be guessed at.
            linked = counts[k] @ (matrices[k] @ in_labelled) > 0
            counts[k] = scale_rows(counts[k], linked)
            frequencies += document_frequency(counts[k] @ matrices[k])
            documents += linked.sum()
        kept = frequencies >= MIN_FREQUENCY * min(1, documents / FULL_SIZE)
        if not (kept & in_labelled).any():
            raise Error("The labelled set has no word that recurs. Give it more, or longer, texts.")

        rows = [part @ matrix[:, kept] for part, matrix in zip(counts, matrices, strict=True)]
        classes = class_numbers(chain(*(examples.labels for examples, _ in labelled)), labels)
        return cls(
            list(compress(vocabulary, kept)),
            sparse.vstack(rows[:first], format="csr"),
            classes,
            np.bincount(classes, sizes),
            sparse.vstack([rows[0][:0], *rows[first:]], format="csr"),
        )

    def class_counts(self) -> Array:
        return pool(self.labelled, self.classes, len(self.class_sizes)).toarray()


def _translations(parts: Sequence[tuple[Counted, Table | None]]) -> tuple[list[str], list[Sparse]]:
    """All the terms that the parts translate to, and the matrix that takes each part there."""
    found = [translator(table, texts.vocabulary) for texts, table in parts]
    columns = columns_of(dict.fromkeys(chain(*(targets for targets, _ in found))))
    return list(columns), [matrix @ count_known(zip(terms), columns) for terms, matrix in found]


def naive_bayes(problem: Problem) -> Linear:
    """Multinomial naive Bayes: the model from which the bottleneck starts."""
    sizes = problem.class_sizes
    return multinomial(problem.class_counts(), np.log(sizes / sizes.mean()))


def bottleneck(problem: Problem, max_rounds: int = MAX_ROUNDS) -> Iterator[Round]:
    return bottleneck_rounds(
        problem.class_counts(),
        problem.class_sizes,
        problem.unlabelled,
        alpha=ALPHA,
        max_rounds=max_rounds,
        map=current_map(),
    )


def multinomial(counts: Array, log_prior: Array | float = 0.0) -> Linear:
    """Log likelihoods, less that under the mean class: a text that fits none scores below zero."""
    log_theta = log_distributions(counts, ALPHA)
    weights = log_theta - np.log(np.exp(log_theta).mean(axis=0))
    return Linear(weights.T.astype(np.float32), np.zeros(len(counts)) + log_prior, None)


def support_vectors(problem: Problem, *, transductive: bool) -> Linear:
    """With no unlabelled row, a TransductiveSVC is scikit-learn's linear SVM."""
    targets = problem.unlabelled[problem.unlabelled.sum(axis=1) > 0]
    both = sparse.vstack([problem.labelled, targets], format="csr")
    idf = inverse_frequency(both)
    rows = tf_idf(both if transductive else problem.labelled, idf)
    rows.indices, rows.indptr = sparse.safely_cast_index_arrays(rows, np.int32)  # for liblinear
    classes = np.full(rows.shape[0], UNLABELLED)
    classes[: len(problem.classes)] = problem.classes
    svm = TransductiveSVC().fit(rows, classes)
    signs = np.array([-1, 1]) if len(svm.coef_) == 1 else 1
    return Linear((svm.coef_.T * signs).astype(np.float32), svm.intercept_ * signs, idf)
