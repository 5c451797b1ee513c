import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagsmith.criteria.scorer import extension_pass, focus_on, local_score
from dagsmith.criteria.scores import SCORES, BDeu
from tests.twins import discrete_matrix, discrete_score, regret

NAMES = ["loglik", "aic", "bic", "bdeu", "bds", "qnml", "k2"]


def twin(name, matrix, child, parents, iss=1.0):
    arity = dict(enumerate(matrix.arities))
    return discrete_score(name, matrix.values.tolist(), child, parents, iss, arity)


def assert_pass_matches(score, matrix, child, parents, columns):
    criterion = score.bind(matrix)
    scorer, out = criterion.scorers.get(), np.full(criterion.size, np.nan)
    focus_on(scorer, np.array(columns, np.int32))
    iss = getattr(score, "iss", 1.0)
    found = extension_pass(scorer, child, np.array(parents, np.int32), out)
    assert found == pytest.approx(
        twin(score.name, matrix, child, parents, iss), rel=1e-10, abs=1e-8
    )
    for column in set(columns) - {child, *parents}:
        wanted = twin(score.name, matrix, child, [*parents, column], iss)
        assert out[column] == pytest.approx(wanted, rel=1e-10, abs=1e-8)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    name=st.sampled_from(NAMES),
    arities=st.lists(st.sampled_from([1, 2, 2, 2, 3, 5, 24, 25, 300]), min_size=2, max_size=22),
    rows=st.sampled_from([2, 63, 64, 65, 400]),
    seed=st.integers(0, 99),
    depth=st.integers(0, 14),
)
def test_a_pass_agrees_with_counting_row_by_row(name, arities, rows, seed, depth):
    child, *others = np.random.default_rng(seed).permutation(len(arities)).tolist()
    matrix = discrete_matrix(seed, arities, rows)
    assert_pass_matches(SCORES[name](), matrix, child, others[:depth], sorted(others[seed % 2 :]))


@pytest.mark.parametrize("score", [SCORES["bic"](), SCORES["k2"](), BDeu(iss=7.5)])
def test_many_duplicate_rows_are_weighted_and_outgrow_the_tables(score):
    matrix = discrete_matrix(3, [2, 3, 2, 30], 40_000)
    for parents in ([], [1], [3, 2]):
        assert_pass_matches(score, matrix, 0, parents, [1, 2, 3])


def test_splits_kept_from_one_family_do_not_spoil_the_next():
    matrix = discrete_matrix(1, [2, 3] * 8, 300)
    criterion, generator = BDeu().bind(matrix), np.random.default_rng(0)
    for _ in range(150):
        parents = np.flatnonzero(generator.random(15) < generator.random()).tolist()
        assert local_score(criterion, 15, parents) == pytest.approx(
            twin("bdeu", matrix, 15, parents)
        )


def test_the_edge_penalty_is_charged_for_each_parent():
    matrix = discrete_matrix(2, [2, 3, 4], 100)
    for name in NAMES:
        criterion = SCORES[name](edge_penalty=math.pi).bind(matrix)
        wanted = twin(name, matrix, 0, [1, 2]) - 2 * math.pi
        assert local_score(criterion, 0, [1, 2]) == pytest.approx(wanted)


def test_the_regret_is_near_the_exact_one_and_its_quotient_rises():
    exact = sum(math.comb(50, k) * (k / 50) ** k * (1 - k / 50) ** (50 - k) for k in range(51))
    assert regret(50, 2) == pytest.approx(math.log(exact), abs=0.1)
    # The ceiling on supersets, which have two configurations or more, rests on this.
    for rows, states in product((2, 10, 1000, 10**6), (2, 3, 50)):
        steps = [regret(rows, q * states) - regret(rows, q) for q in (2, 3, 4, 9, 99, 10**4, 10**9)]
        assert steps == sorted(steps)


def test_a_narrower_focus_leaves_no_bits_in_unused_lanes():
    scorer = BDeu().bind(discrete_matrix(0, [2] * 16 + [4] * 3, 200)).new_scorer()
    focus_on(scorer, np.arange(19, dtype=np.int32))
    focus_on(scorer, np.array([17], np.int32))
    words = len(scorer.rows.occupied)
    assert not scorer.tiles.bits[: 3 * words * 16].reshape(-1, 16)[:, 1:].any()
