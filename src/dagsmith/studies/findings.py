"""What a study returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dagsmith.runtime.files import write_whole


@dataclass(frozen=True)
class Findings:
    report: str = field(repr=False)
    """The tables and answers, as text."""
    summary: list[dict[str, Any]] = field(repr=False)
    """The figures in those tables, as tidy records."""
    outputs: tuple[Path, ...]


def publish(
    folder: Path, report: str, summary: list[dict[str, Any]], pictures: Mapping[str, bytes]
) -> Findings:
    files = {"report.txt": f"{report}\n".encode(), **pictures}
    for name, content in files.items():
        write_whole(folder / name, content)
    return Findings(report, summary, tuple(folder / name for name in ("runs.csv", *files)))
