from pathlib import Path

import polars as pl
import pytest

from dagsmith import InputError, candidate_sets, learn

CASES = Path(__file__).parents[1] / "cases"
DATA = CASES / "c00_data.csv"


def test_a_complete_table_holds_the_optimum_in_the_order_of_the_columns():
    table = candidate_sets(pl.read_csv(DATA).select(*"EDCBA"), score="bic")
    assert (table.names, table.complete) == (tuple("EDCBA"), True)
    assert learn(table).graph.arcs == (("A", "C"), ("B", "C"), ("C", "D"))


def test_the_parent_limit_is_kept_and_passed_on():
    table = candidate_sets(DATA, max_parents=1)
    assert all((families.parents[:, 1:] < 0).all() for families in table.families)
    assert learn(table).max_parents == 1


def test_local_scores_are_not_data():
    with pytest.raises(InputError, match="needs a table of data"):
        candidate_sets(CASES / "s03_no_dag.jkl")
