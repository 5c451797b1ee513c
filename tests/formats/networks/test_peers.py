"""What pgmpy and pyAgrum make of our networks, and we of theirs."""

import sys

import pytest

import dagsmith
from dagsmith import InputError, Network, read_network, write
from dagsmith.formats.networks.files import NETWORK_READERS
from tests.formats.networks.samples import assert_same_tables, discrete, mixed

pytestmark = pytest.mark.filterwarnings("ignore")  # The peers' own, on import.


def written(tmp_path, suffix):
    """A file with awkward names, and the network that it holds for one who skips comments."""
    path = tmp_path / f"n{suffix}"
    write(discrete(notes=["node x potential ( y ) data = 1"]), path)
    return str(path), NETWORK_READERS[suffix](path.read_text("utf-8").replace("dagsmith:", ""))


@pytest.mark.parametrize("suffix", [".bif", ".bifxml", ".net"])
def test_pyagrum_reads_our_files(tmp_path, suffix):
    path, expected = written(tmp_path, suffix)
    model = pytest.importorskip("pyagrum").loadBN(path)
    assert_same_tables(dagsmith.from_pyagrum(model), expected, 1e-6)


@pytest.mark.parametrize("suffix", [".bif", ".bifxml", ".net", ".xdsl", ".uai"])
def test_we_read_the_files_of_pyagrum(tmp_path, suffix):
    pyagrum = pytest.importorskip("pyagrum")
    network = discrete("ABC", [["0", "1"], ["0", "1", "2"]])
    pyagrum.saveBN(dagsmith.to_pyagrum(network), str(tmp_path / f"n{suffix}"))
    if suffix == ".uai":
        network = discrete("012", [["0", "1"], ["0", "1", "2"]])
    assert_same_tables(read_network(tmp_path / f"n{suffix}"), network, 1e-5)


@pytest.mark.parametrize(
    ("suffix", "reader"), [(".bif", "BIF"), (".xml", "XMLBIF"), (".net", "NET"), (".xdsl", "XDSL")]
)
def test_pgmpy_reads_our_files(tmp_path, suffix, reader):
    path, expected = written(tmp_path, suffix)
    model = getattr(pytest.importorskip("pgmpy.readwrite"), f"{reader}Reader")(path).get_model()
    assert_same_tables(dagsmith.from_pgmpy(model), expected)


@pytest.mark.parametrize("peer", ["pgmpy", "pyagrum"])
def test_objects_round_trip(peer):
    pytest.importorskip(peer)
    there, back = getattr(dagsmith, f"to_{peer}"), getattr(dagsmith, f"from_{peer}")
    assert_same_tables(back(there(discrete())), discrete())
    with pytest.raises(InputError, match="discrete"):
        there(mixed())
    with pytest.raises(InputError, match="not a str"):
        back("asia.bif")


def test_gaussian_objects_of_pgmpy():
    pytest.importorskip("pgmpy")
    x = dagsmith.GaussianNode("x", (), [1.0], [4.0])
    y = dagsmith.GaussianNode("y", ("x",), [0.0, 3.0], [9.0])
    model = dagsmith.to_pgmpy(Network([x, y]))
    assert model.to_joint_gaussian()[1].tolist() == [[4, 12], [12, 45]]
    node = dagsmith.from_pgmpy(model)["y"]
    assert (node.coefficients.tolist(), node.variances.tolist()) == ([[0, 3]], [9])


@pytest.mark.parametrize("module", ["pgmpy.models", "pyagrum"])
def test_a_missing_library_names_the_command(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    peer = module.partition(".")[0]
    with pytest.raises(ImportError, match=f"pip install {peer}"):
        getattr(dagsmith, f"to_{peer}")(discrete())
