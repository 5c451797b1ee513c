"""What the benchmarks share: racing to a score, timing a process, and printing a table."""

import gc
import gzip
import json
import math
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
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


def best_seconds(task: Callable[[], object], repeats: int = 5) -> float:
    return min(timeit.repeat(task, "gc.enable()", number=1, repeat=repeats, globals={"gc": gc}))


def in_r(rscript: str, setup: str, *tasks: str, repeats: int = 5) -> list[float]:
    """The best seconds of each R expression, with bnlearn loaded."""
    timed = (
        f"cat(min(replicate({repeats}, {{t <- Sys.time(); {task}; "
        'as.numeric(Sys.time() - t, units="secs")})), "")'
        for task in tasks
    )
    program = "; ".join(["library(bnlearn)", setup, *timed])
    done = subprocess.run([rscript, "-e", program], capture_output=True, text=True, check=True)
    return [float(each) for each in done.stdout.split()]


def print_ratio(task: str, peer: str, theirs: float, ours: float) -> None:
    times = (f"{each:.3g} s" if each >= 1 else f"{1000 * each:.3g} ms" for each in (theirs, ours))
    print_row(task, peer, *times, f"{theirs / ours:.1f}")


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
