"""The four classifiers of Ling et al. (2008), on text that is brought into one language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Self

import numpy as np
from scipy import sparse

from isthmus._bridges.lexicon import Table
from isthmus._classify.ling_model import Linear, tf_idf
from isthmus._classify.ling_pooling import Examples, class_numbers
from isthmus._classify.translation import Counted, translator
from isthmus._core.arrays import Array, Sparse
from isthmus._core.errors import Error
from isthmus._core.mapping import current_map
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
        translators = [translator(table, texts.vocabulary) for texts, table in parts]
        columns = columns_of(dict.fromkeys(chain(*(targets for targets, _ in translators))))
        matrices = [
            matrix @ count_known(([term] for term in targets), columns)
            for targets, matrix in translators
        ]
        first = len(labelled)

        # Pooled rows no longer show their documents, so their frequencies are translated instead.
        frequencies = np.zeros(len(columns))
        for (examples, _), matrix in zip(labelled, matrices[:first], strict=True):
            frequencies += examples.frequencies @ matrix
        for (texts, _), matrix in zip(unlabelled, matrices[first:], strict=True):
            frequencies += document_frequency(texts.counts @ matrix)
        sizes = np.concatenate([examples.sizes for examples, _ in labelled])
        documents = sizes.sum() + sum(texts.counts.shape[0] for texts, _ in unlabelled)
        kept = frequencies >= MIN_FREQUENCY * min(1, documents / FULL_SIZE)

        rows = [x.counts @ matrix[:, kept] for (x, _), matrix in zip(parts, matrices, strict=True)]
        if not any(counts.nnz for counts in rows[:first]):
            raise Error("The labelled set has no word that recurs. Give it more, or longer, texts.")
        classes = class_numbers(chain(*(examples.labels for examples, _ in labelled)), labels)
        return cls(
            list(compress(columns, kept)),
            sparse.vstack(rows[:first], format="csr"),
            classes,
            np.bincount(classes, sizes),
            sparse.vstack([rows[0][:0], *rows[first:]], format="csr"),
        )

    def class_counts(self) -> Array:
        return pool(self.labelled, self.classes, len(self.class_sizes)).toarray()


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
