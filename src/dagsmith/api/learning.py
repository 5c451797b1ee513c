"""The keywords of `learn`, for the functions that learn many times."""

from typing import Any

from dagsmith.api.arguments import Options, gather_knowledge, split_options
from dagsmith.criteria.independence.settings import TestLike
from dagsmith.data.discretise import Discretiser
from dagsmith.data.read import Reading
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.learner import Learner
from dagsmith.learning.options import ScoreLike, ScoreOptions
from dagsmith.runtime.files import FilePath
from dagsmith.search.problem import Algorithm
from dagsmith.search.registry import resolve_algorithm

# For the jobs that need no proof: it would take most of their time, and change few arcs.
USUAL_ALGORITHM = "anneal"


class Learning(Options, total=False):
    iss: float | None
    edge_penalty: float | None
    test: TestLike
    alpha: float | None
    knowledge: Knowledge | FilePath | None
    seed: int
    discretise: str | None
    bins: int | None
    incomplete: str | None


def split_learning(
    algorithm: str | Algorithm, score: ScoreLike, options: Learning
) -> tuple[Learner, Reading]:
    rest: Any = dict(options)
    criteria = ScoreOptions(
        score,
        **{name: rest.pop(name, None) for name in ("iss", "edge_penalty", "test", "alpha")},
        discretiser=Discretiser(rest.pop("discretise", None), rest.pop("bins", None)),
    )
    incomplete = rest.pop("incomplete", None)
    knowledge, seed = rest.pop("knowledge", None), rest.pop("seed", 0)
    reading, statements = split_options(rest)
    known = gather_knowledge(knowledge, statements)
    return Learner(resolve_algorithm(algorithm), criteria, known, seed, incomplete), reading
