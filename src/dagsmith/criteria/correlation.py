"""The correlation matrix, which is all that Gaussian scores need, and what its rank reveals."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from dagsmith.criteria.standardising import standard_numbers
from dagsmith.data.matrix import Matrix
from dagsmith.runtime.arrays import Floats

# A smaller share of a column's variance than this cannot be told from rounding error.
VARIANCE_FLOOR = 1e-11

_CAPPED = "the score of such a fit is capped, and its direction is arbitrary"
_MOST_RELATIONS_NAMED = 10
_MOST_COLUMNS_EXAMINED = 1500  # Factoring the matrix takes cubic time.
_MOST_COLUMNS_INVERTED = 300


def correlate(table: Matrix) -> tuple[Floats, Floats]:
    """The correlations, and the log of each centred sum of squares.

    The result is the same to the last bit in any order of rows. A constant column counts as
    unrelated to the others, with a sum of squares of one.
    """
    numbers, log_variances = standard_numbers(table)
    matrix, squares = _correlations(numbers)
    return matrix, np.log(squares) + log_variances


def _correlations(numbers: Floats) -> tuple[Floats, Floats]:
    matrix = numbers @ numbers.T
    squares = np.where(matrix.diagonal() > 0, matrix.diagonal(), 1.0)
    rescale(matrix, squares**-0.5)
    return matrix, squares


def rescale(matrix: Floats, factors: Floats) -> None:
    """Multiply rows and columns by `factors`, keeping exact symmetry, and put 1 on the diagonal."""
    for row, factor in zip(matrix, factors, strict=True):
        row *= factor * factors
    np.fill_diagonal(matrix, 1.0)


def least_residuals(matrix: Floats) -> Floats:
    """For each column, a lower bound on its residual variance given any set of the others."""
    if len(matrix) <= _MOST_COLUMNS_INVERTED:
        eigenvalues, vectors = np.linalg.eigh(matrix)
        if eigenvalues[0] > 1e-7:  # Rounding then stays far inside the margin below.
            return (1 - 1e-4) / (vectors**2 @ (1 / eigenvalues))
    return np.full(len(matrix), VARIANCE_FLOOR)


def relations_among_numbers(table: Matrix, fate: str = _CAPPED) -> list[str]:
    """`relation_notes` for the continuous columns without holes, in a table of any kind."""
    is_whole = ~np.isnan(table.values).any(axis=1) if table.has_holes else True
    chosen = np.flatnonzero((table.arities == 0) & is_whole).tolist()
    if not 1 < len(chosen) < table.values.shape[1]:
        return []
    matrix, _ = _correlations(table.derived(standard_numbers)[0][chosen])
    return relation_notes([table.names[column] for column in chosen], matrix, fate)


def relation_notes(names: Sequence[str], matrix: Floats, fate: str = _CAPPED) -> list[str]:
    """A sentence for each column that is an exact linear function of earlier ones."""
    if len(matrix) > _MOST_COLUMNS_EXAMINED or _has_full_rank(matrix):
        return []
    notes = [
        f"{names[column]!r} is an exact linear function of "
        f"{', '.join(repr(names[source]) for source in sources)}; {fate}"
        for column, sources in _exact_relations(matrix)
    ]
    if len(notes) > _MOST_RELATIONS_NAMED:
        more = len(notes) - _MOST_RELATIONS_NAMED
        notes[_MOST_RELATIONS_NAMED:] = [f"further exact linear relations: {more}"]
    return notes


def _has_full_rank(matrix: Floats) -> bool:
    try:
        return bool(np.linalg.cholesky(matrix).diagonal().min() ** 2 > VARIANCE_FLOOR)
    except np.linalg.LinAlgError:
        return False


def _exact_relations(matrix: Floats) -> Iterator[tuple[int, list[int]]]:
    """Gram-Schmidt: row i of `basis` combines columns up to i into a unit residual, or is zero."""
    basis = np.zeros_like(matrix)
    for column in range(len(matrix)):
        earlier = basis[:column, :column]
        coordinates = earlier @ matrix[column, :column]
        coefficients = coordinates @ earlier
        residual = 1 - coordinates @ coordinates
        if residual > VARIANCE_FLOOR:
            basis[column, : column + 1] = np.append(-coefficients, 1) / math.sqrt(residual)
        else:
            yield column, np.flatnonzero(coefficients**2 > VARIANCE_FLOOR).tolist()
