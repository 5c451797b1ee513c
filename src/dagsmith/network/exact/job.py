"""What is asked of the rows, and where the answers go."""

from typing import NamedTuple

from dagsmith.runtime.arrays import Flags, Floats, Longs

# Posteriors of the wanted nodes; expected statistics of every family; the likeliest states of
# the wanted nodes; a draw of them from the posterior; the cost alone.
MARGINALS, STATISTICS, LIKELIEST, DRAW, COST = range(5)


class Job(NamedTuple):
    """`cells[node, row]` is a state's number, a value, or NaN. LIKELIEST and DRAW fill them in.

    A row whose plan passes `most_entries` gets NaN as its `log_evidence`, and no other answer.
    """

    task: int
    most_entries: float
    cells: Floats
    is_wanted: Flags
    is_forced: Flags  # By an intervention, so that its parents have no say.
    is_joint: bool
    log_evidence: Floats
    entries: Floats  # By row: the size of its plan.
    places: Longs  # By node: where its marginal or statistics start.
    marginals: Floats  # [row, place]: the probabilities, or the mean and the variance.
    joint: Floats  # Over the hidden discrete nodes that are wanted; the first changes fastest.
    covariance: Floats  # Among the hidden continuous ones, last first: the upper triangle, by row.
    statistics: Floats
    centres: Floats
    stream: Longs
