import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import NumbaError

import dagsmith
from dagsmith.runtime.compile import kernel

PROBE = """
from dagsmith.runtime.chance import scramble
from dagsmith.runtime.compile import kernel

@kernel
def probe():
    return scramble(1)
"""
RUN = "from dagsmith.probe import probe; print(probe(), sum(probe.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    shutil.copytree(Path(dagsmith.__file__).parent, tmp_path / "dagsmith")
    (tmp_path / "dagsmith/probe.py").write_text(PROBE)
    return tmp_path


def run_probe(package, cache):
    environment = os.environ | {"DAGSMITH_CACHE_DIR": str(cache)}
    output = subprocess.check_output([sys.executable, "-c", RUN], cwd=package, env=environment)
    return tuple(map(int, output.split()))


def test_the_cache_is_used_until_a_routine_in_another_file_changes(package):
    value, hits = run_probe(package, package / "cache")
    assert hits == 0
    assert run_probe(package, package / "cache") == (value, 1)
    routine = package / "dagsmith/runtime/chance.py"
    routine.write_text(routine.read_text().replace("np.uint64(31)", "np.uint64(29)"))
    assert run_probe(package, package / "cache")[0] != value


def test_kernels_run_without_a_writable_cache(package):
    assert run_probe(package, package / "dagsmith/probe.py/cache")[1] == 0


def test_kernels_keep_no_reference_counts_and_so_cannot_allocate():
    @kernel
    def allocate():
        return np.zeros(3).sum()

    with pytest.raises(NumbaError, match="returning of array"):
        allocate()
