import datetime
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import dagsmith

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture(scope="module")
def whole():
    generator = np.random.default_rng(0)
    is_tall = generator.random(400) < 0.5
    return pl.DataFrame(
        {
            "name": [f"person {number}" for number in range(400)],
            "day": [datetime.date(2020, 1, 1)] * 400,
            "kind": np.where(is_tall, "tall", "short"),
            "code": is_tall + 1,
            "height": np.round(generator.normal(150 + 40 * is_tall, 5)).astype(int),
        }
    )


def holed(frame):
    row = pl.int_range(pl.len()) % 10
    names = ["kind", "code", "height"]
    return frame.with_columns(pl.when(row != at).then(name) for at, name in enumerate(names))


@pytest.mark.parametrize("score", [None, "bic"])
def test_holes_are_filled_and_nothing_else_changes(whole, score):
    found = dagsmith.impute(holed(whole), score=score)
    frame = found.to_polars()
    assert found.filled == {"kind": 40, "code": 40, "height": 40}
    assert frame.drop("height").equals(whole.drop("height"))
    misses = (frame["height"] - whole["height"]).abs().to_numpy().reshape(-1, 10)
    assert misses[:, 2].mean() < 6 and not np.delete(misses, 2, axis=1).any()
    assert frame["height"].dtype == pl.Int64


def test_a_file_keeps_its_other_columns(whole, tmp_path):
    holed(whole).write_csv(tmp_path / "in.csv", separator=";", null_value="?")
    found = dagsmith.impute(tmp_path / "in.csv")
    dagsmith.write(found, tmp_path / "out.csv")
    again = pl.read_csv(tmp_path / "out.csv", try_parse_dates=True)
    assert again.drop("height").equals(whole.drop("height"))
    with pytest.raises(dagsmith.InputError, match="it is an input"):
        dagsmith.write(found, tmp_path / "in.csv")


def test_draws_keep_the_spread_and_impossible_rows_stay_as_they_are():
    network = dagsmith.read_network(CASES / "n09_queries.bif")
    rows = {"U": ["t"] * 401, "X": ["t"] * 400 + ["f"], "Y": [None] * 401}
    guessed, drawn = (dagsmith.impute(rows, network, draw=draw) for draw in (False, True))
    assert guessed.frame["Y"].to_list() == ["t"] * 400 + [None]
    assert (drawn.frame["Y"] == "t").mean() == pytest.approx(0.8, abs=0.06)
    assert "1 cell stayed missing" in drawn.notes[0]


def test_a_table_with_holes_in_a_column_of_many_states():
    labels = [f"s{row % 12}" for row in range(600)]
    table = dagsmith.read_table({"copy": labels, "holed": [None, *labels[1:]]})
    assert dagsmith.impute(table, algorithm="hc").frame["holed"][0] == "s0"
