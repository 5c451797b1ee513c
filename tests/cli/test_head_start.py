from argparse import Namespace

import psutil

from dagsmith.cli.head_start import head_start
from dagsmith.runtime.compile import kernel


def helpers():
    children = psutil.Process().children()
    return [each for each in children if "compile_auto" in " ".join(each.cmdline())]


def test_one_helper_starts_at_the_first_compilation_and_ends_with_the_job(monkeypatch, tmp_path):
    monkeypatch.setattr("dagsmith.runtime.cache.cache_folder", lambda: tmp_path)

    @kernel
    def doubled(number):
        return 2 * number

    with head_start(Namespace(algorithm="auto", threads=2)):
        assert not helpers()
        assert (doubled(1), doubled(1.5)) == (2, 3.0)
        [helper] = helpers()
    assert not helper.is_running()
