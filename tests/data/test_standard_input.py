import gzip
import io
import json
import subprocess
import sys

import pytest

from dagsmith.api.arguments import files_among
from dagsmith.data.read import read_table
from dagsmith.runtime.errors import InputError
from tests.data.reading import CASES, content


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "name", ["t16_spreadsheet_bom.csv", "t21_typed.parquet", "t22_workbook.xlsx"]
)
def test_any_format_can_be_piped(monkeypatch, name, pack):
    raw = pack((CASES / name).read_bytes())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
    assert content(read_table("-")) == content(read_table(CASES / name))


@pytest.mark.parametrize("stream", [None, io.TextIOWrapper(io.BytesIO())])
def test_nothing_to_read(monkeypatch, stream):
    monkeypatch.setattr(sys, "stdin", stream)
    with pytest.raises(InputError, match=r"standard input: it is (empty|closed)"):
        read_table("-")


def test_a_real_pipe():
    command = [sys.executable, "-m", "dagsmith", "describe", "-", "--json"]
    assert json.loads(subprocess.check_output(command, input=b"a,b\nx,1\ny,1\nx,2\n"))["rows"] == 3
    assert files_among("-") == ()
