import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import NumbaError

import dagsmith
from dagsmith.cli.main import main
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


def test_a_damaged_file_is_compiled_again(package):
    value, _ = run_probe(package, package / "cache")
    [saved] = (package / "cache").iterdir()
    saved.write_bytes(saved.read_bytes()[:-100])
    assert run_probe(package, package / "cache") == (value, 0)
    assert run_probe(package, package / "cache") == (value, 1)


def test_processes_that_start_at_once_keep_their_signatures_apart(package):
    (package / "dagsmith/probe.py").write_text(
        PROBE.replace("()", "(x)").replace("(1)", "(1) * 0 + x")
    )
    environment = os.environ | {"DAGSMITH_CACHE_DIR": str(package / "cache")}

    def start(argument):
        command = [sys.executable, "-c", RUN.replace("probe()", f"probe({argument})")]
        return subprocess.Popen(command, cwd=package, env=environment, stdout=subprocess.PIPE)

    for _ in range(2):
        outputs = [each.communicate()[0].split() for each in [start(2), start(2.5), start(2)]]
        assert [value for value, _ in outputs] == [b"2", b"2.5", b"2"]
    assert [hits for _, hits in outputs] == [b"1"] * 3


def test_compiling_ahead_needs_a_folder(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr("dagsmith.api.precompile.cache_folder", lambda: tmp_path / "file/cache")
    assert main(["compile"]) == 2
    assert "DAGSMITH_CACHE_DIR" in capsys.readouterr().err
