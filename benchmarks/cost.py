"""The time and memory of a command."""

import json
import os
import resource
import subprocess
import sys
import time
from typing import NamedTuple

ISTHMUS = (sys.executable, "-m", "isthmus")


class Cost(NamedTuple):
    """`megabytes` is the peak of the largest process."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def cost(*command: object, threads: int = 1) -> Cost:
    """Measured from a fresh, small process, since a child's peak starts at its parent's size."""
    limits = dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), str(threads)
    )
    arguments = [sys.executable, "-m", __name__, *map(str, command)]
    return Cost(*json.loads(subprocess.check_output(arguments, env=os.environ | limits)))


if __name__ == "__main__":
    started = time.perf_counter()
    result = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if result.returncode:
        sys.exit(result.stderr)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(json.dumps([seconds, used.ru_utime + used.ru_stime, megabytes, result.stdout]))
