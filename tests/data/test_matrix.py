import numpy as np
import pytest

from dagsmith.data.matrix import to_matrix
from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError


def test_discrete_variables_are_sorted_by_name():
    matrix = to_matrix(read_table({"b": ["z", "x", "y"], "a": [1, 0, 1], "empty": [None] * 3}))
    assert (matrix.names, matrix.kind, matrix.arities.tolist()) == (("a", "b"), "discrete", [2, 3])
    assert matrix.values.tolist() == [[1, 0, 1], [2, 0, 1]]
    assert matrix.values.dtype == matrix.arities.dtype == np.int32


def test_continuous_values_are_laid_out_by_variable():
    array = np.random.default_rng(0).normal(size=(30, 3))
    matrix = to_matrix(read_table(array))
    assert (matrix.kind, matrix.arities.tolist()) == ("continuous", [0, 0, 0])
    assert matrix.values.flags.c_contiguous
    np.testing.assert_array_equal(matrix.values, array.T, strict=True)


def test_a_table_without_variables_cannot_be_learnt_from():
    with pytest.raises(InputError, match=r"no column to learn from.*'a'.*identifier"):
        to_matrix(read_table({"a": range(50)}))
