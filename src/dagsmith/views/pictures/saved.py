"""Reading a file with all that it has to show, where `read_graph` keeps only the arcs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from dagsmith.formats import graph_json
from dagsmith.formats.graphs import read_graph
from dagsmith.formats.networks import network_json
from dagsmith.formats.networks.fields import field, numbers, texts
from dagsmith.formats.networks.files import NETWORK_READERS, read_network
from dagsmith.formats.paths import naming
from dagsmith.formats.versioned_json import versioned_object
from dagsmith.graph.averaging import Consensus
from dagsmith.graph.graph import Graph
from dagsmith.graph.pairs import as_name, as_pairs
from dagsmith.learning.result import Result
from dagsmith.runtime.errors import InputError, check_count, unknown_name
from dagsmith.runtime.files import FilePath, format_suffix, read_text
from dagsmith.runtime.workers import Status
from dagsmith.search.problem import Improvement
from dagsmith.views.pictures.subject import Bootstrap, Subject

Fields = Mapping[str, Any]


def read_subject(path: FilePath) -> Subject:
    suffix = format_suffix(path)
    if suffix != ".json":
        return Subject.of(read_network(path) if suffix in NETWORK_READERS else read_graph(path))
    text = read_text(path)
    with naming(path):
        fields = versioned_object(text)
        if network_json.holds_parameters(fields):
            return Subject.of(network_json.parse(text))
        graph = graph_json.parse(text)
        if {"cpdag", "trace"} <= fields.keys():
            return Subject.of(_result(graph, fields))
        if {"weights", "undetermined"} <= fields.keys():
            return _average(graph, fields)
    return Subject(graph)


def _result(graph: Graph, fields: Fields) -> Result:
    equivalents, status = field(fields, "cpdag", dict), fields.get("status")
    if status not in get_args(Status):
        raise unknown_name("status", status, get_args(Status))
    test = fields.get("test_description")
    return Result(
        graph=graph,
        cpdag=Graph(
            graph.nodes, field(equivalents, "arcs", list), field(equivalents, "edges", list)
        ),
        score=_optional(fields, "score"),
        bound=_optional(fields, "bound"),
        max_parents=None if fields.get("max_parents") is None else _count(fields, "max_parents"),
        status=fields["status"],
        seconds=_number(fields, "seconds"),
        calls=_count(fields, "calls"),
        trace=tuple(map(_improvement, field(fields, "trace", list))),
        algorithm=str(fields.get("algorithm", "")),
        score_name=str(fields.get("score_name", "")),
        score_description=str(fields.get("score_description", "")),
        score_equivalent=False,  # The file does not say.
        score_without_knowledge=_optional(fields, "score_without_knowledge"),
        test_description=None if test is None else str(test),
        notes=texts(fields, "notes", []),
    )


def _improvement(entry: object) -> Improvement:
    if not isinstance(entry, list) or len(entry) != len(Improvement._fields):
        raise InputError("expected a list of [seconds, score, bound] under the key 'trace'")
    named = dict(zip(Improvement._fields, entry, strict=True))
    return Improvement(
        _number(named, "seconds"), _number(named, "score"), _optional(named, "bound")
    )


def _average(graph: Graph, fields: Fields) -> Subject:
    shares = numbers(fields, "weights")
    if len(shares) != len(fields["arcs"]) or not all(0 <= share <= 1 for share in shares):
        raise InputError("expected a probability for each arc under the key 'weights'")
    arcs = [(as_name(tail), as_name(head)) for tail, head in fields["arcs"]]
    weights = dict(zip(arcs, shares, strict=True))
    undetermined = as_pairs("undetermined", fields["undetermined"])
    subject = Subject.of(Consensus(graph, weights, undetermined, (), texts(fields, "breaches", [])))
    bootstrap = _bootstrap(fields) if "strengths" in fields else None
    return replace(subject, bootstrap=bootstrap, notes=texts(fields, "notes", []) + subject.notes)


def _bootstrap(fields: Fields) -> Bootstrap:
    rows = field(fields, "strengths", list)
    if not all(isinstance(row, dict) for row in rows):
        raise InputError("expected a list of objects under the key 'strengths'")
    by_arc = {(as_name(row.get("from")), as_name(row.get("to"))): row for row in rows}
    return Bootstrap(
        _count(fields, "replicates"),
        _number(fields, "threshold"),
        {arc: _number(row, "strength") for arc, row in by_arc.items()},
        {arc: _number(row, "direction") for arc, row in by_arc.items()},
    )


def _number(fields: Fields, key: str) -> float:
    found: Any = fields.get(key)
    if type(found) not in (int, float) or not abs(found) < 1e300:
        raise InputError(f"expected a finite number for {key!r}, not {found!r:.80}")
    return float(found)


def _optional(fields: Fields, key: str) -> float | None:
    return None if fields.get(key) is None else _number(fields, key)


def _count(fields: Fields, key: str) -> int:
    check_count(repr(key), fields.get(key))
    return fields[key]
