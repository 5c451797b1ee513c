import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith import InputError, read_graph, read_network, write
from dagsmith.formats.networks.files import NETWORK_READERS, NETWORK_WRITERS
from tests.formats.networks.samples import CASES, SUFFIXES, binned, content, discrete, mixed


def again(network, suffix):
    return NETWORK_READERS[suffix](NETWORK_WRITERS[suffix](network).decode())


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".bif.gz"])
@pytest.mark.parametrize("network", [discrete(), binned(), discrete(["alone"], [["only"]])])
def test_nothing_is_lost(tmp_path, network, suffix):
    write(network, tmp_path / f"n{suffix}")
    assert content(read_network(tmp_path / f"n{suffix}")) == content(network)
    assert read_graph(tmp_path / f"n{suffix}") == network.graph


TEXTS = st.lists(st.text(st.characters(), max_size=4), min_size=1, max_size=4, unique=True)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=2), TEXTS)
def test_any_text_survives(names, states, notes):
    network = discrete(names, states, notes)
    for suffix in SUFFIXES:
        assert content(again(network, suffix)) == content(network)


@pytest.mark.parametrize("suffix", [".json", ".net"])
def test_continuous_nodes_survive(suffix):
    assert content(again(mixed(), suffix)) == content(mixed())


@pytest.mark.parametrize("suffix", [".bif", ".xmlbif", ".xdsl", ".uai"])
def test_a_discrete_format_points_to_json(tmp_path, suffix):
    with pytest.raises(InputError, match=r"'e 1' is continuous: write \.json"):
        write(mixed(), tmp_path / f"n{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(tmp_path, suffix, encoding):
    network = discrete(["Größe", "B"])
    text = NETWORK_WRITERS[suffix](network).decode()
    (tmp_path / f"n{suffix}").write_text(text, encoding, newline="\r\n")
    assert content(read_network(tmp_path / f"n{suffix}")) == content(network)


def test_a_network_is_never_written_over_its_file(tmp_path):
    write(binned(), tmp_path / "n.bif")
    with pytest.raises(InputError, match="it is an input"):
        write(read_network(tmp_path / "n.bif"), tmp_path / "n.bif")


def test_reading_does_not_wait_for_numba():
    script = (
        "import sys, dagsmith; dagsmith.read_network(sys.argv[1]); print('numba' in sys.modules)"
    )
    command = [sys.executable, "-c", script, CASES / "n09_queries.bif"]
    assert subprocess.check_output(command, text=True).strip() == "False"
