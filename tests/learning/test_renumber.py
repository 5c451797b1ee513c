from dagsmith.candidates.table import Families, ScoreTable
from dagsmith.learning.renumber import renumber


def test_sets_follow_their_nodes_and_stay_sorted():
    lone = Families.of([(-3.0, [])])
    table = ScoreTable(("c", "b", "a"), (Families.of([(-1.0, [1, 2]), (-2.0, [1])]), lone, lone))
    moved = renumber(table, "abc")
    assert moved.names == ("a", "b", "c")
    assert moved.families[2].parents.tolist() == [[0, 1], [1, -1]]
    assert table.families[0].parents.tolist() == [[1, 2], [1, -1]]
