"""A CSV file with a row for each arc, in the columns `from` and `to`."""

import csv
import io
from collections.abc import Iterator

from dagsmith.data.formulas import guard, unguard
from dagsmith.graph.graph import Graph
from dagsmith.runtime.errors import InputError


def parse(text: str) -> Graph:
    for delimiter in ",;\t":
        rows = _rows(text, delimiter)
        for _, cells in rows:
            header = [cell.casefold() for cell in cells]
            if "from" in header and "to" in header:
                return _graph_of(header, rows)
    raise InputError("expected a header with the columns 'from' and 'to'")


def spell(graph: Graph) -> str:
    """A graph with undirected edges gets a third column, `directed`."""
    width = 3 if graph.edges else 2
    rows = [("from", "to", "directed")]
    for pairs, directed in ((graph.arcs, "true"), (graph.edges, "false")):
        rows += [(guard(one), guard(other), directed) for one, other in pairs]
    text = io.StringIO()
    csv.writer(text).writerows(row[:width] for row in rows)
    return text.getvalue()


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield reader.line_num, stripped
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _graph_of(header: list[str], rows: Iterator[tuple[int, list[str]]]) -> Graph:
    arcs: list[list[str]] = []
    edges: list[list[str]] = []
    for line, cells in rows:
        row = dict(zip(header, cells, strict=False))
        pair = [unguard(row.get(column, "")) for column in ("from", "to")]
        if not all(pair) or any(cells[len(header) :]):
            raise InputError(f"line {line}: expected one name under 'from' and one under 'to'")
        (edges if row.get("directed", "").casefold() == "false" else arcs).append(pair)
    return Graph(arcs=arcs, edges=edges)
