"""The study's instances: local scores, which as in the paper are computed beforehand."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import dagsmith
from dagsmith.candidates.table import ScoreTable
from dagsmith.formats.scores import SCORE_READERS
from dagsmith.runtime.files import format_suffix
from dagsmith.studies.schedule import digest, file_name


class SizeClass(NamedTuple):
    """Those of the Bayesian Network Repository, with cut-offs in seconds that suit a laptop."""

    name: str
    most_variables: float
    cutoffs: tuple[float, ...]


SIZE_CLASSES = (
    SizeClass("small", 20, (0.01, 0.1, 0.5)),
    SizeClass("medium", 60, (0.03, 0.3, 1.5)),
    SizeClass("large", 100, (0.3, 1.5, 5.0)),
    SizeClass("very large", 1000, (0.3, 1.5, 5.0)),
    SizeClass("massive", float("inf"), (0.3, 1.5, 5.0)),
)
# A wider table cannot be listed completely, and gets about so many sets for each variable.
_WIDEST_COMPLETE, _USUAL_BUDGET = 60, 300


class Instance(NamedTuple):
    name: str
    score: str
    digest: str
    table: ScoreTable

    @property
    def size_class(self) -> SizeClass:
        return next(each for each in SIZE_CLASSES if len(self.table.names) <= each.most_variables)


def instances_in(
    name: str, path: Path, scores: Sequence[str], folder: Path, options: dict[str, Any]
) -> Iterator[Instance]:
    """A score file is one instance. A table gives one for each score, kept in the folder."""
    if format_suffix(path) in SCORE_READERS:
        table = dagsmith.read_scores(path)
        named = f"{table.score_name} {name}".lower()
        score = next((each for each in ("bdeu", "bic") if each in named), "listed")
        yield Instance(name, score, digest(path), table)
        return
    listing = {key: options[key] for key in ("max_parents", "budget")}
    reading = {key: value for key, value in options.items() if key not in listing}
    for score in scores:
        key = digest(f"{digest(path)} {score} {sorted(options.items())}".encode())
        saved = folder / f"{file_name(name)}_{key}.jkl.gz"
        if not saved.exists():
            data = dagsmith.read_table(path, **reading)
            if len(data.variables) > _WIDEST_COMPLETE:
                listing["budget"] = listing["budget"] or _USUAL_BUDGET
            sets = dagsmith.candidate_sets(data, score=score, **listing)
            if sets.status == "interrupted":
                raise KeyboardInterrupt
            dagsmith.write(sets, saved)
        yield Instance(f"{name}_{score}", score, key, dagsmith.read_scores(saved))
