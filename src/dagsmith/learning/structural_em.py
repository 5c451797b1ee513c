"""Structural EM (Friedman 1997), with a draw of the missing cells for each expectation."""

from collections.abc import Callable
from dataclasses import replace

from dagsmith.data.table import Table
from dagsmith.data.wording import counted
from dagsmith.graph.extension import consistent_extension
from dagsmith.graph.graph import Graph
from dagsmith.learning.completion import Completion
from dagsmith.learning.result import Result
from dagsmith.learning.watching import Watch
from dagsmith.runtime.clock import Clock
from dagsmith.runtime.run import Run
from dagsmith.search.problem import Algorithm

# An algorithm, a complete table and a run; in the last round, also the graph of the one before.
Search = Callable[[Algorithm, Table, Run, Graph | None], Result]

_DRAWS_A_ROUND = 2
_SHARE_OF_TIME = 0.5


def structural_em(
    table: Table, quick: Algorithm, chosen: Algorithm, search: Search, run: Run, seed: int
) -> Result:
    """Alternate between drawing the holes and searching: by `quick`, and twice by `chosen`."""
    clock, result = Clock(), None
    try:
        completion = Completion(table, seed)
        rounds = [quick] * -(-completion.settling_steps // _DRAWS_A_ROUND)
        # Under a time limit an anytime search never ends early, so it gets the last round only.
        for algorithm in rounds if run.time_limit else [*rounds, chosen]:
            found = search(algorithm, completion.filled, run.part(_SHARE_OF_TIME), None)
            result, dag = found, consistent_extension(found.graph, force=True)
            if result.status != "finished" and result.status != "optimal":
                break
            for _ in range(_DRAWS_A_ROUND):
                completion.step(dag)
        if result and result.status != "interrupted":
            result = search(chosen, completion.filled, run.part(1), dag)
    except KeyboardInterrupt:
        if result is None:
            raise
        result = replace(result, status="interrupted")
    assert result is not None
    return _unproved(result, table, clock.seconds - result.seconds)


def without_proof(watch: Watch, table: Table) -> Watch:
    callback, keep = watch
    return Watch(
        callback and (lambda best: callback(best._replace(bound=None))),
        keep and (lambda result: keep(_unproved(result, table))),
    )


def _unproved(result: Result, table: Table, earlier: float = 0.0) -> Result:
    note = (
        f"structural EM filled in {counted(table.missing, 'missing cell')}; the score is that of "
        "the filled table, so the result is no proof"
    )
    trace = (each._replace(seconds=each.seconds + earlier, bound=None) for each in result.trace)
    return replace(
        result,
        status="finished" if result.status == "optimal" else result.status,
        bound=None,
        seconds=result.seconds + earlier,
        trace=tuple(trace),
        notes=(*result.notes, note),
    )
