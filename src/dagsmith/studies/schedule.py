"""Doing the runs that a study still lacks, and what all studies ask of their inputs."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from dagsmith.runtime.cluster import connected
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath, read_bytes
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm
from dagsmith.search.registry import resolve_algorithm
from dagsmith.studies.ledger import Ledger, Row

Settings = dict[str, Any]
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Crew:
    """Each run gets one thread. `progress` hears how many are done, and of how many."""

    threads: int | None
    cluster: Any
    progress: Progress

    def carry_out(
        self,
        task: Callable[[Any, Settings, Run], Mapping[str, object]],
        shared: Any,
        plan: Sequence[Settings],
        ledger: Ledger,
    ) -> list[Row]:
        """A row for each of the plan's settings. After Ctrl-C, the ledger has what was done."""
        lacking = [settings for settings in plan if ledger.get(settings) is None]
        done = len(plan) - len(lacking)

        def work() -> None:
            nonlocal done
            for settings, measures in run.spread(task, shared, lacking):
                if not run.stopped:  # A run that the stop cut short would pass for a whole one.
                    ledger.add({**settings, **measures})
                    done += 1

        with connected(self.cluster) as workers:
            run = Run(threads=self.threads, cluster=workers)
            run.supervise(work, lambda: self.progress(done, len(plan)))
        if done < len(plan):
            raise KeyboardInterrupt
        return [row for settings in plan if (row := ledger.get(settings))]


def by_label(algorithms: Iterable[str | Algorithm]) -> dict[str, Algorithm]:
    """Settings go by their repr, so that two of one algorithm are told apart."""
    given = [algorithms] if isinstance(algorithms, str) else list(algorithms)
    if not given:
        raise InputError("a study needs at least one algorithm")
    return {_label(each): resolve_algorithm(each) for each in given}


def _label(algorithm: str | Algorithm) -> str:
    if isinstance(algorithm, str):
        return algorithm
    return algorithm.name if " at 0x" in repr(algorithm) else repr(algorithm)


def by_name(paths: FilePath | Iterable[FilePath]) -> dict[str, Path]:
    """Each file under its name without extensions."""
    found: dict[str, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        name = Path(path.name.removesuffix(".gz")).stem
        if found.setdefault(name, path) != path:
            raise InputError(f"{found[name]} and {path} have the same name: rename one")
    if not found:
        raise InputError("a study needs at least one file")
    return found


def digest(content: bytes | Path) -> str:
    """Part of a run's settings, so that a changed input is never taken for done."""
    raw = read_bytes(content) if isinstance(content, Path) else content
    return "sha" + hashlib.sha256(raw).hexdigest()[:10]


def file_name(label: str) -> str:
    return re.sub(r"[^\w.-]+", "_", label)[:100]
