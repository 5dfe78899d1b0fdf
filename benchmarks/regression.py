"""Simulate studies: do the intervals of `regress` hold the true slope, and how wide are they?

python -m benchmarks.regression [--studies N] [--only WORD...] [--ppi]

--ppi adds ppi-python, which is best installed in an environment of its own.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit, ndtr

from isthmus._core.errors import Error
from isthmus._metrics.comparison import Sample
from isthmus._metrics.regression import Correction, Design, corrected_regression

TERMS = ("Intercept", "state", "x")


@dataclass(frozen=True)
class Study:
    """`errors` are the model's rates where `state` is 0 and 1. If it `leans`, it answers that."""

    coded: str = "outcome"
    logistic: bool = True
    errors: tuple[float, float] = (0.04, 0.16)
    leans: bool = False
    documents: int = 5000
    checked: int = 200
    clusters: int = 0
    stratified: bool = False


STUDIES = {
    "Coded outcome, logistic": Study(),
    "Coded outcome, errors lean with the predictor": Study(errors=(0.2, 0.2), leans=True),
    "Coded outcome, linear": Study(logistic=False),
    "Coded predictor, linear": Study("predictor", logistic=False),
    "Both coded, logistic": Study("both"),
    "40 clusters": Study(clusters=40),
    "Unequal chances, 4 to 1": Study(stratified=True),
    "Only 100 checked": Study(checked=100),
    "Only 100 checked, errors lean": Study(errors=(0.2, 0.2), leans=True, checked=100),
    "98% accuracy": Study(errors=(0.01, 0.03)),
    "Answers at random": Study(errors=(0.5, 0.5)),
}


def simulate(study: Study, random: np.random.Generator) -> tuple:
    """The arguments of `corrected_regression`, and the true coefficients."""
    size, slopes = study.documents, np.array([-0.5, 1.0, 0.5])
    state, x, clusters = random.integers(2, size=size), random.normal(size=size), None
    noise = random.logistic(size=size)
    if study.clusters:  # the noise is shared within a cluster, and still logistic for each row
        clusters = random.integers(study.clusters, size=size)
        state, shared = clusters % 2, random.normal(size=study.clusters)[clusters]
        noise = logit(ndtr(0.25 * shared + np.sqrt(1 - 0.25**2) * random.normal(size=size)))
    if study.coded != "outcome":
        x = 1.0 * (random.random(size) < expit(state - 0.5))
    design = np.column_stack([np.ones(size), state, x])
    y = 1.0 * (design @ slopes + noise > 0)
    if study.coded == "predictor":
        y = design @ slopes + noise
    elif not study.logistic:
        design[:, 2], slopes = random.uniform(-1, 1, size), np.array([0.4, 0.2, 0.15])
        y = 1.0 * (random.random(size) < design @ slopes)

    def labelled(outcome: np.ndarray, predictor: np.ndarray) -> Design:
        return Design(
            design if study.coded == "outcome" else np.column_stack([design[:, :2], predictor]),
            y if study.coded == "predictor" else outcome,
        )

    def answered(truth: np.ndarray) -> np.ndarray:
        errs = random.random(size) < np.array(study.errors)[state]
        return np.where(errs, state if study.leans else 1 - truth, truth)

    strata = (x > 0.5) * int(study.stratified)
    drawn = random.random(size) < study.checked * (1 + 3 * strata) / (1 + 3 * strata).sum()
    sample = replace(Sample.simple(drawn), strata=strata)
    ways = [(k, k) for k in (0, 1)] + [(0, 1), (1, 0)] * (study.coded == "both")
    possible = [labelled(np.full(size, a), np.full(size, b)).of(drawn) for a, b in ways]
    answers = labelled(answered(y), answered(x))
    return (TERMS, answers, Design(design, y).of(drawn), possible, sample, clusters), slopes


def by_ppi(answers: Design, true: Design, drawn: np.ndarray, logistic: bool) -> tuple:
    import ppi_py

    interval = ppi_py.ppi_logistic_ci if logistic else ppi_py.ppi_ols_ci
    checked, rest = true, answers.of(~drawn)
    return interval(checked.x, checked.y, answers.y[drawn], rest.x, rest.y, alpha=0.05)


def measure(study: Study, studies: int, with_ppi: bool) -> dict[str, str]:
    """For each method, the coverage of the worse slope, and the width beside the sample's own."""
    random, found = np.random.default_rng(0), defaultdict(list)
    for _ in range(studies):
        arguments, slopes = simulate(study, random)
        try:
            result = corrected_regression(*arguments, logistic=study.logistic)
        except Error:
            continue
        intervals = {name: (x.low, x.high) for name, x in result._asdict().items()}
        if with_ppi and study.coded == "outcome" and not (study.clusters or study.stratified):
            intervals["ppi"] = by_ppi(*arguments[1:3], arguments[4].drawn, study.logistic)
        own = result.sample_alone.high - result.sample_alone.low
        for name, (low, high) in intervals.items():
            found[name].append([(low <= slopes) & (slopes <= high), (high - low) / own])
    cells = {}
    for name, rows in found.items():
        held, widths = np.array(rows)[..., 1:].swapaxes(0, 1)
        cells[name] = f"{held.mean(axis=0).min():.1%}, {widths.mean(axis=0).max():.2f}"
    return cells | {"widest": f"{np.array(found['corrected'])[:, 1].max():.2f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=600)
    parser.add_argument("--only", nargs="+", default=[""], help="words of the rows to run")
    parser.add_argument("--ppi", action="store_true")
    arguments = parser.parse_args()
    columns = [*Correction._fields, *["ppi"] * arguments.ppi, "widest"]
    print(f"| Coverage, width | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, study in STUDIES.items():
        if any(word in name for word in arguments.only):
            cells = measure(study, arguments.studies, arguments.ppi)
            print(f"| {name} | {' | '.join(cells.get(x, '') for x in columns)} |", flush=True)


if __name__ == "__main__":
    main()
