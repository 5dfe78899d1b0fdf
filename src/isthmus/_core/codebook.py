"""What the labels mean, and how they are grouped."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from isthmus._core.errors import Error
from isthmus._core.exclusions import parted
from isthmus._core.labels import label_key, trimmed, usual_spellings
from isthmus._core.limits import LABELS

# One label of several; any number of them; or one of several that have an order.
Scale = Literal["nominal", "tags", "ordinal"]

# The columns that answers and sheets have for themselves.
SHEET_COLUMNS = {"id", "text", "lang", "label", "labels", "confidence", "scores", "reason", "words"}
SHEET_COLUMNS |= {"parent", "llm", "by", "coder", "blind", "choices", "variable"}


class Code(NamedTuple):
    """A row of a codebook. `place` says where it stands, such as "book.csv, row 3"."""

    place: str
    label: str
    description: str = ""
    parent: str = ""
    examples: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    variable: str = ""
    scale: Scale | None = None


@dataclass(frozen=True)
class Codebook:
    """The possible answers to one question. The mappings may also have entries for parents.

    A codebook of several questions has no `labels`, and a Codebook for each of its `variables`.
    """

    labels: tuple[str, ...] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    parents: Mapping[str, str] = field(default_factory=dict)
    examples: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    exclusions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    scale: Scale = "nominal"
    variables: Mapping[str, "Codebook"] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Iterable[Code]) -> Self:
        """Check the rows. One that is another's parent is a heading, and no answer."""
        groups = _by_variable(list(rows))
        if groups.keys() <= {""}:
            return cls._of_one(groups.get("", []))
        variables = {name: cls._of_one(codes) for name, codes in groups.items()}
        for name, book in variables.items():
            if not book.labels:
                raise Error(f"{groups[name][0].place}: {name!r} has no label. Give it a row each.")
        return cls(variables=variables)

    @classmethod
    def _of_one(cls, rows: Sequence[Code]) -> Self:
        stated = [code for code in rows if code.scale]
        if clash := next((x for x in stated if x.scale != stated[0].scale), None):
            raise Error(f"{clash.place} has another type than {stated[0].place}. Keep one.")
        codes = _by_key(rows)
        names = usual_spellings(Counter(code.parent for code in rows))
        names |= {key: trimmed(code.label) for key, code in codes.items()}
        parents = {
            names[key]: names[label_key(code.parent)]
            for key, code in codes.items()
            # Sheets often put a label that stands alone in a group of its own name.
            if label_key(code.parent) not in ("", key)
        }
        for key, code in codes.items():
            line = [names[key]]
            while line[-1] in parents and line[-1] not in line[:-1]:
                line.append(parents[line[-1]])
            if line[0] in line[1:]:
                raise Error(
                    f"{code.place}: the parents form a circle: {' > '.join(map(repr, line))}. "
                    "Empty the parent of one of them."
                )
        headings = set(parents.values())
        return cls(
            tuple(names[key] for key in codes if names[key] not in headings),
            {names[key]: text for key, x in codes.items() if (text := x.description.strip())},
            parents,
            {names[key]: x.examples for key, x in codes.items() if x.examples},
            {names[key]: x.exclusions for key, x in codes.items() if x.exclusions},
            (stated[0].scale if stated else None) or "nominal",
        )

    def by_variable(self) -> Mapping[str, "Codebook"]:
        """Under the name "" if there is but one question."""
        return self.variables or {"": self}

    def with_exclusions_apart(self) -> Self:
        """Those that are written into a description would draw the very texts that they exclude."""
        descriptions, exclusions = {}, dict(self.exclusions)
        for name, whole in self.descriptions.items():
            description, found = parted(whole)
            if description:
                descriptions[name] = description
            if found:
                exclusions[name] = (*exclusions.get(name, ()), *found)
        return replace(self, descriptions=descriptions, exclusions=exclusions)

    @property
    def order(self) -> tuple[str, ...]:
        """The labels from lowest to highest, if they have an order."""
        return self.labels if self.scale == "ordinal" else ()

    @property
    def names(self) -> list[str]:
        """The labels, then the headings."""
        return list(dict.fromkeys([*self.labels, *self.parents.values()]))


def _by_variable(rows: Sequence[Code]) -> dict[str, list[Code]]:
    """An empty cell goes on with the variable above it, as merged cells do."""
    groups: dict[str, list[Code]] = {}
    names, name = usual_spellings(Counter(code.variable for code in rows)), ""
    for code in rows:
        if key := label_key(code.variable):
            name = names[key]
        if key in SHEET_COLUMNS:
            raise Error(f"{code.place}: {name!r} is a column of every sheet. Rename the variable.")
        if key or label_key(code.label) or code.description.strip():
            groups.setdefault(name, []).append(code)
    if "" in groups and len(groups) > 1:
        raise Error(f"{groups[''][0].place} has no variable, and later rows do. Give it one.")
    return groups


def _by_key(rows: Iterable[Code]) -> dict[str, Code]:
    codes: dict[str, Code] = {}
    for code in rows:
        if not (key := label_key(code.label)):
            if code.description.strip():
                raise Error(f"{code.place} has a description and no label. Give it one.")
        elif key in codes:
            raise Error(
                f"{code.place}: the label {code.label!r} is in the codebook twice; see also "
                f"{codes[key].place}. Keep one row for each label."
            )
        elif len(codes) == LABELS:
            raise Error(
                f"{code.place}: the codebook has more than the limit of {LABELS:,} labels. "
                "Check that the right column is read as the label."
            )
        else:
            codes[key] = code
    return codes
