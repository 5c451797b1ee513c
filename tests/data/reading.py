"""What the tests of reading share."""

import io
from pathlib import Path

import xlsxwriter

CASES = Path(__file__).parents[1] / "cases"


def content(table):
    """Everything in a table but its notes, in a form that can be compared."""
    return [
        (column.name, column.kind, column.states, column.missing, column.values.tobytes())
        for column in table.columns
    ]


def by_name(table):
    return {column.name: column for column in table.columns}


def kinds(table):
    return [column.kind for column in table.columns]


def noted(table, *words):
    """Whether one note holds all the words."""
    return any(all(word in note for word in words) for note in table.notes)


def workbook(**sheets):
    """The bytes of a workbook. Each sheet maps the cell where a row starts to that row."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "d mmm yy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for start, row in rows.items():
                sheet.write_row(start, row)
    return file.getvalue()
