"""What the benchmarks share: racing to a score, timing a process, and printing a table."""

import gzip
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import dagsmith


class Finished(NamedTuple):
    seconds: float
    gigabytes: float
    output: str

    @property
    def result(self) -> dict[str, Any]:
        return json.loads(self.output)


def seconds_to_reach(trace: Iterable[Sequence[Any]], target: float) -> float:
    return next((seconds for seconds, score, *_ in trace if score >= target), math.inf)


def race(source: Any, target: float, **options: Any) -> float:
    """Seconds of search on one thread until `target`; infinite if the time limit comes first."""
    result = dagsmith.learn(
        source, threads=1, callback=lambda best: best.score >= target, **options
    )
    return seconds_to_reach(result.trace, target)


def command(*arguments: object, **environment: str) -> Finished:
    """Run the command line as a process of its own."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "dagsmith", *map(str, arguments)],
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=os.environ | environment,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        return Finished(seconds, usage.ru_maxrss / 1e6, output.read())


def unzipped(path: Path, folder: Path) -> Path:
    plain = folder / path.stem
    plain.write_bytes(gzip.decompress(path.read_bytes()))
    return plain


def shuffled_codes(path: Path, seed: int = 0) -> np.ndarray:
    """A table of integers with no header, its columns in random order."""
    codes = np.loadtxt(path, delimiter=",", dtype=np.int16)
    return codes[:, np.random.default_rng(seed).permutation(codes.shape[1])]


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
