"""The pages of `agree`, `shares` and `regress`, each with its methods paragraph."""

from collections.abc import Mapping
from importlib.metadata import version

from isthmus._core.atomic import StrPath
from isthmus._core.wording import joined
from isthmus._metrics.agreement import Reliability
from isthmus._metrics.comparison import Sample
from isthmus._metrics.scores import RESAMPLES
from isthmus._reports import regression_figure, share_figure
from isthmus._reports.checks import (
    agreement_sections,
    agreement_sentences,
    unsettled_sentence,
)
from isthmus._reports.methods import cautioned, methods_section
from isthmus._reports.page import cautions, note, paragraph, section, table, write_page
from isthmus._reports.regression import Regression
from isthmus._reports.shares import ShareTable
from isthmus._reports.signature import Provenance, signature

_ROWS = 500


def write_agreement_report(
    path: StrPath, found: Mapping[str, Reliability], provenance: Provenance
) -> None:
    coders = dict.fromkeys(coder for result in found.values() for coder in result.coders)
    method = f"Intervals come from drawing the documents again {RESAMPLES:,} times."
    write_page(
        path,
        "Agreement report",
        f"The labels of {joined(coders)}. In brackets are 95% intervals.",
        cautions(provenance.cautions),
        *agreement_sections(found),
        signature(
            provenance.files, {"Scale": ", ".join(result.scale for result in found.values())}
        ),
        methods_section(
            [*agreement_sentences(found, voted=False), method, cautioned(provenance.cautions)]
        ),
    )


def write_shares_report(path: StrPath, result: ShareTable, provenance: Provenance) -> None:
    headers, rows, numeric = result.cells(_ROWS)
    coded = [x.name for x in result.groupings if x.is_coded]
    by = joined(x.period or x.column for x in result.groupings)
    of = f" of {result.variable}" * bool(result.variable)
    sentences = [
        f"We counted the share of each label{of} among {len(result.sample.strata):,} {result.unit} "
        f"that Isthmus had classified{by and f', by {by}'}.",
        "No random sample was checked, so the shares are not corrected for its errors.",
    ]
    if result.has_intervals:
        sentences[1:] = [
            f"The shares were corrected for its errors{f', in {joined(coded)} too,' * bool(coded)} "
            f"with {_sample(result.sample, result.unit)}, by post-stratification on its answers, a "
            "form of prediction-powered inference. Their 95% intervals are for this collection.",
            unsettled_sentence(result.sample.unsure.sum(), result.sample.uncovered.sum()),
            f"Not corrected, as the sample was not asked about them: {joined(result.unasked)}."
            * bool(result.unasked),
            *agreement_sentences(result.reliability),
        ]
    write_page(
        path,
        result.title,
        result.note,
        cautions(provenance.cautions),
        section("Figure", share_figure.inline_figure(result)),
        section(
            "Table",
            table(headers, rows, numeric=numeric),
            note(f"These are the first {_ROWS} rows.") if result.rows[_ROWS:] else None,
        ),
        *agreement_sections(result.reliability),
        signature(provenance.files, {"Table": result.title}),
        methods_section([*sentences, cautioned(provenance.cautions)]),
    )


def write_regression_report(path: StrPath, result: Regression, provenance: Provenance) -> None:
    headers, rows, numeric = result.cells()
    column, count = result.clusters or ("", 0)
    sentences = [
        f"We fitted a {result.model} regression, {result.formula}, to "
        f"{len(result.sample.strata):,} {result.unit} that Isthmus had classified.",
        f"A further {result.incomplete:,} lacked a value and were left out."
        * bool(result.incomplete),
        f"The estimates were corrected for its errors with {_sample(result.sample, result.unit)}, "
        "by prediction-powered inference: the fit to the sample was adjusted by how far the "
        "classifier's labels gave another fit there than in the whole collection.",
        "Standard errors are robust"
        + f", and allow for {count:,} clusters by {column}" * bool(count)
        + ".",
        unsettled_sentence(result.sample.unsure.sum()),
        *agreement_sentences(result.reliability),
    ]
    meaning = (
        "The uncorrected estimate takes the model's answers for the truth. Its interval knows "
        "nothing of the model's errors, and is too narrow to cite."
    )
    write_page(
        path,
        "Regression report",
        f"{result.formula}. {result.note}",
        cautions(provenance.cautions),
        section(
            "Estimates",
            regression_figure.inline_figure(result),
            table(headers, rows, numeric=numeric),
            paragraph(meaning),
        ),
        *agreement_sections(result.reliability),
        signature(
            provenance.files,
            {
                "Model": f"{result.model}, {result.formula}",
                "Clusters": column or "none",
                "Fitted with": f"statsmodels {version('statsmodels')}",
            },
        ),
        methods_section([*sentences, cautioned(provenance.cautions)]),
    )


def _sample(sample: Sample, unit: str) -> str:
    is_simple = not sample.strata.any() and (sample.chances == sample.chances[0]).all()
    weighted = ", each weighted by the inverse of its chance of being drawn" * (not is_simple)
    return f"a random sample of {sample.labelled.sum():,} {unit} that people labelled{weighted}"
