import psutil
import pytest

from dagsmith import InputError
from dagsmith.runtime.memory import allowance, parse_size


@pytest.mark.parametrize("size", [1536, "1536", "1536M", "1.5g", " 1.5 GB", "1.5GiB"])
def test_sizes_as_people_type_them(size):
    assert parse_size(size) == 1.5 * 2**30


@pytest.mark.parametrize("size", [0, "0G", "-1G", "lots", "1,5G", float("nan")])
def test_other_sizes_are_refused(size):
    with pytest.raises(InputError, match="memory limit"):
        parse_size(size)


def test_no_limit_grants_more_than_the_machine_has():
    assert allowance(None) < allowance(2.0**60) < psutil.virtual_memory().total
