"""A tidy table of finished runs, which grows by a line at a time and so survives a kill."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dagsmith.data.formulas import guard, unguard
from dagsmith.formats.text import printable
from dagsmith.formats.versioned_json import FORMAT_VERSION, check_version
from dagsmith.runtime.errors import InputError

Row = dict[str, str]


class Ledger:
    """The `settings` tell one run from another. A run of other settings is kept, but not used."""

    def __init__(self, folder: Path, settings: Sequence[str], measures: Sequence[str]) -> None:
        self._path, self._settings = folder / "runs.csv", settings
        self._columns = [*settings, *measures, "format_version"]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._path.touch()
        except OSError as error:
            raise InputError(f"cannot write in {folder}: {error.strerror}") from error
        self._rows = {self._key(row): row for row in self._read()}

    def get(self, settings: Mapping[str, object]) -> Row | None:
        return self._rows.get(self._key(settings))

    def add(self, fields: Mapping[str, object]) -> None:
        stamped = {**fields, "format_version": FORMAT_VERSION}
        row = {name: _cell(stamped[name]) for name in self._columns}
        self._append(map(guard, row.values()))
        self._rows[self._key(row)] = row

    def _key(self, fields: Mapping[str, object]) -> tuple[str, ...]:
        return tuple(_cell(fields[name]) for name in self._settings)

    def _append(self, cells: Iterable[str]) -> None:
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(cells)
        with self._path.open("ab") as file:
            file.write(line.getvalue().encode())

    def _read(self) -> list[Row]:
        content = self._path.read_bytes()
        if not content:
            self._append(self._columns)
            return []
        whole = content[: content.rfind(b"\n") + 1]
        csv.field_size_limit(max(csv.field_size_limit(), len(whole)))  # A cell may hold a graph.
        header, *lines = [*csv.reader(whole.decode(errors="replace").splitlines())] or [[]]
        if header != self._columns or any(len(line) != len(header) for line in lines):
            raise InputError(f"{self._path} is not the table of this study: choose another folder")
        rows = [dict(zip(header, map(unguard, line), strict=True)) for line in lines]
        for version in {row["format_version"] for row in rows}:
            check_version(int(version) if version.isdecimal() else version)
        with self._path.open("r+b") as file:
            file.truncate(len(whole))  # A kill may have cut the last line short.
        return rows


def _cell(value: object) -> str:
    return "" if value is None else printable(str(value))
