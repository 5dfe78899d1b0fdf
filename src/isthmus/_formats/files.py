"""From what the user names (files, folders, patterns, `-`) to the files to read."""

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.records import clean

STDIN = "-"

# Hidden files, and what Office, the system, Spark and Arrow leave beside the user's own.
_SYSTEM = re.compile(
    r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|__pycache__|icon\r"
    r"|_success|_temporary|_(common_|spark_)?metadata|_(committed|started)_\w+",
    re.IGNORECASE,
)
_PARTITION = re.compile(r"(?:^|(?<=/))([\w %-]+)=([^/]*)/")
# Not .pl, .cs or .ml, which mark a corpus's language. Browsers and wget add to a script's name.
_CODE = re.compile(
    r"\.(css|scss|less|js|mjs|cjs|jsx|tsx|map|vue|svg|py|ipynb|rb|java|cpp|hpp|go|bat|ps1|sql"
    r"|c|h|rs|ts|sh|ini|toml|ya?ml|lock|pem|webmanifest)(\.download|\.下载|\.下載|\.gz|[?@][^/]*)?$",
    re.IGNORECASE,
)


def is_code(name: str) -> bool:
    """Whether a file or address is named as a style sheet, a script or the like."""
    return bool(_CODE.search(name))


@dataclass(frozen=True, slots=True)
class File:
    """`name` is for ids and messages. `path` is absolute, so that a worker elsewhere finds it."""

    name: str
    path: str
    in_folder: bool = False
    label: str | None = None

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def partition(self) -> dict[str, str]:
        """The columns that Arrow, Spark and Hive keep in folders' names, such as `year=2024`."""
        return {
            unquote(name): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            for name, value in _PARTITION.findall(self.name)
        }

    @property
    def is_stream(self) -> bool:
        """Whether it can be read only once."""
        path = Path(self.path)
        return self.path == STDIN or path.is_fifo() or path.is_char_device()

    @property
    def size(self) -> int:
        path = Path(self.path)
        return path.stat().st_size if path.is_file() else 0

    def open(self) -> AbstractContextManager[BinaryIO]:
        return nullcontext(sys.stdin.buffer) if self.path == STDIN else Path(self.path).open("rb")


def find_files(sources: Iterable[StrPath]) -> list[File]:
    """Every file that the sources name, in a fixed order."""
    files = []
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            raise Error(f"An input is named by its path, not by a {type(source).__name__}.")
        if source == STDIN:
            files.append(File("stdin", STDIN))
            continue
        for path in _matches(os.fspath(source)):
            found = list(_walk(path, None, frozenset())) if path.is_dir() else [_file(path)]
            if not found:
                raise Error(f"The folder {path} holds no files to read. Check the path.")
            files += found
    return files


def _matches(source: str) -> list[Path]:
    if source and os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a very long name)
        return [Path(source)]
    if "://" in source:
        raise Error(f"{source} is an address. Download it first, and name the saved file.")
    pattern = os.path.expanduser(source)  # noqa: PTH111
    if matches := glob.glob(pattern, recursive=True):  # noqa: PTH207 (Path.glob is relative only)
        paths = sorted(map(Path, matches))
        # `**` matches the files inside a folder as well as the folder.
        return [path for path in paths if "**" not in source or not path.is_dir()]
    raise Error(f"There is no file or folder {source}. Check the path.")


def _file(path: Path, in_folder: bool = False, label: str | None = None) -> File:
    return File(clean(path.as_posix()), str(path.absolute()), in_folder, label)


def _walk(folder: Path, label: str | None, above: frozenset[Path]) -> Iterator[File]:
    if (real := folder.resolve()) in above:  # a link that leads back up
        return
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise Error(f"Cannot open the folder {folder}: {error.strerror}.") from error
    for path in paths:
        if _SYSTEM.fullmatch(path.name):
            continue
        if not path.is_dir():
            yield _file(path, True, label)
        elif not _holds_assets(path):
            name = None if _PARTITION.match(f"{path.name}/") else path.name
            yield from _walk(path, label or name, above | {real})


def _holds_assets(folder: Path) -> bool:
    """A browser saves the scripts and pictures of `page.html` in `page_files`."""
    page = re.sub(r"(_files|\.files|-Dateien|_fichiers|_archivos)$", "", folder.name)
    return page != folder.name and any(
        folder.with_name(page + suffix).exists() for suffix in (".html", ".htm")
    )
