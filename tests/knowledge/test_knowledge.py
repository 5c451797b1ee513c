import json
from pathlib import Path

import pytest

from dagsmith import Graph, InputError, Knowledge
from dagsmith.knowledge.rules import ParentRules

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("c01_required_and_forbidden", "A -> C is forbidden"),
        ("c02_required_cycle", "A -> B -> C -> A"),
        ("c03_path_against_tiers", "D -> E -> A"),
        ("c04_too_many_required", "C has 3 parents and the limit is 2"),
        ("c05_unknown_name", "'a'; did you mean 'A'"),
    ],
)
def test_contradictions_are_named(name, message):
    case = json.loads((CASES / f"{name}.json").read_text())
    with pytest.raises(InputError, match=message):
        Knowledge(
            require=case.get("required", ()),
            forbid=case.get("forbidden", ()),
            tiers=case.get("tiers", ()),
            max_parents=case.get("max_parents"),
        ).rules("ABCDE")


@pytest.mark.parametrize(
    ("statements", "culprits"),
    [
        (
            {"ancestor": ["AB"], "before": ["BC"], "require": ["CA"]},
            ["A is an ancestor of B", "B is before C", "C -> A is required"],
        ),
        (
            {"ancestor": ["AB"], "require": ["BC"], "not_ancestor": ["AC"]},
            ["A is an ancestor of B", "B -> C is required", "A is no ancestor of C"],
        ),
        ({"ancestor": ["BA"], "tiers": ["A", "B"]}, ["B is an ancestor of A", "tier"]),
        (
            {"ancestor": ["CA", "CB"], "independent": ["AB"]},
            ["C is an ancestor of B", "independent"],
        ),
        ({"adjacent": ["AB"], "forbid": ["AB", "BA"]}, ["A is adjacent to B", "are forbidden"]),
        (
            {"adjacent": ["AB"], "independent": ["BAC"]},
            ["adjacent", "B is independent of A given C"],
        ),
        ({"require": ["AC", "BC"], "independent": ["ABC"]}, ["independent", "A -> C, B -> C"]),
        ({"ancestor": ["AB"], "forbid": ["AB", "CB"]}, ["A is an ancestor of B", "no path"]),
    ],
)
def test_clashing_statements_are_listed_before_any_search(statements, culprits):
    with pytest.raises(InputError) as caught:
        Knowledge(**{kind: [*map(tuple, each)] for kind, each in statements.items()}).rules("ABC")
    assert all(culprit in str(caught.value) for culprit in culprits)


@pytest.mark.parametrize("limit", [-1, 1.5, True, "2"])
def test_the_parent_limit_is_a_count(limit):
    with pytest.raises(InputError, match="max_parents"):
        Knowledge(max_parents=limit)


def test_one_pair_is_not_a_list_of_pairs():
    with pytest.raises(InputError, match="require must be a list of pairs"):
        Knowledge(require=("AB", "CD"))


def test_rules_go_by_number():
    knowledge = Knowledge(require=[("C", "A"), ("B", "A")], forbid=[("B", "C")], max_parents=2)
    assert knowledge.rules("ABC") == ParentRules(((1, 2), (), ()), ((), (), (1,)), 2)


def test_combined_knowledge_holds_both():
    one = Knowledge(require=[("A", "B")], max_parents=3)
    assert one & Knowledge(max_parents=1) == Knowledge(require=[("A", "B")], max_parents=1)
    with pytest.raises(InputError, match="A -> B"):
        one & Knowledge(forbid=[("A", "B")])


def test_every_breach_is_listed():
    knowledge = Knowledge(require=[("A", "B")], forbid=[("A", "C")], max_parents=1)
    assert len(knowledge.breaches(Graph(arcs=[("A", "C"), ("B", "C")]))) == 3
    assert knowledge.breaches(Graph(arcs=[("A", "B"), ("C", "A")])) == ()
