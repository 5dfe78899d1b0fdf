"""Ling et al. (2008) again: its Tables 4 and 5, its Figure 6, and its claims."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from isthmus._classify.ling.learners import MAX_ROUNDS
from isthmus._core.arrays import Array
from isthmus._metrics.scores import Estimate, Scores, bootstrap, mean_of
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._replications.findings import Cell, Claim, Figure, Replication, Table, signed
from isthmus._replications.ling_runs import FREQUENT, TaskResult, run_all

METHODS = ("NB", "SVM", "TSVM", "IB")
MEASURES = {"Precision": "macro_precision", "Recall": "macro_recall", "F1": "harmonic_f1"}
# The rows headed "Average" in the paper's Tables 4 and 5, in the order of MEASURES.
PUBLISHED_PAIRS = {
    "NB": (0.802, 0.787, 0.794),
    "SVM": (0.761, 0.823, 0.790),
    "TSVM": (0.732, 0.796, 0.761),
    "IB": (0.848, 0.847, 0.847),
}
PUBLISHED_WHOLE = {"NB": (0.547, 0.563, 0.552), "IB": (0.620, 0.632, 0.636)}
SETTLED = 0.01  # "almost converged" is read as an F1 this near to its final value


def replicate(data: Path, lexicon: Lexicon) -> Replication:
    runs = run_all(data, lexicon.tables["zh", "en"])
    pairs = [run for run in runs if len(run.labels) == 2]
    whole = [run for run in runs if len(run.labels) > 2]
    tables = list(_tables("Table 4, pairs of labels", pairs, PUBLISHED_PAIRS))
    if whole:
        tables += _tables("Table 5, whole tasks", whole, PUBLISHED_WHOLE)
    setting = (
        f"A replication on other data: {len(pairs)} pairs of labels and {len(whole)} whole tasks, "
        f"translated word by word with {lexicon.origin}. The paper had 2006 web pages and Google's "
        "translator, so only the order of the methods compares. F1 is the harmonic mean of macro "
        "precision and recall. In brackets are 95% bootstrap intervals: over documents for one "
        "data set, and over data sets for a mean. Those share documents, so a mean's is narrow."
    )
    claims = [*_comparisons(pairs, whole), *_behaviour(runs)]
    title = "Ling et al. (2008), Can Chinese Web Pages be Classified with English Data Source?"
    return Replication(title, setting, tables, list(_curves(pairs, whole)), claims)


def _scores(runs: Sequence[TaskResult], method: str, measure: str = "F1") -> Array:
    return np.array([getattr(Scores.of(x.confusions[method]), MEASURES[measure]) for x in runs])


def _estimate(confusion: Array, measure: str = "F1") -> Estimate:
    name = MEASURES[measure]
    return Estimate.around(getattr(Scores.of(confusion), name), getattr(bootstrap(confusion), name))


def _tables(
    title: str, runs: Sequence[TaskResult], published: Mapping[str, tuple[float, ...]]
) -> Iterator[Table]:
    def named(run: TaskResult) -> tuple[Cell, Cell]:
        return run.task, " / ".join(run.labels) if len(run.labels) == 2 else len(run.labels)

    means = []
    for (k, measure), method in product(enumerate(MEASURES), METHODS):
        theirs = published[method][k] if method in published else None
        means.append((measure, method, mean_of(_scores(runs, method, measure)), theirs))
    yield Table(f"{title}: means", ("Measure", "Method", "Here", "Published"), means, names=2)
    headers = ("Task", "Labels", *METHODS)
    rows = [(*named(run), *(float(_scores([run], x)[0]) for x in METHODS)) for run in runs]
    yield Table(f"{title}: F1", headers, rows, names=2)
    for measure in MEASURES:
        rows = [
            (*named(run), *(_estimate(run.confusions[x], measure) for x in METHODS)) for run in runs
        ]
        yield Table(f"{title}: {measure} with intervals", headers, rows, names=2, detail=True)


def _after(run: TaskResult, rounds: int) -> Array:
    return run.rounds[: rounds + 1][-1]


def _curves(pairs: Sequence[TaskResult], whole: Sequence[TaskResult]) -> Iterator[Figure]:
    steps = range(MAX_ROUNDS + 1)
    means = {
        name: {
            t: mean_of([float(Scores.of(_after(x, t)).harmonic_f1) for x in runs]) for t in steps
        }
        for name, runs in (("Pairs of labels", pairs), ("Whole tasks", whole))
        if runs
    }
    yield Figure("Figure 6, mean convergence", "round", means)
    for start in range(0, len(whole), 4):  # more curves than this would hide each other
        curves = {x.task: {t: _estimate(_after(x, t)) for t in steps} for x in whole[start:][:4]}
        yield Figure("Figure 6, whole tasks", "round", curves)


def _comparisons(pairs: Sequence[TaskResult], whole: Sequence[TaskResult]) -> Iterator[Claim]:
    contests = [(pairs, rival, "two classes") for rival in METHODS[:-1]]
    for runs, rival, kind in [*contests, (whole, "NB", "more classes")]:
        if runs:
            lead = mean_of(_scores(runs, "IB") - _scores(runs, rival))
            claim = f"IB is significantly better than {rival} on {kind}"
            yield Claim(claim, lead.low > 0, f"its mean lead in F1 is {signed(lead)}")

    best = {m: max(METHODS, key=lambda x: _scores(pairs, x, m).mean()) for m in MEASURES}
    yield Claim(
        "IB has the best mean precision, recall and F1 on two classes",
        set(best.values()) == {"IB"},
        "the best are " + ", ".join(f"{method} ({measure})" for measure, method in best.items()),
    )
    gains = _scores([*pairs, *whole], "IB") - _scores([*pairs, *whole], "NB")
    yield Claim(
        "NB is always worse than IB",
        bool((gains > 0).all()),
        f"IB wins on {(gains > 0).sum()} of {len(gains)} data sets, loses on {(gains < 0).sum()}",
    )
    f1 = np.array([_scores(pairs, method) for method in METHODS])
    worst = dict(zip(METHODS, (f1.max(axis=0) - f1).max(axis=1), strict=True))
    yield Claim(
        "NB never fails as badly as SVM and TSVM can",
        bool(worst["NB"] < min(worst["SVM"], worst["TSVM"])),
        "the furthest that each falls behind the best: "
        + ", ".join(f"{method} {gap:.3f}" for method, gap in worst.items()),
    )


def _behaviour(runs: Sequence[TaskResult]) -> Iterator[Claim]:
    falling = sum(bool((np.diff(x.objective) <= 1e-9 * x.objective[0]).all()) for x in runs)
    yield Claim(
        "The objective never rises (Theorem 1, here with smoothing)",
        falling == len(runs),
        f"it never does on {falling} of {len(runs)} data sets",
    )
    ends = [Scores.of(np.array([_after(x, MAX_ROUNDS), x.rounds[-1]])).harmonic_f1 for x in runs]
    settled = sum(abs(final - early) <= SETTLED for early, final in ends)
    yield Claim(
        f"IB has always almost converged after {MAX_ROUNDS} rounds",
        bool(settled == len(runs)),
        f"F1 is then within {SETTLED} of its final value on {settled} of {len(runs)} data sets",
    )
    shared = float(np.mean([run.shared_terms for run in runs]))
    yield Claim(
        "A class's frequent words mostly differ between the languages, though some are shared",
        0 < shared < 0.5,
        f"{shared:.0%} of a class's {FREQUENT} commonest terms are shared",
    )
