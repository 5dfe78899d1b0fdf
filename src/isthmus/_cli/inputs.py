"""The options of every command that reads documents."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

# Keyed by the keyword of `isthmus.read` that each one sets.
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "text": (
        "--text-column",
        {
            "metavar": "NAME",
            "multiple": True,
            "help": "Column of the text, such as body or data.text. Repeat to join several.",
        },
    ),
    "id": ("--id-column", {"metavar": "NAME", "help": "Column of the id."}),
    "label": (
        "--label-column",
        {
            "metavar": "NAME",
            "multiple": True,
            "help": "Column of the label. Repeat for tags, with a 0/1 column each.",
        },
    ),
    "lang": ("--lang-column", {"metavar": "NAME", "help": "Column of the language code."}),
    "language": (
        "--lang",
        {"metavar": "CODE", "help": "The documents' language, such as ht. Default: detected."},
    ),
    "encoding": ("--encoding", {"metavar": "NAME", "help": "Such as gb18030. Default: detected."}),
    "format": (
        "--input-format",
        {
            "metavar": "NAME",
            "help": "csv, tsv, jsonl, json, xlsx, parquet, sav, dta, html, mhtml, eml, pdf, docx, "
            "rtf, subtitles, warc, lines (a document a line) or document (a document a file). "
            "Default: detected.",
        },
    ),
    "strict": ("--strict", {"is_flag": True, "help": "Stop at the first unreadable record."}),
}


def input_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options, and pass them to the command as `reading`: keywords for `read`."""

    @wraps(command)
    def gathered(*arguments: Any, **options: Any) -> Any:
        reading = {keyword: options.pop(f"reading_{keyword}") for keyword in _OPTIONS}
        return command(*arguments, reading=reading, **options)

    decorated: Callable[..., Any] = gathered
    for keyword, (flag, settings) in reversed(_OPTIONS.items()):
        decorated = click.option(flag, f"reading_{keyword}", **settings)(decorated)
    return decorated
