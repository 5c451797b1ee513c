import gzip
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith.runtime import files
from dagsmith.runtime.errors import InputError
from dagsmith.runtime.files import decode, format_suffix, read_bytes, read_text, write_whole


@pytest.mark.parametrize(
    ("name", "suffix"), [("a.CSV", ".csv"), ("a.b.Jkl.GZ", ".jkl"), ("a.gz", ""), ("x.y/a", "")]
)
def test_format_suffix(name, suffix):
    assert format_suffix(name) == suffix


def test_gzip_is_recognised_by_content(tmp_path):
    (tmp_path / "a.csv").write_bytes(gzip.compress(b"text"))
    assert read_text(tmp_path / "a.csv") == "text"


@pytest.mark.parametrize("damage", [lambda raw: raw[:-9], lambda raw: raw[:12] + b"\xff" * 30])
def test_damaged_gzip_is_named(tmp_path, damage):
    (tmp_path / "a.gz").write_bytes(damage(gzip.compress(bytes(range(200)))))
    with pytest.raises(InputError, match=r"a\.gz.*cut off or corrupt"):
        read_bytes(tmp_path / "a.gz")


def test_missing_file_and_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"absent.*no such file"):
        read_bytes(tmp_path / "absent")
    with pytest.raises(InputError, match="folder"):
        read_bytes(tmp_path)


def test_decompressed_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    write_whole(tmp_path / "a.gz", bytes(1001))
    with pytest.raises(InputError, match=r"a\.gz.*limit of 1,000"):
        read_bytes(tmp_path / "a.gz")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    words=st.lists(
        st.sampled_from(["yes,no\n", "the house;", "1.25 ", "größe ", "°C ", "€;£", "São ", "é,"]),
        max_size=200,
    )
)
def test_text_is_decoded(encoding, words):
    text = "".join(words)
    assert decode(text.encode(encoding)) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(InputError, match="not text"):
        decode(b"\x81\x8d\x90")


def test_gzip_is_written_reproducibly(tmp_path):
    for name in ("a.gz", "b.GZ"):
        write_whole(tmp_path / name, b"content")
    raw = (tmp_path / "a.gz").read_bytes()
    assert raw == (tmp_path / "b.GZ").read_bytes()
    assert raw[4:8] == bytes(4)
    assert gzip.decompress(raw) == b"content"


def test_permissions_are_the_usual_ones_or_those_of_the_old_file(tmp_path):
    plain, whole = tmp_path / "plain", tmp_path / "whole"
    plain.write_bytes(b"")
    write_whole(whole, b"")
    assert whole.stat().st_mode == plain.stat().st_mode
    whole.chmod(0o600)
    before = whole.stat().st_mode
    write_whole(whole, b"new")
    assert whole.stat().st_mode == before


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="no space left"):
        write_whole(tmp_path / "a", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old"}


@pytest.mark.parametrize("target", [Path("absent/a"), Path()])
def test_unwritable_targets_are_refused(tmp_path, target):
    with pytest.raises(InputError, match="cannot write"):
        write_whole(tmp_path / target, b"")
