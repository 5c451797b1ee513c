"""Answering one question: exactly if that is affordable, and otherwise by sampling."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from dagsmith.network.answer import Answer, Explanation
from dagsmith.network.evidence import Evidence
from dagsmith.network.exact.job import COST, LIKELIEST, MARGINALS, Job
from dagsmith.network.exact.layout import Layout
from dagsmith.network.exact.solver import MOST_ENTRIES, solve
from dagsmith.network.nodes import number_configurations
from dagsmith.network.weighting import weigh
from dagsmith.runtime.arrays import Floats
from dagsmith.runtime.errors import InputError

METHODS = ("auto", "exact", "sampling")
MAX_JOINT_ENTRIES = 2**20
TOO_LARGE = f"exact inference would need tables of more than {MOST_ENTRIES:,} entries"

# A plan for all targets that is larger than this is compared with a plan for each.
_LARGE_PLAN = 2**20
_MOST_ENTRIES_IN_TURN = 8 * MOST_ENTRIES
_FEW_EFFECTIVE_SAMPLES = 100


@dataclass(frozen=True)
class Question:
    layout: Layout
    evidence: Evidence
    targets: Sequence[str]
    is_joint: bool = False

    def answer(self, method: str, samples: int, seed: int) -> Answer:
        if self.is_joint and math.prod(map(len, self._discrete().values())) > MAX_JOINT_ENTRIES:
            raise InputError(
                f"the joint of these targets has more than the limit of {MAX_JOINT_ENTRIES:,} "
                "entries: ask for fewer"
            )
        if method != "sampling" and (answer := self._exactly()):
            return answer
        if method == "exact":
            raise InputError(f"{TOO_LARGE}; sampling can estimate the answer")
        notes = [f"{TOO_LARGE}, so these are estimates"] * (method == "auto")
        return self._by_sampling(samples, seed, notes)

    def explanation(self) -> Explanation:
        evidence, model = self.evidence, self.evidence.model
        best = self._solve(model.order, LIKELIEST)
        if math.isnan(best.log_evidence[0]):
            raise InputError(f"{TOO_LARGE}; ask for marginals, which can be estimated by sampling")
        hidden = (
            name for name in model.graph.nodes if name not in evidence.given | evidence.forced
        )
        return Explanation(
            values=evidence.labels({name: best.cells[model.places[name], 0] for name in hidden}),
            log_probability=min(best.log_evidence[0] - self._solve(()).log_evidence[0], 0.0),
            given=evidence.labels(evidence.given),
            do=evidence.labels(evidence.forced),
        )

    def _solve(
        self, targets: Sequence[str], task: int = MARGINALS, most_entries: float = MOST_ENTRIES
    ) -> Job:
        places = self.evidence.model.places
        job = solve(
            self.layout, self.evidence.cells(), task, [places[name] for name in targets],
            forced=self.evidence.forced_places, is_joint=self.is_joint, most_entries=most_entries,
        )  # fmt: skip
        if job.log_evidence[0] == -math.inf:
            raise self.evidence.impossible()
        return job

    def _exactly(self) -> Answer | None:
        can_split = len(self.targets) > 1 and not self.is_joint
        jobs = [self._solve(self.targets, most_entries=_LARGE_PLAN if can_split else MOST_ENTRIES)]
        if can_split and math.isnan(jobs[0].log_evidence[0]):
            jobs = [self._solve(part) for part in self._cheapest_parts()]
        if not jobs or math.isnan(jobs[0].log_evidence[0]):
            return None
        answer = self._spelt(np.hstack([job.marginals[0] for job in jobs]), jobs[0].log_evidence[0])
        return self._with_joint(answer, *self._unpack(jobs[0])) if self.is_joint else answer

    def _cheapest_parts(self) -> list[Sequence[str]]:
        """A single target involves only its own ancestors, which can be far cheaper."""
        together = self._solve(self.targets, COST).entries[0]
        apart, overhead = 0.0, 50 * len(self.layout.arity)
        for name in self.targets:
            apart += self._solve([name], COST).entries[0] + overhead
            if apart > min(together, _MOST_ENTRIES_IN_TURN):
                return [self.targets] if together <= MOST_ENTRIES else []
        return [[name] for name in self.targets]

    def _by_sampling(self, samples: int, seed: int, notes: list[str]) -> Answer:
        evidence, model = self.evidence, self.evidence.model
        weighted = weigh(model, self.targets, evidence.given, evidence.forced, samples, seed)
        numbers, errors = [np.empty(0)], {}
        for name in self.targets:
            marginal, error = weighted.marginal(name, len(model.states(name)))
            numbers.append(marginal)
            errors[name] = dict(zip(model.states(name) or ["mean"], error.tolist(), strict=True))
        if weighted.effective_samples < min(_FEW_EFFECTIVE_SAMPLES, samples / 2):
            notes.append("few samples fit the evidence, so even the errors are rough; take more")
        answer = replace(
            self._spelt(np.hstack(numbers), weighted.log_evidence), method="sampling",
            errors=errors, effective_samples=weighted.effective_samples, notes=tuple(notes),
        )  # fmt: skip
        if not self.is_joint:
            return answer
        discrete = self._discrete()
        arities = [len(states) for states in discrete.values()]
        cells = number_configurations([weighted.draws[name] for name in discrete], arities, samples)
        continuous = [name for name in self.targets if name not in discrete]
        centred = np.array([weighted.draws[name] - answer[name]["mean"] for name in continuous])
        centred = centred.reshape(len(continuous), samples)
        joint: Any = np.bincount(cells, weighted.weights, math.prod(arities))
        return self._with_joint(answer, joint, (centred * weighted.weights) @ centred.T)

    def _discrete(self) -> dict[str, tuple[str, ...]]:
        states = self.evidence.model.states
        return {name: states(name) for name in self.targets if states(name)}

    def _spelt(self, numbers: Floats, log_evidence: float) -> Answer:
        evidence, stream, marginals = self.evidence, iter(numbers.tolist()), {}
        for name in self.targets:
            states = evidence.model.states(name)
            marginals[name] = entry = dict(
                zip(states or ("mean", "variance"), stream, strict=False)
            )
            if not states:
                entry["sd"] = math.sqrt(entry["variance"])
        return Answer(
            marginals=marginals,
            given=evidence.labels(evidence.given),
            do=evidence.labels(evidence.forced),
            log_evidence=float(log_evidence) if evidence.given else 0.0,
        )

    def _unpack(self, job: Job) -> tuple[Floats, Floats]:
        """The solver's joint and covariance, which cover hidden nodes only, for all targets."""
        model, discrete = self.evidence.model, self._discrete()
        known = self.evidence.given | self.evidence.forced
        hidden = sorted(set(self.targets) - set(known), key=model.places.__getitem__, reverse=True)
        axes = [name for name in hidden if name in discrete]
        joint = np.zeros([len(states) for states in discrete.values()])
        part: Any = tuple(int(known[name]) if name in known else slice(None) for name in discrete)
        table = job.joint.reshape([len(discrete[name]) for name in axes])
        joint[part] = table.transpose([axes.index(name) for name in discrete if name in axes])
        continuous = [name for name in self.targets if name not in discrete]
        places = np.array([continuous.index(name) for name in hidden if name not in discrete], int)
        ones, others = (places[each] for each in np.triu_indices(len(places)))
        covariance = np.zeros((len(continuous), len(continuous)))
        covariance[ones, others] = covariance[others, ones] = job.covariance
        return joint.ravel(), covariance

    def _with_joint(self, answer: Answer, joint: Floats, covariance: Floats) -> Answer:
        discrete = self._discrete()
        names = [name for name in self.targets if name not in discrete]
        rows = (dict(zip(names, row, strict=True)) for row in covariance.tolist())
        combinations = dict(zip(product(*discrete.values()), joint.tolist(), strict=True))
        return replace(
            answer,
            joint=combinations if discrete else None,
            covariance=dict(zip(names, rows, strict=True)) or None,
        )
