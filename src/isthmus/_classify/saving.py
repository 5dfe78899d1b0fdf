"""A model's file: its format, the older ones, and the way from it to its lexicons."""

import os
from pathlib import Path

from isthmus._classify.choices import as_names
from isthmus._classify.task import Task
from isthmus._core.archive import State

FORMAT_VERSION = 3


def seen_from(folder: Path, lexicon: str) -> str:
    """A relative path tells little about its owner, and holds when both files move together."""
    if not Path(lexicon).is_file() or Path(lexicon).resolve().drive != folder.resolve().drive:
        return Path(lexicon).name
    return Path(os.path.relpath(Path(lexicon).resolve(), folder.resolve())).as_posix()


def found_from(folder: Path, lexicon: str) -> str:
    """Where it was when the model was saved, or else beside the model, or else here."""
    name = Path(lexicon).name
    return next((str(x.resolve()) for x in (folder / lexicon, folder / name) if x.is_file()), name)


def from_format_1(state: State) -> State:
    settings, summary = dict(state["settings"]), state["summary"]
    settings["encoders"] = as_names(settings.pop("encoder"))
    added = {"kind": "classes", "examples": sum(summary["labels"].values()), "corrections": 0}
    return state | {
        "format_1": True,
        "settings": settings,
        "task": Task("classes", list(summary["labels"])).state(),
        "summary": summary | added | {"sampled": False, "encoders": [], "fitting_share": None},
    }
