import gc

import psutil
import pytest

from dagsmith import InputError, learn
from dagsmith.criteria.criterion import Criterion
from dagsmith.runtime.memory import allowance, parse_size
from dagsmith.search.exact.part import Part
from tests.twins import discrete_sample


@pytest.mark.parametrize("size", [1536, "1536", "1536M", "1.5g", " 1.5 GB", "1.5GiB"])
def test_sizes_as_people_type_them(size):
    assert parse_size(size) == 1.5 * 2**30


@pytest.mark.parametrize("size", [0, "0G", "-1G", "lots", "1,5G", float("nan")])
def test_other_sizes_are_refused(size):
    with pytest.raises(InputError, match="memory limit"):
        parse_size(size)


def test_no_limit_grants_more_than_the_machine_has():
    assert allowance(None) < allowance(2.0**60) < psutil.virtual_memory().total


@pytest.mark.parametrize("algorithm", ["auto", "mmhc"])
def test_a_search_frees_its_arrays_without_the_collector(algorithm):
    def count_alive():
        return sum(issubclass(type(each), Criterion | Part) for each in gc.get_objects())

    table = discrete_sample(0, [2] * 6, 100)
    learn(table, algorithm=algorithm)  # Compiling leaves cycles of its own.
    gc.collect()
    gc.disable()
    try:
        before = count_alive()
        learn(table, algorithm=algorithm)
        assert count_alive() == before
    finally:
        gc.enable()
