import networkx
import numpy as np
import pytest

from dagsmith.graph.components import strong_components


@pytest.mark.parametrize("seed", range(20))
def test_components_agree_with_networkx(seed):
    arcs = np.random.default_rng(seed).random((25, 25)) < 0.06
    labels = np.array(strong_components([np.flatnonzero(column).tolist() for column in arcs.T]))
    wanted = networkx.strongly_connected_components(networkx.DiGraph(arcs))
    assert {frozenset(np.flatnonzero(labels == label)) for label in labels} == set(
        map(frozenset, wanted)
    )
