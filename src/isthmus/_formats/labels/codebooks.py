"""A table with a row for each label, and columns that say what it means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from isthmus._core.atomic import StrPath
from isthmus._core.codebook import Code, Codebook, Scale
from isthmus._core.errors import Error, log
from isthmus._core.labels import label_key
from isthmus._core.records import clean
from isthmus._core.wording import joined
from isthmus._formats.files import find_files
from isthmus._formats.reading import Reader
from isthmus._formats.tables.columns import Columns, NoColumn, as_text, column_key, find_column
from isthmus._formats.tables.tags import as_tags

Placed = tuple[str, Mapping[str, Any]]  # where a row stands, and the row
Roles = dict[str, list[str]]  # the columns of each role

# Examples have several rows to a label. A codebook has one, and a few more by mistake.
ROWS_TO_A_LABEL = 1.5

_LABEL = "name code theme value 名称 名稱 代码 代碼"  # besides those of any label column
_NAMES = {
    "title": "title 标题 標題",
    "description": "description descriptions descriptionmd definition meaning "
    "描述 说明 說明 定义 定義 释义 釋義",
    "inclusions": "inclusions inclusion inclusioncriteria includes include keywords "
    "whentouse 关键词 關鍵詞",
    "parent": "parent parents parentlabel parentcode domainname "
    "父类 父類 上级 上級 大类 大類 父标签 父標籤",
    "examples": "examples example typicalexamples anchorexamples examplesentences examplequotes "
    "例子 示例 举例 舉例 例句",
    "exclusions": "exclusions exclusion exclusioncriteria excludes exclude excluded whennottouse "
    "排除 不包括",
    "variable": "variable variables 变量 變量 變數",
    "type": "type kind scale level variabletype measurementlevel levelofmeasurement 类型 類型",
}
_OF_ARTICLES = {"title", "标题", "標題", "description", "描述", "type", "keywords", "domainname"}
_NUMBERED = ("examples", "exclusions")  # `example 1` and `example 2` both count
_SPELLINGS: dict[Scale, str] = {
    "nominal": "one onelabel single singlelabel singlechoice nominal categorical category class "
    "classes multiclass binary 单选 單選",
    "tags": "tags tag multi multiple multilabel multiplechoice several any 多选 多選",
    "ordinal": "ordered ordinal order scale likert rank ranked 有序 定序",
}
_SCALES = {word: scale for scale, words in _SPELLINGS.items() for word in words.split()}
_NOTHING = ("", "NA", "N/A", "n/a")  # as is a dash
_SHEET = re.compile(r", sheet (.+), row \d+$")
_MARKUP = re.compile(r"\*+|`|^\s*(?:[-•>]|#+)\s", re.MULTILINE)


def read_codebook(source: StrPath, reader: Reader | None = None) -> Codebook:
    reader = reader or Reader()
    return placed_codebook(reader.rows(find_files([source])), str(source), reader.columns.label)


def codebook_of(
    rows: Iterable[Mapping[str, Any]], name: str = "The codebook", named: Sequence[str] = ()
) -> Codebook:
    return placed_codebook(((f"{name}, row {n}", x) for n, x in enumerate(rows, 1)), name, named)


def placed_codebook(rows: Iterable[Placed], name: str, named: Sequence[str] = ()) -> Codebook:
    """`named` is the column of the labels, if the table has such a column."""
    held = list(rows)
    names = _columns(row for _, row in held)
    roles = _roles(names, named)
    if names and not roles["label"]:
        raise Error(f"{name} needs a `label` column. It has {', '.join(map(repr, names))}.")
    sheets = dict.fromkeys(found[1] for place, _ in held if (found := _SHEET.search(place)))
    if len(sheets) > 1 and not roles["variable"]:
        raise Error(
            f"{name} has labels on the sheets {joined([*sheets])}. If each is a variable, name it "
            "in a column `variable`. If they are one list, put them on one sheet."
        )
    types = {column_key(_cell(row, roles["type"])) for _, row in held} - {""}
    if not roles["variable"] and not types <= _SCALES.keys():
        roles["type"] = []  # of something else, such as the Manifesto Project's main categories
    book = Codebook.of(_code(place, row, roles) for place, row in held)
    if not book.labels and not book.variables:
        raise Error(f"{name} holds no labels. Give it a `label` column, and a row for each label.")
    unused = [x for x in _others(names, roles) if any(_cell(row, [x]) for _, row in held)]
    if unused:
        log.warning(
            f"Columns of {name} that are not used: {', '.join(map(repr, unused))}. A codebook may "
            "have label, title, description, parent, examples, exclusions, variable and type."
        )
    return book


def is_codebook(rows: Sequence[Mapping[str, Any]], columns: Columns) -> bool:
    """Whether a table's first rows describe labels, and are not examples of them.

    Examples may keep their text in a column `description` too, but they repeat their labels.
    """
    names = _columns(rows)
    if len(columns.label) > 1 or {*map(column_key, names)} & {*map(column_key, columns.text)}:
        return False
    try:
        roles = _roles(names, columns.label)
        others = _others(names, roles)
        texts = [name for name in others if find_column([name], "text")]
        # A product has a code and a title too, but its category repeats.
        label = next(iter(_first(names, columns.label)), None) or find_column(names, "label")
    except NoColumn:
        return False
    meanings = {column_key(x) for role in roles if role != "label" for x in roles[role]}
    if roles["title"] and meanings <= _OF_ARTICLES and not _first(names, ["code"]):
        return False
    if roles["description"]:  # beside it, a comment is a remark on the label
        texts = [name for name in texts if column_key(name) != "comment"]
    if not roles["label"] or texts:
        return False
    label = label or roles["label"][0]
    if any(as_tags(row.get(label)) is not None for row in rows):
        return False
    if not meanings - {*map(column_key, roles["type"])}:
        return all(find_column([name], "id") for name in others)
    keys = {(_cell(x, roles["variable"]), label_key(_cell(x, [label]))) for x in rows}
    distinct = sum(bool(key) for _, key in keys)
    is_grouped = bool(roles["variable"] or (roles["parent"] and not others))
    return is_grouped or len(rows) <= ROWS_TO_A_LABEL * distinct


def _code(place: str, row: Mapping[str, Any], roles: Roles) -> Code:
    cells = {role: _cell(row, names) for role, names in roles.items()}
    if cells["type"] and column_key(cells["type"]) not in _SCALES:
        raise Error(
            f"{place}: there is no type {cells['type']!r}. Write `one label`, `tags` or `ordered`."
        )
    title = "" if label_key(cells["title"]) == label_key(cells["label"]) else cells["title"]
    lines = _MARKUP.sub("", "\n".join([title, cells["description"], cells["inclusions"]]))
    return Code(
        place,
        clean(as_text(row.get(roles["label"][0]))),
        _sentences(lines),
        " ".join(cells["parent"].split()),
        tuple(x for name in roles["examples"] for x in _items(row, name)),
        tuple(x for name in roles["exclusions"] for x in _items(row, name)),
        cells["variable"],
        _SCALES.get(column_key(cells["type"])),
    )


def _sentences(lines: str) -> str:
    """One line. Where a line ends and the next starts with a capital, so does a sentence."""
    return " ".join(re.sub(r"(?<=[\w)]) *[\r\n]\s*(?=[A-Z\d])", ". ", lines).split())


def _items(row: Mapping[str, Any], name: str) -> Sequence[str]:
    """A list, or a cell with one item a line, or else with `|` or `;` between them."""
    cell = _cell(row, [name])
    if (listed := as_tags(cell)) is not None:
        return listed
    separator = next((x for x in "\n|;；" if x in cell), "\n")
    items = (x.strip().strip('"“”') for x in _MARKUP.sub("", cell).split(separator))
    return [item for item in items if item]


def _cell(row: Mapping[str, Any], names: Sequence[str]) -> str:
    cell = clean(as_text(row.get(names[0]))).strip() if names else ""
    return "" if cell.strip(" -–—") in _NOTHING else cell


def _columns(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _roles(names: Sequence[str], named: Sequence[str]) -> Roles:
    """Beside a title, the label is the code, since that is what coded data hold."""
    label = _first(names, named if len(named) == 1 else ())
    if not label and _first(names, _NAMES["title"].split()):
        label = _first(names, ["code"])
    label = label or [*filter(None, [find_column(names, "label")])] or _first(names, _LABEL.split())
    rest = [name for name in names if name not in label]
    roles = {role: _first(rest, keys.split()) for role, keys in _NAMES.items()}
    for role in _NUMBERED:
        roles[role] = [
            x for x in rest if column_key(x).rstrip("0123456789") in _NAMES[role].split()
        ]
    return roles | {"label": label}


def _others(names: Sequence[str], roles: Roles) -> list[str]:
    return [name for name in names if not any(name in used for used in roles.values())]


def _first(names: Sequence[str], wanted: Iterable[str]) -> list[str]:
    return [name for key in wanted for name in names if column_key(name) == column_key(key)][:1]
