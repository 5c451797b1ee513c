"""How much memory a solver may take."""

import re
import sys
from contextlib import suppress
from pathlib import Path

lazy import psutil

from dagsmith.runtime.errors import InputError, check_amount

_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40, "": 2**20}
_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])i?b?)?\s*", re.IGNORECASE)

# A container's limit and use, in the two versions of Linux's control groups.
_CONTROL_FILES = [
    ("memory.max", "memory.current"),
    ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes"),
]

# Small problems are solved even under a limit that Python and the compiler already pass.
LEAST_ALLOWANCE = 2**25


def parse_size(size: float | str) -> float:
    """Bytes, from a number of megabytes or a text such as "1.5G"."""
    if not isinstance(size, str):
        check_amount("the memory limit", size)
        return size * _UNITS[""]
    if not (match := _SIZE.fullmatch(size)) or not float(match[1]):
        raise InputError(f"the memory limit must be a size such as 500M or 2G, not {size!r}")
    return float(match[1]) * _UNITS[(match[2] or "").lower()]


def allowance(limit: float | None) -> float:
    """The bytes still to be had under a limit on the whole process; else half of those free."""
    used, free = psutil.Process().memory_info(), float(psutil.virtual_memory().available)
    for most, current in _CONTROL_FILES:
        with suppress(OSError, ValueError):
            texts = (Path("/sys/fs/cgroup", name).read_text() for name in (most, current))
            most_bytes, current_bytes = map(int, texts)
            # That use includes cached files, which give way.
            free = min(free, max(most_bytes - current_bytes, most_bytes / 2 - used.rss))
    if sys.platform == "linux" and (space := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free = min(free, space - used.vms)
    return max(free / 2 if limit is None else min(limit - used.rss, 0.9 * free), LEAST_ALLOWANCE)
