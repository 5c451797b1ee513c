import gzip
import io
import tracemalloc
import zipfile

import pytest

from dagsmith.data import limits
from dagsmith.runtime import files
from dagsmith.runtime.errors import InputError
from tests.data.reading import workbook

TEXT = "a,b,c,d\n" + "".join(f"{row % 2},{row % 3},{row % 4},{row % 5}\n" for row in range(60))


@pytest.mark.parametrize("what", ["rows", "columns", "cells", "states", "line_bytes"])
def test_each_limit(read_csv, monkeypatch, what):
    monkeypatch.setattr(limits, f"MAX_{what.upper()}", 3)
    with pytest.raises(InputError, match=f"limit of 3( {what.removeprefix('line_')}|:)"):
        read_csv(TEXT)


def test_rows_are_refused_before_the_rest_is_read(read_csv, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 500)
    monkeypatch.setattr(files, "_BLOCK", 1000)
    with pytest.raises(InputError, match="limit of 500 rows"):
        read_csv("a,b\n" + "x,y\n" * 2000 + "\0")


@pytest.mark.parametrize("separator", ", ")
def test_too_many_columns(read_csv, separator):
    with pytest.raises(InputError, match="limit of 100,000 columns"):
        read_csv((separator.join("a" * 100_001) + "\n") * 2)


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", content)
    return file.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_a_bomb_is_refused_before_it_is_unpacked(read_csv, monkeypatch, pack):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED", 0)
    read_csv(workbook(Data={"A1": ["x"], "A2": [1], "A3": [2]}))  # Imports take memory too.
    size = 2**25
    bomb = pack(bytes(size))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 300 times"):
            read_csv(bomb)
        assert tracemalloc.get_traced_memory()[1] < size / 2
    finally:
        tracemalloc.stop()


def test_an_archive_that_understates_its_size(read_csv):
    raw, size = zipped(bytes(10**6)), (10**6).to_bytes(4, "little")
    with pytest.raises(InputError, match="damaged"):
        read_csv(raw.replace(size, (10).to_bytes(4, "little")))


def test_a_stray_cell_in_the_far_corner_of_a_sheet(read_csv):
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read_csv(workbook(Data={"A1": ["x"], "XFD1048576": [1]}))
