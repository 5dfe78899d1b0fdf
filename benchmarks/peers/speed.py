"""A whole first run, with nothing cached but the models: python -m benchmarks.peers.speed TASK

`--earlier SRC` adds another release, from its src folder. The peer only encodes, with no torch.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.cost import ISTHMUS, cost
from isthmus._models.encoders.spec import DEFAULT

ENCODE = """import sys
from pathlib import Path
from benchmarks.peers.encoder import encoded
from benchmarks.tasks import rows
encoded([x["text"] for name in sys.argv[2:] for x in rows(Path(name))], sys.argv[1])"""


def cold(name: str, *command: object, **environment: str) -> None:
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, ISTHMUS_CACHE=cache, **environment),
    ):
        print(f"{name}: {cost(*command).cpu_seconds:.1f} s on one core", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path)
    parser.add_argument("--earlier", metavar="SRC")
    options = parser.parse_args()
    files = options.task / "train.jsonl", options.task / "target.jsonl"
    for method in ("auto", "fast"):
        cold(method, *ISTHMUS, "classify", *files, "--method", method, "--jobs", 1)
    if options.earlier:
        cold("auto, earlier", *ISTHMUS, "classify", *files, "--jobs", 1, PYTHONPATH=options.earlier)
    cold(DEFAULT[1].name, sys.executable, "-c", ENCODE, DEFAULT[1].name, *files)


if __name__ == "__main__":
    main()
