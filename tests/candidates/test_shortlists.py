import numpy as np

import dagsmith
from dagsmith.candidates.shortlists import Shortlists
from dagsmith.candidates.table import Families
from dagsmith.data.matrix import to_matrix


def test_a_remembered_survey_gives_the_same_columns_for_no_work():
    generator = np.random.default_rng(0)
    criterion = dagsmith.BIC().bind(
        to_matrix(dagsmith.read_table(generator.random((200, 40)) < 0.5))
    )
    free, shared = np.arange(40) > 2, Shortlists(criterion, 8)
    sets, spent = [(0.0, ()), (5.0, (7,))], []
    for added in [(1.0, (30,)), (2.0, (11, 30)), (9.0, (7, 20)), (3.0, (39,))]:
        sets.append(added)
        columns, calls = shared.choose(0, Families.of(sets), free, free)
        fresh, _ = Shortlists(criterion, 8).choose(0, Families.of(sets), free, free)
        assert columns.tolist() == fresh.tolist()
        assert {7, 30} <= {*columns} <= {*np.flatnonzero(free)}
        spent.append(calls)
    assert spent == [40, 0, 40, 0]
