import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith import InputError, read_network
from dagsmith.formats import graphml
from dagsmith.formats.graphs import GRAPH_READERS
from dagsmith.formats.networks import bif, draft
from dagsmith.formats.networks.files import NETWORK_WRITERS
from tests.formats.networks.samples import CASES, SUFFIXES, binned, mixed

A = "variable A { type discrete [2] { a, b }; }\n"
NODE = 'node A { states = ("a" "b"); }\n'
JSON = '{"distributions": {"A": {"states": ["a"], "table": [[1]]%s}}%s}'


def by_default(parents, children):
    """BIF in which each child's table has 2^(parents + 1) entries."""
    names = [f"v{number}" for number in range(parents + children)]
    text = "".join(A.replace("A", name) for name in names)
    given = " ".join(names[:parents])
    return text + "".join(f"probability ({n} {given}) {{ default 1 0; }}" for n in names[parents:])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bad_sum", "'A' sum to 0.6"),
        ("missing_row", r"'C' has no row for \(a1, b2\)"),
        ("unknown_state", "line 30: 'b9'"),
        ("cycle", "A -> C -> A"),
    ],
)
def test_faulty_cases(name, message):
    with pytest.raises(InputError, match=f"n08_{name}.bif: .*{message}"):
        read_network(CASES / f"n08_{name}.bif")


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".bif", "", "at least one node"),
        (".bif", A, "'A' has no distribution"),
        (".bif", A + A, "line 2: .*declared twice"),
        (".bif", A.replace("2", "9" * 15), "line 1: 'A' declares 9+ states and lists 2"),
        (".bif", A + "probability (A) { table 1, 0;", "line 2: .*never closed"),
        (".bif", A + "/*\n*/ probability (A) {\n() 1,\n x; }", "line 5: .*number, not 'x'"),
        (".bif", A + "probability (A) { table nan, 0; }", "not between 0 and 1"),
        (".bif", A + "probability (A | B) { }", "line 2: unknown variable 'B'"),
        (".bif", by_default(70, 1), r"line 72: .*2\^70 rows"),
        (".bif", A + "probability (A) { table 1 0; }\n// dagsmith: {", "line 3: not valid JSON"),
        (".net", NODE + "decision D { }", "line 2: .*'decision D'"),
        (".net", NODE + "potential (A) { data = (1 0 0); }", "line 2: .*needs 2 numbers"),
        (".net", NODE + "potential (A) { data = (0 0); }", "sum to 0"),
        (".net", NODE + "potential (A) { model_data = (1); }", "expressions"),
        (".net", "continuous node X {} potential (X) { data = normal (2 * Y, 1); }", "'Y'"),
        (".xml", "<BIF>\n<NETWORK></BIF>", "line 2: not valid XML"),
        (".xml", "<html/>", "expected <bif>"),
        (".xml", '<!DOCTYPE BIF [\n<!ENTITY a "b">]><BIF>&a;</BIF>', "line 2: the entity 'a'"),
        (".xml", '<!DOCTYPE BIF SYSTEM "absent.dtd"><BIF>&a;</BIF>', "the entity 'a'"),
        (".xml", "<a>" * 200, "limit of 100"),
        (".xml", f"<!DOCTYPE a [{'<!ATTLIST a b CDATA #IMPLIED>' * 201}]><a/>", "limit of 200"),
        (".xdsl", '<smile><nodes>\n<noisymax id="A"/></nodes></smile>', "line 2: .*<noisymax>"),
        (".uai", "MARKOV 1 2 1 1 0 2 1 1", "expected BAYES"),
        (".uai", "BAYES\n1\n99999999999", "line 3: .*more states"),
        (".uai", "BAYES 1 2 1 1 0\n2 1", "line 2: .*cut short"),
        (".json", '{"arcs": [["A", "B"]]}', "fit it first"),
        (".json", "[" * 100_000, "not valid JSON"),
        (".json", JSON % (', "unseen": [1]', ""), "node 'A': 'unseen'"),
        (".json", JSON % (', "bins": {"cuts": ["x"]}', ""), "node 'A': .*'cuts'"),
        (".json", JSON % ("", ', "arcs": [["A", "B"]]'), "disagree on the arc A -> B"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_name_the_place_and_the_cause(tmp_path, suffix, text, message):
    (tmp_path / f"n{suffix}").write_text(text)
    with pytest.raises(InputError, match=message):
        read_network(tmp_path / f"n{suffix}")


def test_implied_entries_are_limited_over_the_whole_file(monkeypatch):
    monkeypatch.setattr(draft, "MAX_TABLE_ENTRIES", 10_000)
    with pytest.raises(InputError, match="with 'v13', the tables pass the limit"):
        bif.parse(by_default(11, 5))


@pytest.mark.parametrize("suffix", [".bif", ".net", ".uai", ".txt"])
def test_repeated_openings_take_linear_time(suffix):
    started = time.process_time()
    for piece in ("/* ", '\\"', "property ", "(", " ", "variable ", "{", "1 ", "// dagsmith: "):
        with pytest.raises(InputError):
            GRAPH_READERS[suffix](piece * 30_000)
    assert time.process_time() - started < 3


FILES = [(suffix, NETWORK_WRITERS[suffix](binned()).decode()) for suffix in SUFFIXES]
FILES += [(suffix, NETWORK_WRITERS[suffix](mixed()).decode()) for suffix in (".json", ".net")]
FILES += [(".graphml", graphml.spell(mixed().graph))]
PIECES = [*'{}()[]<>";,|*/%#\n -0\\', "", "1e999", "nan", "null", "9" * 30, "dose", "table"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3))
def test_a_damaged_file_is_read_or_refused(edits):
    for suffix, text in FILES:
        for share, length, piece in edits:
            start = int(share * len(text))
            text = text[:start] + piece + text[start + length :]
        with suppress(InputError):
            assert GRAPH_READERS[suffix](text).nodes
