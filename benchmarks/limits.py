"""Small files that stand for huge ones, read under a cap of 1.5 GB: python -m benchmarks.limits"""

import sys
import tempfile
import zipfile
import zlib
from functools import partial
from pathlib import Path

import pyarrow.parquet
import xlsxwriter

from benchmarks.cost import cost
from isthmus._core.limits import WHOLE_SIZE

READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
import isthmus
try:
    problems = [document.problem for document in isthmus.read(sys.argv[1])]
    print(problems[-1] or f"Documents read: {len(problems):,}.")
except isthmus.Error as error:
    print(error)
"""
SENTENCE = "The bank cut its interest rates today, and the team won the final match again. "


def far_cells(path: Path, sheets: int) -> None:
    with xlsxwriter.Workbook(path) as book:
        for _ in range(sheets):
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["text", SENTENCE])
            sheet.write(999_000, 19, "stray")


def repeated_cells(path: Path, rows: int) -> None:
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        package.writestr(
            "content.xml",
            f'<table:table table:name="S"><table:table-row table:number-rows-repeated="{rows}">'
            f'<table:table-cell office:value-type="string"><text:p>{SENTENCE * 400}</text:p>'
            "</table:table-cell></table:table-row></table:table>",
        )


def long_pdf(path: Path, pages: int) -> None:
    """21 million characters, on pages that share their content."""
    lines = b"(%s) Tj T* " % SENTENCE.encode() * (21_000_000 // len(SENTENCE) // pages)
    packed = zlib.compress(b"BT /F 8 Tf 10 TL 20 780 Td %s ET" % lines, 9)
    kids = b" ".join(b"%d 0 R" % (4 + number) for number in range(pages))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, pages),
        b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(packed), packed),
        *[
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 3 0 R"
            b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>"
        ]
        * pages,
    ]
    body = b"".join(b"%d 0 obj %s endobj\n" % pair for pair in enumerate(objects, 1))
    path.write_bytes(b"%%PDF-1.4\n%strailer<</Root 1 0 R>>\n%%%%EOF" % body)


def repeated(path: Path, start: str, piece: str, size: int) -> None:
    block = (piece * (1_000_000 // len(piece))).encode()
    with path.open("wb") as file:
        file.writelines([start.encode(), *[block] * (size // len(block) + 1)])


def empty_paragraphs(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", f'<d xmlns="w">{"<p/>" * 7_000_000}</d>')


def shared_text(path: Path) -> None:
    column = pyarrow.DictionaryArray.from_arrays([0] * 1_000, [SENTENCE * 30_000])
    pyarrow.parquet.write_table(pyarrow.table({"text": column}), path, store_schema=False)


ITEM = '  {\n   "text": "😀"\n  },\n'
FILES = {
    "far-cell.xlsx": partial(far_cells, sheets=1),
    "far-cells.xlsx": partial(far_cells, sheets=8),
    "repeated-cells.ods": partial(repeated_cells, rows=200_000),
    "fewer-repeated-cells.ods": partial(repeated_cells, rows=10_000),
    "one-page.pdf": partial(long_pdf, pages=1),
    "many-pages.pdf": partial(long_pdf, pages=4_000),
    "indented.json": partial(repeated, start='{\n "data": [\n', piece=ITEM, size=WHOLE_SIZE),
    "one-line.json": partial(repeated, start='{"data": [', piece='{"a": 1},', size=WHOLE_SIZE),
    "commas.csv": partial(repeated, start="text", piece=",", size=15_000_000),
    "nested.html": partial(repeated, start="", piece="<div>", size=14_000_000),
    "braces.rtf": partial(repeated, start="{\\rtf1", piece="{", size=90_000_000),
    "paragraphs.docx": empty_paragraphs,
    "shared-text.parquet": shared_text,
}


def main() -> None:
    print("| File | CPU seconds | Peak MB | Result |\n|---|---|---|---|")
    for name, write in FILES.items():
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder, name))
            run = cost(sys.executable, "-c", READ, path)
        result = run.output.strip().removeprefix(f"{path}: ")
        print(f"| {name} | {run.cpu_seconds:.1f} | {run.megabytes:.0f} | {result} |", flush=True)


if __name__ == "__main__":
    main()
