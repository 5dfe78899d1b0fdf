"""A formula such as `blame ~ state + year`. It is parsed into names, and never run as code."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.errors import Error
from isthmus._core.labels import label_key

_LONGEST = 2_000  # characters
_PRODUCTS = 6  # each doubles the terms, before any can be counted
_TERMS = 200
_CELLS = 200_000_000  # of the matrix

_NAME = r"(?:`(?P<quoted>[^`]+)`|(?P<name>[^\W\d][\w.]*))"
_LEVEL = r"""(?:['"](?P<text>.*)['"]|(?P<number>[\d.]+))"""
_CALLS = (
    re.compile(rf"(?P<function>log|scale|center|year|month|C)\({_NAME}\)"),
    re.compile(
        rf"(?P<function>C)\({_NAME}, (?:(?:Treatment|contr\.treatment)\()?(?:\w+=)?{_LEVEL}\)+"
    ),
    re.compile(rf"(?P<function>I)\({_NAME} (?:\*\*|\^) (?P<number>[23])\)"),
)
_HOW = (
    "A formula has labels and columns joined by +, : or *, as in `blame ~ state + year`, with "
    "backticks around a name that is a number, or has a space or a sign. Its only functions are "
    "C(x), C(x, 'reference'), log(x), center(x), scale(x), I(x**2), year(date) and month(date)."
)


class Factor(NamedTuple):
    """`text` is as the table shows it, such as log(income)."""

    text: str
    name: str
    function: str = ""
    argument: str = ""


class Categories(NamedTuple):
    """Each row's number among the `levels`, of which the first is the reference."""

    numbers: Array
    levels: Sequence[str]


@dataclass(frozen=True)
class Formula:
    """An empty term is the intercept."""

    text: str
    outcome: Factor
    terms: list[tuple[Factor, ...]]

    @property
    def predictors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    def matrix(
        self, values: Mapping[Factor, Array | Categories], rows: int
    ) -> tuple[list[str], Array]:
        """The terms' names and columns."""
        import pandas as pd
        from formulaic import SimpleFormula
        from formulaic.parser import types

        sizes = {
            x: len(y.levels) - 1 if isinstance(y, Categories) else 1 for x, y in values.items()
        }
        count = sum(np.prod([sizes[x] for x in term], dtype=float) for term in self.terms)
        if count > _TERMS or count * rows > _CELLS:
            widest = max(self.predictors, key=sizes.__getitem__)
            raise Error(
                f"The formula makes {count:,.0f} terms, which is too many: {widest.text} alone "
                f"makes {sizes[widest]:,}. Leave it out, or merge its values. For dates, use "
                "year(date)."
            )
        columns = {
            x.text: pd.Categorical.from_codes(*y) if isinstance(y, Categories) else y
            for x, y in values.items()
        }
        # Every factor is looked up, so that formulaic has nothing to evaluate.
        terms = [
            types.Term([types.Factor(x.text, eval_method="lookup") for x in term])
            if term
            else types.Term([types.Factor("1", eval_method="literal")])
            for term in self.terms
        ]
        found = SimpleFormula(terms).get_model_matrix(
            pd.DataFrame(columns, range(rows)), output="numpy", na_action="ignore"
        )
        return list(found.model_spec.column_names), np.asarray(found, float)


def parse(text: str) -> Formula:
    from formulaic import Formula as Parsed
    from formulaic import SimpleFormula
    from formulaic.errors import FormulaicError

    bare = re.sub(r"`[^`]*`|I\([^()]*\)", "x", text)
    if len(text) > _LONGEST or bare.count("*") + bare.count(":(") + bare.count("/") > _PRODUCTS:
        raise Error(f"The formula is over the limit of {_LONGEST:,} characters or {_PRODUCTS} `*`.")
    if re.search(r"\*\s*\*|[\^{%]|[~+]\s*\.(?!\w)", bare):
        raise Error(f"The formula has a power or a sign that it cannot have. {_HOW}")
    if "`1`" in text.partition("~")[2]:
        raise Error("In a formula, `1` is the intercept. For the label 1, write label.1.")
    try:
        parsed: Any = Parsed(text.replace("～", "~"))
    except (FormulaicError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise Error(f"Cannot read the formula: {reason}. {_HOW}") from error
    left, right = (getattr(parsed, side, None) for side in ("lhs", "rhs"))
    if not (isinstance(left, SimpleFormula) and isinstance(right, SimpleFormula) and len(right)):
        raise Error(f"The formula needs an outcome, then ~, then predictors. {_HOW}")
    outcomes, terms = ([_factors(term) for term in side] for side in (left, right))
    if list(map(len, outcomes)) != [1]:
        raise Error(f"The formula needs one outcome before ~. {_HOW}")
    if any(outcomes[0][0] in term for term in terms):
        raise Error(f"{outcomes[0][0].text!r} is on both sides of the formula. Keep one.")
    return Formula(" ".join(text.split()), outcomes[0][0], terms)


def quote(name: str) -> str:
    """Any name, as a formula can hold it."""
    return f"`{_quotable(name)}`"


def name_key(name: str) -> str:
    """What a name has in common with the ways in which a formula may give it."""
    return re.sub(r"[\s_-]", "", label_key(_quotable(name)))


def _quotable(name: str) -> str:
    return name.replace("`", "'").replace("\\", "/")


def _factors(term: Any) -> tuple[Factor, ...]:
    found = []
    for factor in term.factors:
        text, method = factor.expr, factor.eval_method.name
        if method == "LOOKUP":
            found.append(Factor(text, text))
        elif call := next(filter(None, (form.fullmatch(text) for form in _CALLS)), None):
            parts = call.groupdict("")
            argument = parts.get("text") or parts.get("number", "")
            found.append(
                Factor(text, parts["quoted"] or parts["name"], parts["function"], argument)
            )
        elif text != "1":
            raise Error(f"The formula cannot have {text[:60]!r}. {_HOW}")
    return tuple(found)
