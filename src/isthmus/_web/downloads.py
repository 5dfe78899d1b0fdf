"""Files that the page saves."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Body, Response

from isthmus._formats import writing

Table = Annotated[Literal["xlsx", "csv", "jsonl"], Body()]
Figure = Annotated[Literal["svg", "png", "pdf"], Body()]


def download(save: Callable[[Path], object], suffix: str) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"export.{suffix}")
        save(path)
        return Response(path.read_bytes(), media_type="application/octet-stream")


def download_rows(rows: Sequence[Mapping[str, Any]], suffix: str) -> Response:
    def save(path: Path) -> None:
        with writing(path, list(rows[0])) as write:
            for row in rows:
                write(row)

    return download(save, suffix)
