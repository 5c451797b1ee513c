from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith import InputError, ScoreTable, read_scores, write
from dagsmith.candidates.table import Families
from dagsmith.formats.local_scores import jaakkola, pss

CASES = Path(__file__).parents[1] / "cases"
QUICK = settings(derandomize=True, deadline=None)
FORMATS = pytest.mark.parametrize("form", [jaakkola, pss])

JKL = "2\nb 2\n-1.5 1 a\n-3 0\na 1\n-2e0 0\n"
PSS = "META pss_version = 0.1\n\nVAR b\nMETA arity=2\n-1.5 a\n-3\n\nvar a\n-2e0 \n"
LISTED = {"b": {("a",): -1.5, (): -3.0}, "a": {(): -2.0}}


def listed(table):
    return {
        name: {
            tuple(table.names[parent] for parent in families.members(row)): score
            for row, score in enumerate(families.scores)
        }
        for name, families in zip(table.names, table.families, strict=True)
    }


@st.composite
def tables(draw):
    names = draw(st.lists(st.text(max_size=6), min_size=1, max_size=4, unique=True))
    families = []
    for child in range(len(names)):
        sets = st.frozensets(st.integers(0, len(names) - 1)).map(frozenset({child}).__rsub__)
        scores = st.floats(allow_nan=False, allow_infinity=False)
        scored = draw(st.dictionaries(sets, scores, min_size=1, max_size=4))
        families.append(Families.of((score, members) for members, score in scored.items()))
    return ScoreTable(tuple(names), tuple(families), draw(st.booleans()), 3, "bic")


@FORMATS
@QUICK
@given(table=tables())
def test_any_table_survives_exactly(form, table):
    again = form.parse(form.spell(table).encode())
    assert listed(again) == listed(table)
    assert (again.names, again.complete, again.max_parents) == (table.names, table.complete, 3)


@QUICK
@given(st.from_regex(r"-?[0-9]{1,12}\.[0-9]{0,9}", fullmatch=True))
def test_decimals_are_rounded_as_python_rounds_them(word):
    assert jaakkola.parse(f"1\n0 1\n{word} 0".encode()).families[0].scores[0] == float(word)


@pytest.mark.parametrize(("name", "text"), [("s.jkl", JKL), ("s.scores", JKL), ("s.PSS", PSS)])
@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\t# comment\n\n"])
def test_files_as_editors_save_them(tmp_path, name, text, encoding, line_end):
    (tmp_path / name).write_bytes(f"# title\n{text}".replace("\n", line_end).encode(encoding))
    assert listed(read_scores(tmp_path / name)) == LISTED


def test_parents_are_sorted_and_padded():
    table = jaakkola.parse(b"3\n0 2\n-1 2 2 1\n-2 1 2\n1 1\n-1 0\n2 1\n-1 0\n")
    assert table.families[0].parents.tolist() == [[1, 2], [2, -1]]


def test_thousands_of_names():
    size = 5000
    blocks = "".join(f"v{node} 1\n-1 1 v{(node + 1) % size}\n" for node in range(size))
    table = jaakkola.parse(f"{size}\n{blocks}".encode())
    assert [families.members(0)[0] for families in table.families] == [*range(1, size), 0]


def test_long_names_leave_lines_short():
    table = ScoreTable(("a b " * 500,), (Families.of([(-1.0, [])]),))
    text = pss.spell(table)
    assert max(map(len, text.splitlines())) < 256
    assert pss.parse(text.encode()).names == table.names


def test_other_programs_get_numbers_and_no_comment_before_the_end(tmp_path):
    table = jaakkola.parse(JKL.encode())
    assert jaakkola.spell(table).startswith("2\n0 2\n-1.5 1 1\n-3.0 0\n1 1\n-2.0 0\n#")
    assert "\nVAR b\n-1.5 a\n-3.0\n" in pss.spell(table)
    write(table, tmp_path / "s.jkl.gz")
    assert listed(read_scores(tmp_path / "s.jkl.gz")) == LISTED


@pytest.mark.parametrize(
    ("form", "text", "message"),
    [
        (jaakkola, "", "no scores"),
        (jaakkola, "a,b\n", "line 1: expected the number of variables"),
        (jaakkola, "99999999999\n0 1\n-1 0\n", "1 of 99999999999 variables"),
        (jaakkola, "1\n0 99999999999\n-1 0\n", "1 of its 99999999999 parent sets"),
        (jaakkola, "1\n0 1\n-1 99999999999\n", "line 3: expected a score of variable '0'"),
        (jaakkola, "1\n0 1\n-1", "line 3: expected a score"),
        (jaakkola, "1\n0 0\n", "'0' has no parent sets"),
        (jaakkola, JKL + "-1 0\n", "line 7: more follows"),
        (jaakkola, JKL.replace("b 2", "b 3"), "line 5: expected a score of variable .b."),
        (jaakkola, JKL.replace("a 1", "b 1"), "line 5: variable 'b' is listed twice"),
        (jaakkola, JKL.replace("1 a", "1 c"), "line 3: a parent of 'b' is not a variable"),
        (jaakkola, JKL.replace("1 a", "1 b"), "line 3: 'b' is its own parent"),
        (jaakkola, JKL.replace("1 a", "2 a a"), "line 3: a parent of 'b' is listed twice"),
        (jaakkola, JKL.replace("-3", "nan"), "line 4: the score is not a finite number"),
        (jaakkola, JKL.replace("-3", "-1e999"), "line 4: the score is not a finite number"),
        (jaakkola, JKL.replace("-1.5", "-1,5"), "line 3: the score is not a finite number"),
        (jaakkola, JKL + '# dagsmith: {"format_version": 2}', "upgrade dagsmith"),
        (jaakkola, JKL + "# dagsmith: {}", "damaged"),
        (pss, JKL, "no VAR line"),
        (pss, "-1\n" + PSS, "line 1: expected META or VAR"),
        (pss, PSS + "VAR c\n", "'c' has no parent sets"),
        (pss, PSS + "VAR b\n-1\n", "line 10: variable 'b' is listed twice"),
        (pss, PSS + "VAR c d\n-1\n", "line 10: expected VAR and one name"),
    ],
)
def test_faults_are_located(form, text, message):
    with pytest.raises(InputError, match=message):
        form.parse(text.encode())


def test_files_that_are_cut_short():
    with pytest.raises(InputError, match=r"s04_cut_short\.jkl: .* variable 3 has 1 of its 2"):
        read_scores(CASES / "s04_cut_short.jkl")
    whole = pss.spell(jaakkola.parse(b"1\na 2\n-1 0\n-2 0\n"))
    with pytest.raises(InputError, match="cut short"):
        pss.parse(whole.removesuffix("-2.0\n").encode())


@pytest.mark.parametrize(("form", "text"), [(jaakkola, JKL), (pss, PSS)])
@settings(QUICK, max_examples=300)
@given(at=st.integers(0, 70), cut=st.integers(0, 5), noise=st.text("012ab-.# \né", max_size=4))
def test_damage_gives_a_sound_table_or_a_message(form, text, at, cut, noise):
    try:
        table = form.parse((text[:at] + noise + text[at + cut :]).encode())
    except InputError as error:
        assert str(error)
    else:
        for name, sets in listed(table).items():
            assert sets
            assert all(name not in members for members in sets)
