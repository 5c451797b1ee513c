"""One run of a peer's classic algorithm: `python classic_peers.py TOOL ALGORITHM TABLE.csv`.

It runs in the peers' own environment. It prints the seconds, without loading, and then the arcs,
with an undirected edge as an arc each way. The score is BIC and the test G² or Student's t, at 5%.
"""

import sys
import time

import pandas


def pybnesian(algorithm: str, frame: pandas.DataFrame, is_discrete: bool):
    import pybnesian as peer

    kind = peer.DiscreteBNType() if is_discrete else peer.GaussianNetworkType()
    test = peer.MutualInformation if is_discrete else peer.LinearCorrelation
    yield
    if algorithm == "hc":
        yield peer.hc(frame, bn_type=kind, score="bic", operators=["arcs"]).arcs()
    elif algorithm == "pc":
        graph = peer.PC().estimate(test(frame))
        yield [*graph.arcs(), *graph.edges(), *(edge[::-1] for edge in graph.edges())]
    else:
        moves = peer.ArcOperatorSet()
        yield peer.MMHC().estimate(test(frame), moves, peer.BIC(frame), bn_type=kind).arcs()


def andrey(algorithm: str, frame: pandas.DataFrame, is_discrete: bool):
    import andrey as peer

    options = {}
    if is_discrete:
        frame = frame.apply(lambda column: column.cat.codes)
        options = {"score_func": "local_score_BIC_categorical", "max_categories": 100}
    getattr(peer, algorithm)(frame.iloc[:, :4], **options)  # Its first call loads code.
    yield
    edges = getattr(peer, algorithm)(frame, **options).structure.oriented_edges()
    yield [edge[:2] for edge in edges] + [edge[1::-1] for edge in edges if edge[2] != "directed"]


def pyagrum(algorithm: str, frame: pandas.DataFrame, _: bool):
    import pyagrum as peer

    learner = peer.BNLearner(frame.astype(str))
    learner.setNumberOfThreads(1)
    learner.useScoreBIC()
    learner.useNoPrior()
    learner.useLocalSearchWithTabuList()
    yield
    yield [tuple(map(learner.nameFromId, arc)) for arc in learner.learnDAG().arcs()]


def main() -> None:
    tool, algorithm, path = sys.argv[1:]
    frame = pandas.read_csv(path)
    if is_discrete := all(kind == "int64" for kind in frame.dtypes):
        frame = frame.astype(str).astype("category")
    steps = {run.__name__: run for run in (pybnesian, andrey, pyagrum)}[tool](
        algorithm, frame, is_discrete
    )
    next(steps)
    started = time.perf_counter()
    arcs = next(steps)
    print(time.perf_counter() - started)
    for arc in arcs:
        print(*arc)


if __name__ == "__main__":
    main()
