"""The passage space of Wu and Oard (2008): Okapi weights, then LSA of one result set."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_scalar
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from isthmus._core.arrays import Array, Sparse, unit_rows, with_data
from isthmus._text.counts import document_frequency
from isthmus.estimators._base import check_count

# A singular value this far below the largest is rounding error: the matrix has no such dimension.
RANK_TOLERANCE = 1e-10


@dataclass(frozen=True)
class Okapi:
    """The statistics of a collection, and the BM25 term weights that follow from them."""

    documents: int
    frequencies: Array  # (terms,)
    mean_length: float
    k1: float
    b: float

    @classmethod
    def of(cls, counts: Sparse, *, k1: float = 1.2, b: float = 0.75) -> Self:
        mean_length = float(counts.sum() / counts.shape[0]) or 1.0
        return cls(counts.shape[0], document_frequency(counts), mean_length, k1, b)

    def weigh(self, counts: Sparse, lengths: Array | None = None) -> Sparse:
        """idf tf (k1 + 1) / (tf + k1 (1 - b + b length / mean length)), with tf never rounded."""
        lengths = counts.sum(axis=1) if lengths is None else lengths
        damping = self.k1 * (1 - self.b + self.b * lengths / self.mean_length)
        tf, df = counts.data, self.frequencies[counts.indices]
        idf = np.log1p((self.documents - df + 0.5) / (df + 0.5))
        saturated = tf * (self.k1 + 1) / (tf + np.repeat(damping, np.diff(counts.indptr)))
        return with_data(counts, idf * saturated)

    def translated(self, translation: Sparse) -> Self:
        """The same collection in another language: df_e = sum_f df_f p(e|f), capped at N."""
        return replace(self, frequencies=np.minimum(self.frequencies @ translation, self.documents))


class LocalLSA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Turn term counts into unit vectors in the latent space of the passages given to `fit`.

    A row's Okapi weights x are projected as x'T, where T holds the leading singular vectors, and
    normalised. The passages that made the space and new ones are treated alike.

    Parameters
    ----------
    n_components : the dimensions to keep, capped by the rank.
    k1, b : Okapi's saturation of term counts, and its normalisation for length.
    random_state : seeds the SVD.

    Attributes
    ----------
    components_ : (dimensions, terms) the transpose of T.
    singular_values_ : (dimensions,) largest first.
    """

    def __init__(
        self, *, n_components: int = 100, k1: float = 1.2, b: float = 0.75, random_state: Any = 0
    ) -> None:
        self.n_components = n_components
        self.k1 = k1
        self.b = b
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        check_count(self.n_components, "n_components")
        check_scalar(self.k1, "k1", Real, min_val=0)
        check_scalar(self.b, "b", Real, min_val=0, max_val=1)
        counts = self._counts(X, reset=True)
        self._okapi = Okapi.of(counts, k1=self.k1, b=self.b)
        dimensions = min(self.n_components, *counts.shape)
        _, values, components = randomized_svd(
            self._okapi.weigh(counts), dimensions, random_state=self.random_state
        )
        kept = values >= RANK_TOLERANCE * values[0]
        self.components_, self.singular_values_ = components[kept], values[kept]
        self._n_features_out = len(self.components_)
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        return unit_rows(self._okapi.weigh(self._counts(X, reset=False)) @ self.components_.T)

    def _counts(self, X: Any, *, reset: bool) -> Sparse:
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=reset)
        check_non_negative(X, type(self).__name__)
        counts = sparse.csr_array(X, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags
