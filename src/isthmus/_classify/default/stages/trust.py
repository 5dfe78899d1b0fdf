"""How far a teacher can be believed, without knowing the right answers.

The teacher knows a document's label with the chance `trust`, and otherwise guesses:

    P(says a | label y) = trust * [a = y] + (1 - trust) * guesses[a]

A person's label gives y. Elsewhere y is drawn from softmax(sharpness * odds) of the local model,
which may be too sure of itself. Both numbers are integrated over a grid.

Arrays have the shape (documents, questions, answers): classes are one question, and each tag is one
with two answers. `said` is 1 at the teacher's answers.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from isthmus._core.arrays import Array, softmax

_TRUSTS = np.r_[np.linspace(0, 0.95, 20), 0.98]
_DEVIATIONS = np.linspace(-3, 3, 13)
# A local model is more often too sure than too modest, and by more.
_SHARPNESSES = np.exp(_DEVIATIONS * np.where(_DEVIATIONS < 0, 0.55, 0.3))

_USELESS = 0.3  # the chance beforehand that a teacher knows nothing; the others are mostly good
_AGREEMENTS = 150  # count at most, since two coders' errors are not as independent as is assumed
_CAUTION, _JUDGED = 4, 100  # further odds that it must show, and the answers that call for half
_CHECKS = 10  # of a person, beside which agreement with the local model counts by half
_ERRORS_ONLY = 0.2  # the chance that a person labelled only what was wrong, which tells no rate
_USUAL_GUESSES = 5  # imagined guesses that follow the teacher's own shares

_USEFUL = (1 - _USELESS) * _TRUSTS[1:] / _TRUSTS.sum()
_PRIOR = np.log(np.r_[_USELESS, _USEFUL]) - _DEVIATIONS[:, None] ** 2 / 2


class Reliability(NamedTuple):
    """`shift` moves the local model's odds to the teacher's shares, where they have no level."""

    trust: float
    sharpness: float
    shift: Array
    guesses: Array

    def local(self, odds: Array) -> Array:
        return self.sharpness * odds + self.shift

    def hints(self, said: Array) -> Array:
        """The log-likelihood of each label."""
        guessed = (said * self.guesses).sum(axis=-1, keepdims=True)
        return np.log(self.trust * said + (1 - self.trust) * guessed)


class Trial(NamedTuple):
    """What a teacher `said` of documents with the local model's `odds`, and what it `said_too` of
    others that have a person's `labels`. The local model knows how common the first `levelled`
    answers are. For any others it takes the teacher's word.
    """

    odds: Array
    said: Array
    labels: Array
    said_too: Array
    levelled: int

    @property
    def shares(self) -> Array:
        return shares_of(np.concatenate([self.said, self.said_too]))

    @property
    def worth(self) -> int:
        """The answers that its evidence counts for."""
        return min(len(self.said), _AGREEMENTS) + len(self.said_too)

    def evidence(self) -> Array:
        """The log-likelihood of all that was said, for each sharpness and trust."""

        def total(chances: Array, said: Array) -> Array:
            known, guessed = ((x * said).sum(axis=-1).ravel() for x in (chances, self.shares))
            return np.log(np.outer(_TRUSTS, known) + np.outer(1 - _TRUSTS, guessed)).sum(axis=1)

        local = (softmax(x * self.odds + self._shift(x)) for x in _SHARPNESSES)
        agreement = np.array([total(chances, self.said) for chances in local])
        agreement *= _AGREEMENTS / max(len(self.said), _AGREEMENTS)
        checked = total(self.labels, self.said_too)
        # Scaled so that only a person's labels decide whether they are fair, or errors alone.
        whole, lessened = (
            weight * agreement - logsumexp(weight * agreement + _PRIOR)
            for weight in (1, _CHECKS / (_CHECKS + len(self.labels)))
        )
        fair, errors_only = lessened + checked, whole + checked[0]
        return np.logaddexp(np.log1p(-_ERRORS_ONLY) + fair, np.log(_ERRORS_ONLY) + errors_only)

    def reliability(self, evidence: Array) -> Reliability:
        """A teacher that may well know nothing gets no trust at all.

        The more answers could be judged, the less doubt is borne: one that leaves any by then
        is too weak to be missed.
        """
        shares, belief = self.shares, evidence + _PRIOR
        belief = np.exp(belief - belief.max())
        judged = self.odds.any(axis=(1, 2)).sum()
        if (1 + _CAUTION * judged / (judged + _JUDGED)) * belief[:, 0].sum() > belief[:, 1:].sum():
            return Reliability(0, 1, 0 * shares, shares)
        belief = belief[:, 1:] / belief[:, 1:].sum()
        trust = float(belief.sum(axis=0) @ _TRUSTS[1:])
        sharpness = float(np.exp(belief.sum(axis=1) @ np.log(_SHARPNESSES)))
        shift = trust * self._shift(sharpness)

        # By EM: a label that the teacher gives too often is what it guesses, and then says less.
        chances, guesses = softmax(sharpness * self.odds + shift), shares
        known = trust * (chances * self.said).sum(axis=-1, keepdims=True)
        for _ in range(10 if self.levelled else 0):
            guessed = (1 - trust) * self.said * guesses
            counts = (guessed / (guessed.sum(axis=-1, keepdims=True) + known)).sum(axis=0)
            guesses = (counts + _USUAL_GUESSES * shares) / (counts.sum() + _USUAL_GUESSES)
        return Reliability(trust, sharpness, shift, guesses)

    def _shift(self, sharpness: float) -> Array:
        shift, wanted = np.zeros(self.odds.shape[1:]), shares_of(self.said)
        for _ in range(6 if self.levelled < self.odds.shape[-1] else 0):
            lack = np.log(wanted / shares_of(softmax(sharpness * self.odds + shift)))
            shift[:, self.levelled :] += lack[:, self.levelled :]
        return shift


def shares_of(said: Array) -> Array:
    return (said.sum(axis=0) + 1) / (len(said) + said.shape[-1])
