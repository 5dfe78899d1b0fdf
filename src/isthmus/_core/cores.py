"""How many cores this process may use."""

import os


def usable_cores() -> int:
    """Those that it is allowed on, or fewer if OMP_NUM_THREADS says so."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(allowed or 1, int(limit))) if limit.isdigit() else allowed or 1
