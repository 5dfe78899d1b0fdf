"""Which columns hold the text, id, label and language, and their values as they were typed."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from isthmus._core.errors import Error
from isthmus._formats.tables.nesting import has_field, inner_paths

_TITLES = "title headline subject 标题 標題 题目 題目"
# For each role, groups of usual names, best first. Two columns from one group are ambiguous.
_USUAL = {
    "text": (
        "text",
        "texts 文本 文字 文本内容 文本內容 texte texto 本文",
        "content contents body fulltext bodytext 正文 内容 內容 全文",
        "document article passage paragraph sentence review reviewtext comment commenttext message "
        "tweet post 文章 文档 文檔 段落 句子 评论 評論 评论内容 評論內容 评价 評價 留言 新闻 新聞",
        "abstract summary description 摘要 简介 簡介 描述",
        _TITLES,
    ),
    "id": ("id", "docid documentid uid uuid 编号 編號", "序号 序號", "url 网址 網址 链接 連結"),
    "label": (
        "label",
        "labels 标签 標籤 標簽",
        "category class 类别 類別 分类 分類",
        "topic aspect tag 主题 主題",
    ),
    "lang": ("lang", "language languagecode langcode 语言 語言 语种 語種"),
}
_RANKS = {
    role: {name: rank for rank, group in enumerate(groups) for name in group.split()}
    for role, groups in _USUAL.items()
}
_IGNORED = re.compile(r" \(\d+\)$|[\s_\-\ufeff\u200b]")  # " (2)" marks a repeated header


class NoColumn(Error):
    """A column is missing, or several could be meant."""


@lru_cache(maxsize=4096)  # kept columns ask for every name of every row
def column_key(name: str) -> str:
    """What ` Doc ID `, `doc_id` and `ＤＯＣＩＤ` have in common."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", name).casefold())


def find_column(names: Iterable[str], role: str, named: str | None = None) -> str | None:
    """The column that the user `named`, else the usual one for "text", "id", "label" or "lang"."""
    names = list(names)
    if named is not None:
        if (found := _named(names, named)) is None:
            raise NoColumn(f"There is no column {named!r}. {_remedy(names, role)}")
        return found
    ranks = {name: _RANKS[role][key] for name in names if (key := column_key(name)) in _RANKS[role]}
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    if len(best) > 1:
        either = " or ".join(map(repr, best))
        raise NoColumn(f"The {role} could be in {either}. {_remedy(names, role)}")
    return best[0] if best else None


def _named(names: Sequence[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if column_key(name) == column_key(wanted)), None)


def _remedy(names: Sequence[str], role: str) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:30]) or "none"
    return f"The columns are: {shown}. Name the right one with --{role}-column."


class Roles(NamedTuple):
    text: tuple[str, ...]
    id: str | None
    label: tuple[str, ...]
    lang: str | None


@dataclass(frozen=True, slots=True)
class Columns:
    """The columns that the user named. With `optional`, a table without them has the usual ones."""

    text: tuple[str, ...] = ()
    id: str | None = None
    label: tuple[str, ...] = ()
    lang: str | None = None
    optional: bool = False
    labelled: bool = True
    language: str | None = None  # that of every text, whatever a column says

    def by_role(self) -> list[tuple[str, str]]:
        named = {"text": self.text, "id": [self.id], "label": self.label, "lang": [self.lang]}
        return [(role, name) for role, names in named.items() for name in names if name]

    @property
    def named(self) -> list[str]:
        return [name for _, name in self.by_role()]

    @property
    def numbered(self) -> bool:
        """Columns named by number mean a table with no header."""
        return bool(self.text) and all(name.isdecimal() for name in self.named)

    def known(self, names: Iterable[str]) -> int:
        """How many different columns these names stand for."""
        wanted = set(map(column_key, self.named))
        keys = {column_key(name) for name in names if len(name) < 200}
        return sum(key in wanted or any(key in ranks for ranks in _RANKS.values()) for key in keys)

    def text_rank(self, names: Iterable[str]) -> int | None:
        """How surely these names include a text column: lower is surer, and None is not at all."""
        ranks = _RANKS["text"] | dict.fromkeys(map(column_key, self.text), -1)
        keys = (column_key(name) for name in names if len(name) < 200)
        return min((ranks[key] for key in keys if key in ranks), default=None)

    def roles(self, row: Mapping[str, Any]) -> Roles:
        names = tuple(row)
        return _flat_roles(self, names) or _roles(self, names, self._paths(row))

    def check_named(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Refuse a named column that none of the rows has."""
        names: dict[str, None] = {}
        for row in rows if self.named else ():
            names |= dict.fromkeys((*row, *self._paths(row)))
        for role, named in self.by_role():
            find_column(names, role, named)

    def _paths(self, row: Mapping[str, Any]) -> tuple[str, ...]:
        named = (name for name in self.named if name not in row and has_field(row, name))
        return tuple(dict.fromkeys((*inner_paths(row), *named)))


@lru_cache(maxsize=256)  # JSON rows each bring their own names, nearly always the same
def _flat_roles(columns: Columns, names: tuple[str, ...]) -> Roles | None:
    """None where the row's inner objects have to be looked at."""
    if any("." in name and not _named(names, name) for name in columns.named):
        return None
    try:
        return _roles(columns, names, ())
    except NoColumn:
        return None


@lru_cache(maxsize=256)
def _roles(columns: Columns, names: tuple[str, ...], paths: tuple[str, ...]) -> Roles:
    every = (*names, *paths)

    def present(named: Iterable[str | None], role: str) -> list[str]:
        wanted = (x for x in named if x and (not columns.optional or _named(every, x)))
        return list(dict.fromkeys(filter(None, (find_column(every, role, x) for x in wanted))))

    text = present(columns.text, "text") or _usual_text(names, paths)
    home = "" if text[-1] in names else text[-1].rpartition(".")[0]

    def usual(role: str) -> str | None:
        return find_column(names, role) or _usual_inside(paths, home, role)

    def labels() -> list[str]:
        if len(columns.label) > 1 and present(columns.label, "label"):  # all or none
            return [find_column(every, "label", name) or name for name in columns.label]
        if named := present(columns.label, "label"):
            return named
        if home == "data" and "annotations" in names:  # Label Studio's export
            return ["annotations"]
        return ["labels"] if {"label", "labels"} <= {*names} else [*filter(None, [usual("label")])]

    return Roles(
        tuple(text),
        next(iter(present([columns.id], "id")), None) or usual("id"),
        tuple(labels()) if columns.labelled else (),
        next(iter(present([columns.lang], "lang")), None) or usual("lang"),
    )


def _usual_text(names: Sequence[str], paths: Sequence[str]) -> list[str]:
    """A column called `text` is all of the text. One such as `body` is joined to its title."""
    if (body := find_column(names, "text")) is not None:
        titles = [name for name in names if name != body and column_key(name) in _TITLES.split()]
        return [*titles[:1], body] if _RANKS["text"][column_key(body)] > 1 else [body]
    homes = dict.fromkeys(path.rpartition(".")[0] for path in paths)
    fitting = [home for home in homes if _usual_inside(paths, home, "text")]
    nearest = [x for x in fitting if x.count(".") == min(y.count(".") for y in fitting)]
    if len(nearest) != 1:
        raise NoColumn(f"There is no text column. {_remedy([*names, *paths], 'text')}")
    return [f"{nearest[0]}.{name}" for name in _usual_text(_names_in(paths, nearest[0]), ())]


def _usual_inside(paths: Sequence[str], home: str, role: str) -> str | None:
    name = find_column(_names_in(paths, home), role)
    return name and f"{home}.{name}"


def _names_in(paths: Sequence[str], home: str) -> list[str]:
    return [name for start, _, name in (x.rpartition(".") for x in paths) if start == home]


def as_integer(number: float) -> int | float:
    """A whole number with the digits that were typed, where `int` would add the float's noise."""
    if not number.is_integer() or abs(number) >= 1e30:  # longer than any id
        return number
    return int(number) if abs(number) < 2**53 else int(Decimal(str(number)))


def as_text(value: object) -> str:
    """A value as its author typed it: 7 for a spreadsheet's 7.0, and nothing for a missing one."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if value != value:
            return ""
        case float():
            return str(as_integer(value))
        case bytes():
            return value.decode(errors="replace")
        case date() | time():
            return value.isoformat()
        case bool() | list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=as_text)
    return str(value)
