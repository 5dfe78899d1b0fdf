"""Readers and writers. A format's library is imported only when a file needs it."""

from isthmus._formats.files import find_files
from isthmus._formats.outputs.overwriting import check_distinct, check_replaceable
from isthmus._formats.outputs.writers import check_output, writing
from isthmus._formats.pages.extraction import page_text
from isthmus._formats.reading import Reader, read, read_rows
from isthmus._formats.tables.columns import as_text, find_column
from isthmus._formats.tally import Tally, answer_row, with_columns

__all__ = [
    "Reader",
    "Tally",
    "answer_row",
    "as_text",
    "check_distinct",
    "check_output",
    "check_replaceable",
    "find_column",
    "find_files",
    "page_text",
    "read",
    "read_rows",
    "with_columns",
    "writing",
]
