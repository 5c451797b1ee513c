import pytest

from dagsmith import Graph, InputError, learn, write


@pytest.mark.parametrize(
    ("name", "message"),
    [("g.jkl", "extensions"), ("absent/g.json", "no folder"), ("folder.json", "is a folder")],
)
def test_a_bad_path_is_refused(tmp_path, name, message):
    (tmp_path / "folder.json").mkdir()
    with pytest.raises(InputError, match=message):
        write(Graph("A"), tmp_path / name)


def test_a_failure_leaves_the_old_file(tmp_path):
    (tmp_path / "g.txt").write_text("old")
    with pytest.raises(InputError, match="undirected"):
        write(Graph(edges=[("A", "B")]), tmp_path / "g.txt")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_result_is_never_written_over_its_data(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text("a,b\nx,x\ny,y\nx,y\n")
    (tmp_path / "link.csv").hardlink_to(data)
    with pytest.raises(InputError, match="it is an input"):
        write(learn(data), tmp_path / "link.csv")
