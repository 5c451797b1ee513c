"""Filling in missing cells."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

from dagsmith.api.arguments import as_network, files_among
from dagsmith.api.learning import USUAL_ALGORITHM, Learning, split_learning
from dagsmith.data.filling import filled_frame
from dagsmith.data.read import RowReading, read_rows, read_sheet, read_table
from dagsmith.data.variable import Variable
from dagsmith.data.wording import counted
from dagsmith.learning.options import ScoreLike
from dagsmith.network.estimates import Estimator
from dagsmith.network.imputing import impute_columns
from dagsmith.network.network import Network
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import FilePath
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm


@dataclass(frozen=True, kw_only=True)
class Imputation:
    filled: dict[str, int]
    """By column: how many cells were."""
    network: Network
    notes: tuple[str, ...]
    frame: Any = field(repr=False)
    inputs: tuple[Path, ...] = field(repr=False)

    def to_polars(self) -> Any:
        """Every row and column of the source, in its order."""
        return self.frame

    def to_pandas(self) -> Any:
        """This needs pandas and pyarrow."""
        return self.frame.to_pandas()


def impute(
    data: Any,
    network: Network | FilePath | None = None,
    *,
    draw: bool = False,
    algorithm: str | Algorithm = USUAL_ALGORITHM,
    score: ScoreLike = None,
    time_limit: float | None = None,
    threads: int | None = None,
    **options: Unpack[Learning],
) -> Imputation:
    """Fill each missing cell with its likeliest state or its mean, given the rest of its row.

    Args:
        network: By default, one is learnt from the table and fitted to it.
        draw: Draw the cells from their posterior instead, by `seed`, which keeps their spread.
        algorithm, score, time_limit, threads, options: As for `learn`.
    """
    learner, reading = split_learning(algorithm, score, options)
    run, header = Run(time_limit, threads), reading.pop("header", True)
    sheet = read_sheet(data, header, lambda _: True, reading.pop("sheet", None))
    if network is None:
        result = learner.learn(read_table(sheet, **reading), run)
        if result.status == "interrupted":
            raise KeyboardInterrupt
        model = result.fit(Estimator())
    else:
        model = as_network(network)
    marks: Any = {key: reading.get(key) for key in reading if key in RowReading.__annotations__}
    known = read_rows(sheet, model.variables.values(), **marks)
    if known.strays:
        raise InputError("\n".join(known.strays))
    guesses = impute_columns(model, known.columns, learner.seed if draw else None)
    cut = [Variable(name) for name, column in known.columns.items() if column.bins]
    numbers = read_rows(sheet, cut, **marks).columns if cut else {}
    # A column that holds the intervals' labels has no numbers to keep.
    columns = known.columns | {
        name: each for name, each in numbers.items() if each.missing == known.columns[name].missing
    }
    filled = {name: int((values == values).sum()) for name, values in guesses.items()}
    notes = model.notes if network is None else ()
    if left := sum(map(len, guesses.values())) - sum(filled.values()):
        notes += (f"{counted(left, 'cell')} stayed missing, in rows that the network rules out",)
    return Imputation(
        filled=filled,
        network=model,
        notes=notes,
        frame=filled_frame(data, sheet, columns, guesses),
        inputs=(*model.inputs, *files_among(data, options.get("knowledge"))),
    )
