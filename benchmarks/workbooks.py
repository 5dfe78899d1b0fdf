"""`predict` on xlsx beside CSV: python -m benchmarks.workbooks DATA [--model MODEL]"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import xlsxwriter

from benchmarks.cost import ISTHMUS, cost
from benchmarks.reading import articles, write_articles


def write_as_excel(path: Path, data: Path, count: int) -> Path:
    """Excel keeps the texts in a table of their own. Most libraries put them in the cells."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        for number, row in enumerate(articles(data, count), 1):
            sheet.write_string(number, 0, row["id"])
            sheet.write_string(number, 1, row["text"])
    return path


def compare(folder: Path, data: Path, model: Path | None, count: int, rounds: int) -> None:
    if model is None:
        task, model = data / "classify/bbc-thucnews", folder / "model"
        fit = ("classify", task / "train.jsonl", task / "target.jsonl", "--method", "fast")
        cost(*ISTHMUS, *fit, "--save", model)
    files = {
        "CSV": write_articles(folder / "a.csv", data, count),
        "xlsx, as Excel writes it": write_as_excel(folder / "a.xlsx", data, count),
        "xlsx, texts in the cells": write_articles(folder / "b.xlsx", data, count),
    }
    predict = (*ISTHMUS, "predict", model, "--jobs", 1)
    runs = [[cost(*predict, path) for path in files.values()] for _ in range(rounds)]
    print(
        f"| {count:,} articles | CPU seconds | To CSV | Seconds | To CSV |\n|---|---|---|---|---|"
    )
    for place, name in enumerate(files):
        assert all(run[place].output == run[0].output for run in runs)
        figures = [
            figure
            for measure in ("cpu_seconds", "seconds")
            for figure in (
                median(getattr(run[place], measure) for run in runs),
                median(getattr(run[place], measure) / getattr(run[0], measure) for run in runs),
            )
        ]
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, help="a saved fast model; else one is fitted")
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=5)
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch), **vars(parser.parse_args()))
