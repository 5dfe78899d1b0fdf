"""Take out each language's bias toward some labels, without flattening its classes."""

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages.algebra import language_means
from isthmus._classify.default.stages.blending import Blend
from isthmus._core.arrays import Array

_LANDMARKS = 300  # texts that density is measured against: time against noise


def inverse_density(first: Blend, langs: Array, params: Params) -> Array:
    """w(x) = (1 + sum over y of exp(-|x - y|^2 / bandwidth)) ** -sparseness, in score space.

    The plain mean score would measure the bias only if the classes were equally large. Under these
    weights, a class of many like texts counts about as much as a class of few. That holds for
    topics, but one tone may just be more uniform than another, so the power falls with topicality.
    """
    scores = first.scores - language_means(first.scores, langs)
    if not scores.any():
        return np.ones(len(scores))
    scores = (scores / np.sqrt((scores**2).mean() * params.bandwidth * scores.shape[1])).astype(
        "f4"
    )
    stride = -(-len(scores) // _LANDMARKS)
    landmarks, squares = scores[::stride], (scores**2).sum(axis=1)
    nearness = np.exp(2 * scores @ landmarks.T - squares[::stride] - squares[:, None])
    density = stride * nearness.sum(axis=1) + 1
    density[::stride] -= stride  # a landmark had counted itself
    return np.maximum(density, 1) ** -(params.sparseness * first.topicality)


def debias(first: Blend, langs: Array, weights: Array, params: Params, *, has_level: bool) -> Array:
    """scores - debiasing * variety * bias, where bias is the language's weighted mean score.

    Where one class fills the target, what centring took from its vectors is given back instead.
    Without `has_level`, the bias says nothing of the class shares, and all of it goes.
    """
    centred = params.centring / (1 - params.centring)
    share = first.variety * (params.debiasing + centred) - centred if has_level else 1
    return first.scores - share * language_means(first.scores, langs, weights)
