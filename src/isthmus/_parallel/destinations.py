"""Where a run may write. Each check comes before any long work."""

from collections.abc import Sequence
from pathlib import Path

from isthmus._core.atomic import check_writable
from isthmus._core.errors import Error
from isthmus._formats import check_distinct, check_output, check_replaceable
from isthmus._formats.files import STDIN, File


def is_folder(output: str) -> bool:
    """One that exists, or a new name that ends in a slash or has no suffix."""
    path = Path(output)
    is_new = output != "-" and not path.suffix and not path.exists()
    return path.is_dir() or output.endswith(("/", "\\")) or is_new


def is_file(output: str) -> bool:
    """Not standard output, a pipe or a device."""
    return output != "-" and (Path(output).is_file() or not Path(output).exists())


def check_destination(
    output: str | None, inputs: Sequence[str], files: Sequence[File], *used: str
) -> None:
    """`files` are to be labelled. `used` names whatever else may be a file that the run reads."""
    if output is None or not is_folder(output):
        check_output(output, [*inputs, *filter(_exists, used)])
        return
    folder = Path(output)
    if folder.is_file():
        raise Error(f"{folder} is a file. Name a folder, or leave out the last slash.")
    check_writable(folder / "shard" if folder.is_dir() else folder)
    real = folder.resolve()
    homes = (Path(file.path).resolve().parent for file in files if file.path != STDIN)
    if (real.exists() and real in homes) or any(
        real.is_relative_to(Path(x).resolve()) for x in inputs
    ):
        raise Error(
            f"{folder} holds inputs, or is inside one. Name another folder for the outputs."
        )


def check_side_outputs(
    output: str | None, others: Sequence[str | None], inputs: Sequence[str], *used: str
) -> None:
    """A model or a report must not replace an input, the answers, or each other."""
    for other in filter(None, others):
        check_replaceable(other, [*inputs, *filter(_exists, used)])
    check_distinct(output, *others)


def _exists(name: str) -> bool:
    return Path(name).exists()
