"""The keywords of `learn`, for the functions that learn many times."""

from typing import Any

from dagsmith.api.arguments import Options, gather_knowledge, split_options
from dagsmith.criteria.independence.settings import TestLike
from dagsmith.data.read import Reading
from dagsmith.knowledge.knowledge import Knowledge
from dagsmith.learning.learner import Learner
from dagsmith.learning.objective import ScoreLike, ScoreOptions
from dagsmith.runtime.files import FilePath
from dagsmith.search.problem import Algorithm
from dagsmith.search.registry import resolve_algorithm


class Learning(Options, total=False):
    iss: float | None
    edge_penalty: float | None
    test: TestLike
    alpha: float | None
    knowledge: Knowledge | FilePath | None
    seed: int


def split_learning(
    algorithm: str | Algorithm, score: ScoreLike, options: Learning
) -> tuple[Learner, Reading]:
    rest: Any = dict(options)
    criteria = ScoreOptions(
        score, *(rest.pop(name, None) for name in ("iss", "edge_penalty", "test", "alpha"))
    )
    knowledge, seed = rest.pop("knowledge", None), rest.pop("seed", 0)
    reading, statements = split_options(rest)
    known = gather_knowledge(knowledge, statements)
    return Learner(resolve_algorithm(algorithm), criteria, known, seed), reading
