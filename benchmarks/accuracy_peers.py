"""One run of a peer's method, at its defaults: `python accuracy_peers.py METHOD TABLE.csv`.

It runs in the peers' own environment, and prints the arcs, with an undirected edge as one each way.
"""

import sys

import numpy
import pandas
from classic_peers import andrey


def miic(frame: pandas.DataFrame):
    import pyagrum

    learner = pyagrum.BNLearner(frame.astype(str))
    learner.setNumberOfThreads(1)
    learner.useMIIC()
    return [tuple(map(learner.nameFromId, arc)) for arc in learner.learnDAG().arcs()]


def flop(frame: pandas.DataFrame):
    import flopsearch

    values = ((frame - frame.mean()) / frame.std()).to_numpy()
    return frame.columns.to_numpy()[numpy.argwhere(flopsearch.flop(values, 2.0, restarts=20))]


def main() -> None:
    method, path = sys.argv[1:]
    frame = pandas.read_csv(path)
    if is_discrete := all(kind == "int64" for kind in frame.dtypes):
        frame = frame.astype(str).astype("category")
    if method in ("miic", "flop"):
        arcs = {"miic": miic, "flop": flop}[method](frame)
    else:
        *_, arcs = andrey(method, frame, is_discrete)
    for arc in arcs:
        print(*arc)


if __name__ == "__main__":
    main()
