"""What the names in a formula stand for: a label that the model gave, or a column of the input."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from isthmus._core.arrays import Array, Sparse
from isthmus._core.errors import Error
from isthmus._core.labels import NONE, label_key
from isthmus._formats import as_text
from isthmus._formats.tables.dates import periods
from isthmus._jobs.formula import Categories, Factor, name_key
from isthmus._jobs.groups import natural, values_of
from isthmus._metrics.comparison import Comparison

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", ".", "-"}
_YES = ("yes", "true", "1", "是")
_NO = ("no", "false", "0", "否")
# By the decimal sign. Thousands may be set apart by the other sign, or by spaces.
_NUMBERS = {
    sign: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{sign}]\d*)?(?<=\d)(e[-+]?\d\d?)?"
    )
    for sign, other in (".,", ",.")
}


class Coded(NamedTuple):
    """Whether a row has any of a variable's `labels`, or with `levels`, which of them it has."""

    variable: str
    labels: list[int]
    levels: Sequence[str] = ()

    def values(self, held: Sparse) -> Array:
        chosen = held[:, self.labels]
        if self.levels:
            return chosen @ np.arange(len(self.labels))
        return np.sign(chosen.sum(axis=1))


def coded(
    factor: Factor, comparisons: Mapping[str, Comparison], *, is_outcome: bool
) -> Coded | None:
    """None if the factor names no variable, label or parent."""
    key, found = name_key(factor.name), []
    for variable, comparison in comparisons.items():
        title = variable or "label"
        if key == name_key(title):
            return _whole(factor, variable, comparison, is_outcome)
        above = comparison.parents
        for name in dict.fromkeys([*comparison.labels, *above.values()]):
            if key in (name_key(name or NONE), name_key(f"{title}.{name or NONE}")):
                own = (
                    k for k, x in enumerate(comparison.labels) if name in (x, above.get(x or "", x))
                )
                found.append((f"{title}.{name or NONE}", Coded(variable, list(own))))
    if found[1:]:
        raise Error(
            f"{factor.name!r} could be {' or '.join(x for x, _ in found)}. Write one of those."
        )
    if found and factor.function not in ("", "C"):
        raise Error(
            f"{factor.name!r} is a label, of which there is no {factor.function}(). Leave that out."
        )
    return found[0][1] if found else None


def _whole(factor: Factor, variable: str, comparison: Comparison, is_outcome: bool) -> Coded:
    counts = comparison.answers.sum(axis=0) + comparison.truths[comparison.sample.known].sum(axis=0)
    names = {k: x or NONE for k, x in enumerate(comparison.labels) if counts[k]}
    yes = [k for k, name in names.items() if label_key(name) in _YES]
    is_binary = {*map(label_key, names.values())} <= {*_YES, *_NO, NONE}
    if comparison.kind == "one" or (is_outcome and is_binary and yes):
        return Coded(variable, yes or [0])
    if is_outcome or comparison.kind == "tags" or factor.function not in ("", "C"):
        example = next(iter(names.values()), "")
        raise Error(
            f"{factor.name!r} has several labels. Name one, such as `{factor.name}.{example}`, "
            "which stands for whether a row has it."
        )
    levels = _reference_first(list(names.values()), factor)
    number = {name: k for k, name in names.items()}
    return Coded(variable, [number[name] for name in levels], levels)


def column(cells: Sequence[Any], factor: Factor, day_first: bool | None) -> Array | Categories:
    """Numbers with NaN for a missing one, or categories with -1."""
    typed = [as_text(cell).strip() for cell in cells]
    if factor.function in ("year", "month"):
        values = periods(list(cells), factor.function, column=factor.name, day_first=day_first)
    elif factor.function != "C" and (numbers := _numbers(typed, factor)) is not None:
        return _transformed(numbers, factor)
    elif factor.function not in ("", "C"):
        raise Error(f"{factor.text} needs numbers, and {factor.name!r} holds text.")
    else:
        values = values_of(["" if x in ("NA", "#N/A") else x for x in typed], factor.name)
    if factor.function == "year":
        return np.array([value or "nan" for value in values], float)
    levels = _reference_first(sorted({*filter(None, values)}, key=natural), factor)
    number = {level: k for k, level in enumerate(levels)}
    return Categories(np.array([number.get(value or "", -1) for value in values]), levels)


def as_outcome(values: Array | Categories, factor: Factor) -> Array:
    if not isinstance(values, Categories):
        return values
    keys = [label_key(level) for level in values.levels]
    if not {*keys} <= {*_YES, *_NO}:
        raise Error(
            f"The outcome {factor.name!r} holds text, such as {values.levels[0]!r}. "
            "An outcome is a label, or a column of numbers, or of yes and no."
        )
    return np.array([*(float(key in _YES) for key in keys), np.nan])[values.numbers]


def _reference_first(levels: list[str], factor: Factor) -> list[str]:
    wanted = label_key(factor.argument) if factor.function == "C" else ""
    if wanted and wanted not in map(label_key, levels):
        raise Error(f"{factor.name!r} has no value {factor.argument!r}. It has {levels[:20]}.")
    return sorted(levels, key=lambda level: label_key(level) != wanted)


def _numbers(typed: Sequence[str], factor: Factor) -> Array | None:
    """None for a column of text. If most cells are numbers, all have to be, written alike."""
    plain = {
        x: unicodedata.normalize("NFKC", x).lower().replace("−", "-").strip("% ") for x in typed
    }
    cells = {cell: text for cell, text in plain.items() if text not in _MISSING}
    point, comma = (
        {
            cell: float(re.sub(rf"[^-+\de{sign}]", "", text).replace(sign, "."))
            for cell, text in cells.items()
            if form.fullmatch(text)
        }
        for sign, form in _NUMBERS.items()
    )
    if 2 * len(point | comma) < len(cells):
        return None
    found = max(point, comma, key=len)
    odd = [cell for cell in cells if cell not in found]
    if not odd and len(point) == len(comma):
        # Programs write 1.234 for a fraction, but hardly beside a whole number such as 740.
        unlike = [cell for cell in cells if point[cell] != comma[cell]]
        wholes = [abs(point[cell]) for cell in cells if cells[cell].isdigit()]
        if unlike and (
            "," in unlike[0] or max(wholes, default=0) > 10 * max(abs(point[x]) for x in unlike)
        ):
            odd = unlike
    if odd:
        raise Error(
            f"{factor.name!r} holds numbers, and {odd[0]!r}, which is not clearly one. Mend or "
            "empty such cells, and write no sign between thousands; or, to take each value as a "
            f"category, write C({factor.name})."
        )
    return np.array([found.get(cell, np.nan) for cell in typed], float)


def _transformed(numbers: Array, factor: Factor) -> Array:
    if factor.function == "log":
        if (numbers <= 0).any():
            raise Error(f"{factor.text} needs numbers above 0, and it has {np.nanmin(numbers):g}.")
        return np.log(numbers)
    if factor.function in ("center", "scale") and np.isfinite(numbers).sum() > 1:
        spread = np.nanstd(numbers, ddof=1) if factor.function == "scale" else 1
        return (numbers - np.nanmean(numbers)) / (spread or 1)
    return numbers ** int(factor.argument or 1)
