import json
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import dagsmith
from dagsmith import InputError, plot
from dagsmith.cli.main import main
from dagsmith.search.problem import Improvement

ASIA = Path(__file__).parents[2] / "examples" / "asia.csv"
CHAIN = "[A][B|A][07|B]"
MAGIC = {
    "svg": b"<?xml",
    "png": b"\x89PNG",
    "pdf": b"%PDF",
    "html": b"<!DOCTYPE",
    "dot": b"digraph",
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def result():
    return dagsmith.learn(ASIA, algorithm="hc")


@pytest.fixture(scope="module")
def strengths():
    return dagsmith.bootstrap(ASIA, algorithm="hc", replicates=5)


@pytest.fixture
def figures(monkeypatch):
    saved, save = [], Figure.savefig

    def keep(figure, *arguments, **options):
        saved.append(figure)
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", keep)
    return saved


def test_the_command_writes_every_format(result, capsys):
    dagsmith.write(result, "asia.bif")
    outputs = [word for suffix in MAGIC for word in ("-o", f"out.{suffix}")]
    flags = ["--given", "smoker", "yes", "--around", "smoker", "--radius", "0", "--json"]
    assert main(["plot", "asia.bif", *outputs, *flags]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["marginals"] == {"smoker": {"no": 0, "yes": 1}}
    for suffix, magic in MAGIC.items():
        assert Path(f"out.{suffix}").read_bytes().startswith(magic)


def test_json_keeps_dashes_strengths_and_trace(result, strengths):
    dagsmith.write(result, "result.json")
    dagsmith.write(strengths, "strengths.json.gz")
    assert result.undetermined
    assert plot("result.json").scene == plot(result).scene
    assert plot("result.json", progress=True).render() == plot(result, progress=True).render()
    assert plot("strengths.json.gz").scene == plot(strengths).scene
    assert plot("strengths.json.gz").subject.bootstrap == plot(strengths).subject.bootstrap


def test_a_result_is_fitted_for_its_posteriors(result):
    assert plot(result, marginals=True).scene.answer == dagsmith.fit(result).query()


def test_progress_shows_a_bound_only_from_when_it_is_known(result, figures):
    trace = (Improvement(1, -9, None), Improvement(2, -7, -1), Improvement(3, -5, -2))
    bounded = replace(result, trace=trace, score=-5, bound=-3, seconds=4)
    plot(bounded, progress=True).render()
    plot(replace(bounded, bound=None), progress=True).render()
    (score, bound), [alone] = (figure.axes[0].lines for figure in figures)
    assert score.get_xydata().tolist() == [[1, -9], [2, -7], [3, -5], [4, -5]]
    assert bound.get_xydata().tolist() == [[2, -1], [3, -2], [4, -3]]
    assert alone.get_label() == "Best score"


def test_a_title_is_not_mathtext(result, figures):
    plot(result, progress=True, title="$\\nosuch^$\n").render("png")
    assert figures[0].axes[0].get_title("left") == "$\\nosuch^$\\n"


@pytest.mark.parametrize(
    "text",
    [
        "node,x,y\nA,0,0.5\nB,1,2\n07,3,4\nunused,5,6\n",
        "Lat;Name;Lon\n0,5;A;0\n2;B;1\n4;07;3\n",
        "place,east,north\nA,0,0.5\nB,1,2\n07,3,4\n",
    ],
)
def test_coordinates_from_a_file(text):
    Path("places.csv").write_text(text)
    expected = plot(CHAIN, coordinates={"A": (0, 0.5), "B": (1, 2), "07": (3, 4)})
    assert plot(CHAIN, coordinates="places.csv").scene == expected.scene


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("node,x\nA,1\n", "the columns node, x, y"),
        ("node,x,y\nA,1,north\n", "'north' in row 1"),
        ("node,x,y\nA,1,2\nA,3,4\n", "'A' has more than one row"),
    ],
)
def test_faults_in_coordinates_name_the_file(text, message):
    Path("places.csv").write_text(text)
    with pytest.raises(InputError, match=f"places.csv: .*{message}"):
        plot(CHAIN, coordinates="places.csv")


@pytest.mark.parametrize("spoilt", ["text", [["a"]], {"a": 1}, 10**400, None])
def test_any_spoilt_field_gives_a_picture_or_a_clear_error(result, strengths, spoilt):
    for item in (result, strengths):
        dagsmith.write(item, "sound.json")
        fields = json.loads(Path("sound.json").read_text())
        for key in fields:
            Path("spoilt.json").write_text(json.dumps(fields | {key: spoilt}))
            try:
                assert plot("spoilt.json").render("dot").startswith(b"digraph")
            except InputError as error:
                assert str(error).startswith("spoilt.json: ")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "name a file to write"),
        (["-o", "a.svg", "-o", "a.bif"], "use one of the extensions"),
        (["-o", "a.svg", "-o", "a.dot", "--progress"], "use one of the extensions"),
        (["-o", "a.svg", "--marginals"], "fit it first"),
        (["-o", "a.svg", "-o", "values.html", "--values", "values.html"], "it is an input"),
    ],
)
def test_a_refusal_writes_nothing(result, capsys, flags, message):
    dagsmith.write(result, "result.json")
    Path("values.html").write_text("node,value\nsmoker,1\n")
    assert main(["plot", "result.json", *flags]) == 2
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in Path().iterdir()) == ["result.json", "values.html"]
