"""Wu and Oard (2008) again: both experiments, their tables and figures, and their claims."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from scipy import stats

from isthmus._classify.choices import RULES
from isthmus._core.arrays import Array
from isthmus._metrics.scores import Estimate, mean_of
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._replications.findings import Cell, Claim, Figure, Replication, Table, signed
from isthmus._replications.wu_runs import LANGUAGES, ROUNDS, Setting, experiment, load_views

Results = Mapping[str, Mapping[Setting, Array]]  # by language

# F1 in the paper's Tables 1 and 2, in the order of RULES.
PUBLISHED = {
    "en": {
        "Base": (0.495, 0.523, 0.536),
        "Fold": (0.536, 0.582, 0.563),
        "TrTD": (0.539, 0.590, 0.576),
        "FoldC": (0.470, 0.500, 0.441),
        "TrTDC": (0.490, 0.524, 0.473),
    },
    "zh": {
        "Base": (0.492, 0.516, 0.594),
        "Fold": (0.516, 0.588, 0.602),
        "TrTD": (0.553, 0.599, 0.606),
        "FoldC": (0.446, 0.482, 0.432),
        "TrTDC": (0.436, 0.484, 0.473),
    },
}
# Pearson's r in its Table 3, by the total number of examples.
PUBLISHED_R = {
    3: {"en": 0.6391, "zh": 0.4193},
    4: {"en": -0.3832, "zh": 0.6348},
    5: {"en": 0.8061, "zh": 0.8247},
    6: {"en": 0.6347, "zh": 0.8722},
    7: {"en": 0.5829, "zh": 0.8890},
    8: {"en": 0.9253, "zh": 0.1729},
    9: {"en": 0.4374, "zh": 0.0148},
}
MOST = 6  # examples of an aspect in one language, in Experiment 2
NATIVE, FOREIGN = range(1, MOST + 1), range(MOST + 1)


def replicate(data: Path, lexicon: Lexicon) -> Replication:
    views = load_views(data, lexicon)
    runs = [_four(transfer, rule) for transfer, rule in product(PUBLISHED["en"], RULES)]
    sizes = [Setting(0, 0), *(Setting(n, f) for n, f in product(NATIVE, FOREIGN))]
    second = {lang: experiment(views[lang], sizes) for lang in LANGUAGES}
    first = {lang: experiment(views[lang], runs) for lang in LANGUAGES}
    setting = (
        f"A replication on other data: {len(_f1(first, 'en', runs[0]))} aspects, {ROUNDS} draws of "
        f"the examples, and translation probabilities from {lexicon.origin}. The paper had news "
        "passages and probabilities learned from parallel text, so only the order of the runs "
        "compares. F1 is the mean of the aspects' F1. In brackets are 95% bootstrap intervals "
        "over aspects."
    )
    return Replication(
        "Wu and Oard (2008), Bilingual Topic Aspect Classification with A Few Training Examples",
        setting,
        [*_run_tables(first), _correlation_table(second)],
        list(_figures(second)),
        [*_first_claims(first), *_second_claims(second)],
    )


def _four(transfer: str, rule: str) -> Setting:
    return Setting(4, 4, transfer.lower(), rule)


def _f1(results: Results, lang: str, setting: Setting) -> Array:
    return results[lang][setting][2]


def _run_tables(results: Results) -> Iterator[Table]:
    for number, (lang, name) in enumerate(LANGUAGES.items(), 1):
        rows: list[Sequence[Cell]] = []
        for (k, rule), transfer in product(enumerate(RULES), PUBLISHED[lang]):
            precision, recall, f1 = results[lang][_four(transfer, rule)]
            means = float(precision.mean()), float(recall.mean()), mean_of(f1)
            spread, published = float(f1.std(ddof=1)), PUBLISHED[lang][transfer][k]
            rows.append((f"{rule.capitalize()} {transfer}", *means, spread, published))
        title = f"Table {number}, {name} passages, with 4 native and 4 foreign examples"
        yield Table(title, ("Run", "P", "R", "F1", "Stdev", "Published"), rows)


def _splits(total: int) -> list[Setting]:
    return [Setting(native, total - native) for native in NATIVE if total - native in FOREIGN]


def _correlation(results: Results, lang: str, settings: Sequence[Setting]) -> tuple[float, float]:
    """Pearson's r of F1 with the native examples, and its two-tailed p."""
    f1 = [_f1(results, lang, setting).mean() for setting in settings]
    if np.ptp(f1) < 1e-9:
        return 0.0, 1.0
    found = stats.pearsonr([setting.native for setting in settings], f1)
    return float(found.statistic), float(found.pvalue)


def _correlation_table(results: Results) -> Table:
    rows = [
        (name, n, len(_splits(n)) - 2, *_correlation(results, lang, _splits(n)), r[lang])
        for (lang, name), (n, r) in product(LANGUAGES.items(), PUBLISHED_R.items())
    ]
    title = "Table 3, correlation of F1 with the native share of the examples"
    return Table(title, ("Passages", "Examples", "df", "r", "p", "Published r"), rows)


def _figures(results: Results) -> Iterator[Figure]:
    def curve(lang: str, settings: Sequence[Setting], x: str = "native") -> dict[int, Estimate]:
        return {getattr(each, x): mean_of(_f1(results, lang, each)) for each in settings}

    alone, doubled = [Setting(n, 0) for n in (0, *NATIVE)], [Setting(n, n) for n in NATIVE]
    curves = {name: curve(lang, alone) for lang, name in LANGUAGES.items()}
    yield Figure("Figure 1, one language", "native examples", curves)
    curves = {
        f"{name}, {kind}": curve(lang, settings)
        for lang, name in LANGUAGES.items()
        for kind, settings in (("native only", alone[1:]), ("as many foreign", doubled))
    }
    yield Figure("Figure 2, doubling with foreign examples", "native examples", curves)
    for lang, name in LANGUAGES.items():
        curves = {
            f"{n} native": curve(lang, [Setting(n, f) for f in FOREIGN], "foreign") for n in NATIVE
        }
        yield Figure(f"Figure 3, {name} passages", "foreign examples", curves)
    curves = {name: curve(lang, _splits(MOST)) for lang, name in LANGUAGES.items()}
    yield Figure(f"Figure 4, {MOST} examples in all", "native examples", curves)


def _contest(results: Results, pairs: Sequence[tuple[Setting, Setting]]) -> tuple[float, str]:
    """The share of comparisons, in both languages, that the first of a pair wins; and in words."""
    leads = np.array([_f1(results, x, a) - _f1(results, x, b) for x in LANGUAGES for a, b in pairs])
    wins, lead = leads.mean(axis=1) > 0, mean_of(leads.mean(axis=0))
    evidence = f"ahead in {wins.sum()} of {len(wins)} comparisons, by {signed(lead)}"
    return float(wins.mean()), evidence


def _first_claims(results: Results) -> Iterator[Claim]:
    def transfers(*pairs: tuple[str, str]) -> list[tuple[Setting, Setting]]:
        return [(_four(a, rule), _four(b, rule)) for (a, b), rule in product(pairs, RULES)]

    always = {
        "Foreign examples help: Fold and TrTD beat Base": transfers(
            ("Fold", "Base"), ("TrTD", "Base")
        ),
        "TrTD beats Fold": transfers(("TrTD", "Fold")),
        "Moving the centroids hurts: Fold beats FoldC, and TrTD beats TrTDC": transfers(
            ("Fold", "FoldC"), ("TrTD", "TrTDC")
        ),
        "Franz's and Yang's rules always beat the classical one": [
            (_four(transfer, rule), _four(transfer, "classical"))
            for transfer, rule in product(("Base", "Fold", "TrTD"), ("franz", "yang"))
        ],
    }
    for claim, pairs in always.items():
        wins, evidence = _contest(results, pairs)
        yield Claim(claim, wins == 1, evidence)
    wins, evidence = _contest(results, [(_four("TrTD", "yang"), _four("TrTD", "franz"))])
    claim = "Under TrTD, neither Franz's nor Yang's rule is consistently better"
    yield Claim(claim, 0 < wins < 1, f"Yang's is {evidence}")


def _second_claims(results: Results) -> Iterator[Claim]:
    trends = {x: _correlation(results, x, [Setting(n, 0) for n in NATIVE]) for x in LANGUAGES}
    yield Claim(
        "F1 rises significantly with the number of native examples",
        all(r > 0 and p < 0.05 for r, p in trends.values()),
        ", ".join(f"{LANGUAGES[x]} r = {r:.3f} (p = {p:.3f})" for x, (r, p) in trends.items()),
    )
    wins, evidence = _contest(results, [(Setting(n, n), Setting(n, 0)) for n in NATIVE])
    yield Claim(
        "Adding as many foreign examples as native ones usually helps", wins > 0.5, evidence
    )
    none, half, full = (
        np.mean([_f1(results, lang, Setting(n, foreign)) for lang in LANGUAGES for n in NATIVE])
        for foreign in (0, MOST // 2, MOST)
    )
    yield Claim(
        "Foreign examples give diminishing returns",
        bool(half > none and half - none > full - half),
        f"the first three add {half - none:+.3f}, and the next three {full - half:+.3f}",
    )
    found = [
        _correlation(results, x, _splits(total)) for x, total in product(LANGUAGES, PUBLISHED_R)
    ]
    positive = [p for r, p in found if r > 0]
    yield Claim(
        "With the total fixed, F1 generally rises with the native share",
        len(positive) > len(found) / 2,
        f"r is positive in {len(positive)} of {len(found)} cases, "
        f"{sum(p < 0.05 for p in positive)} of them with p < 0.05",
    )
