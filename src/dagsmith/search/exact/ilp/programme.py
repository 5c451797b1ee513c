"""One part as an integer programme: a binary for each family, arc and adjacency."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from pyscipopt import SCIP_RESULT, Conshdlr, quicksum

from dagsmith.knowledge.couplings import ArcLimit, Polytree, Weighted
from dagsmith.runtime.arrays import Floats, Longs
from dagsmith.runtime.bitsets import from_rows
from dagsmith.runtime.memory import allowance
from dagsmith.runtime.packing import pack, unpack
from dagsmith.runtime.run import Run
from dagsmith.search.exact.ilp.clauses import Clauses, Row
from dagsmith.search.exact.ilp.solver import new_model
from dagsmith.search.exact.lp.cutting import AT_ROOT, IN_TREE, separate
from dagsmith.search.exact.lp.support import sink_order, support_of
from dagsmith.search.exact.lp.tableau import Cuts
from dagsmith.search.exact.part import Part

# SCIP's tolerances are absolute. In these units they are well below what counts as a tie.
_SCALE = 100.0
_ARC_PRIORITY = 10
_ROUND_WORK = 3e6  # Rough nanoseconds for a round of cuts, beside those for each variable.
_LARGEST_K = 3  # Up to the set-packing rows of four nodes.


class Programme(Conshdlr):  # type: ignore[misc]
    """Also SCIP's handler of acyclicity and the couplings, which adds rows as they are violated.

    SCIP looks only for networks below the part's cutoff, so the incumbent is its start.
    """

    def __init__(
        self,
        part: Part,
        columns: Longs,
        rows: Cuts,
        parameters: Mapping[str, bool | float | str],
        run: Run,
    ) -> None:
        self._part, self._run, self._stream = part, run, np.zeros(1, np.int64)
        self._choices = choices = part.choices.take(columns)
        self._columns = np.flatnonzero(choices.real)
        self._owner, self._members = choices.owner[self._columns], choices.members(self._columns)
        # To the cluster rows, a node that must come earlier is a parent in every set.
        earlier = from_rows(part.earlier or [()] * part.size)[choices.owner].T
        self._ordered = choices._replace(parents=choices.parents | np.ascontiguousarray(earlier))
        self._preceding = self._ordered.members(self._columns)
        self._failure: BaseException | None = None
        self._clauses = Clauses(part.couplings, self._owner, self._members)
        self._work_left = math.inf
        self._scip = model = new_model(parameters)
        self._limit = part.cutoff
        self._families = np.empty(len(self._columns), object)
        for node in range(part.size):
            run.check()
            own = self._owner == node
            costs = (_SCALE * choices.cost[self._columns[own]]).tolist()
            self._families[own] = [model.addVar(vtype="B", obj=cost) for cost in costs]
            model.addCons(quicksum(self._families[own]) == 1)
        self._add_arcs()
        for signs, families, limit in self._spell(rows):
            terms = quicksum(sign * family for sign, family in zip(signs, families, strict=True))
            model.addCons(terms <= limit, removable=True, dynamic=True, check=False)
        model.includeConshdlr(
            self, "acyclic", "cluster rows", sepapriority=10**6, enfopriority=-1,
            chckpriority=-(10**7), sepafreq=1, needscons=False,
        )  # fmt: skip
        # If SCIP took the objective for whole, it would round the limit down past near ties.
        model.addVar(vtype="C", obj=1)
        model.setObjlimit(_SCALE * self._limit)

    def solve(self, most_work: float = math.inf) -> None:
        model, run, self._work_left = self._scip, self._run, most_work
        megabytes = min(allowance(run.memory_limit) / 2**20 / 2, model.getParam("limits/memory"))
        model.setParam("limits/memory", megabytes)
        if run.time_limit is not None:
            left = max(run.time_limit - run.clock.seconds, 0) + 0.02
            model.setParam("limits/time", min(left, model.getParam("limits/time")))
        model.optimizeNogil()
        if self._failure is not None:
            raise self._failure
        if model.getNSols():
            self._offer(self._weights(model.getBestSol()))
        status = model.getStatus()
        run.was_short_of_memory |= status == "memlimit"
        is_done = status in ("optimal", "infeasible")
        self._part.raise_bound(math.inf if is_done else model.getDualbound() / _SCALE)
        model.freeProb()
        run.check()

    def _add_arcs(self) -> None:
        model, arcs = self._scip, {}
        for child in range(self._part.size):
            self._run.check()
            own = self._owner == child
            families, members = self._families[own], self._members[own]
            for parent in np.flatnonzero(members.any(axis=0)).tolist():
                arc = arcs[parent, child] = model.addVar(vtype="B")
                model.addCons(quicksum(families[members[:, parent]]) == arc)
                model.chgVarBranchPriority(arc, _ARC_PRIORITY)
                if (child, parent) in arcs:
                    adjacency = model.addVar(vtype="B")
                    model.addCons(arc + arcs[child, parent] == adjacency)
                    model.chgVarBranchPriority(adjacency, _ARC_PRIORITY)
        nothing = model.addVar(lb=0, ub=0)
        for rule in self._part.couplings:
            if isinstance(rule, ArcLimit | Polytree):
                most = rule.most if isinstance(rule, ArcLimit) else self._part.size - 1
                model.addCons(quicksum(arcs.values()) + nothing <= most)
            if not isinstance(rule, Weighted):
                continue
            total = quicksum(weight * arcs.get(arc, nothing) for arc, weight in rule.weights)
            if rule.at_least > -math.inf:
                model.addCons(total + nothing >= rule.at_least)
            if rule.at_most < math.inf:
                model.addCons(total + nothing <= rule.at_most)

    def _spell(self, cuts: Cuts) -> Iterator[tuple[list[int], Any, int]]:
        """Each row's coefficients, variables and limit. A node's families add up to one, so its
        share is written through whichever are fewer: those that count or those that do not."""
        for cluster, least in zip(unpack(cuts.cluster, self._part.size), cuts.least, strict=True):
            self._run.check()
            own = np.flatnonzero(cluster[self._owner])
            owner = self._owner[own]
            counts = self._preceding[own][:, cluster].sum(axis=1) >= least
            is_turned = np.bincount(owner, 2 * counts - 1, self._part.size) > 0
            written = counts != is_turned[owner]
            limit = int(cluster.sum() - least - is_turned.sum())
            yield (2 * counts[written] - 1).tolist(), self._families[own[written]], limit

    def _weights(self, solution: Any) -> Floats:
        return np.array([self._scip.getSolVal(solution, family) for family in self._families])

    def _lp_weights(self) -> Floats:
        return np.array([family.getLPSol() for family in self._families])

    def _offer(self, weights: Floats) -> None:
        chosen = self._choices.origin[self._columns[weights > 0.5]]
        if len(chosen) == self._part.size and self._cycles(weights) is None:
            self._part.try_columns(chosen.astype(np.int64))

    def _cycles(self, weights: Floats) -> Cuts | None:
        """For whole weights: the cluster that is left when sources are peeled off, if any."""
        chosen, left = weights > 0.5, np.ones(self._part.size, np.bool_)
        parents = np.zeros((len(left), len(left)), np.bool_)
        parents[self._owner[chosen]] = self._preceding[chosen]
        while (left != (held := left & (parents & left).any(axis=1))).any():
            left = held
        return Cuts(pack(left[None]), np.ones(1, np.int64)) if left.any() else None

    def _spell_rows(self, rows: list[Row]) -> Iterator[tuple[list[int], Any, int]]:
        """Each node's commonest coefficient is taken out, since its families add up to one."""
        for coefficients, limit in rows:
            lowest = coefficients.min()
            span = coefficients.max() - lowest + 1
            counts = np.bincount(
                self._owner * span + coefficients - lowest, None, self._part.size * span
            )
            usual = counts.reshape(-1, span).argmax(axis=1) + lowest
            written = np.flatnonzero(rest := coefficients - usual[self._owner])
            yield rest[written].tolist(), self._families[written], int(limit - usual.sum())

    def _add(self, rows: Iterable[tuple[list[int], Any, int]]) -> dict[str, Any]:
        model, result = self._scip, SCIP_RESULT.DIDNOTFIND
        for signs, families, limit in rows:
            if not signs and limit < 0:
                return {"result": SCIP_RESULT.CUTOFF}
            row = model.createEmptyRowUnspec("cluster", None, limit, local=False, removable=True)
            model.cacheRowExtensions(row)
            for sign, family in zip(signs, families, strict=True):
                model.addVarToRow(row, family, sign)
            model.flushRowExtensions(row)
            is_infeasible = model.addCut(row, forcecut=True)
            model.releaseRow(row)
            if is_infeasible:
                return {"result": SCIP_RESULT.CUTOFF}
            result = SCIP_RESULT.SEPARATED
        return {"result": result}

    def _separate(self) -> dict[str, Any]:
        model, part, weights = self._scip, self._part, self._lp_weights()
        used = weights > 1e-6
        support = support_of(self._ordered, self._columns[used], weights[used])
        part.try_order(sink_order(support))
        if part.cutoff < self._limit:
            self._limit = part.cutoff
            model.setObjlimit(min(_SCALE * self._limit, model.getObjlimit()))
        part.raise_bound(min(model.getDualbound() / _SCALE, self._limit))
        self._run.check()
        effort = IN_TREE if model.getDepth() else AT_ROOT
        cuts = separate(support, effort, self._stream, _LARGEST_K)[0]
        self._work_left -= _ROUND_WORK + len(weights) * (1000 + 10 * model.getNLPRows())
        if self._work_left < 0:
            model.interruptSolve()
        return self._add([*self._spell(cuts), *self._spell_rows(self._clauses.violated(weights))])

    def _enforce(self) -> dict[str, Any]:
        cuts = self._cycles(weights := self._lp_weights())
        if cuts is not None:
            return self._add(self._spell(cuts))
        if rows := self._clauses.violated(weights.round()):
            return self._add(self._spell_rows(rows))
        self._offer(weights)
        if self._part.wants_all:
            return self._add(
                self._spell_rows([Row(weights.round().astype(np.int32), self._part.size - 1)])
            )
        return {"result": SCIP_RESULT.FEASIBLE}

    def _guarded(self, callback: Any, fallback: Any) -> dict[str, Any]:
        """SCIP would turn an exception into an "unspecified error"."""
        try:
            return callback()
        except Exception as error:
            self._failure = self._failure or error
            self._scip.interruptSolve()
            return {"result": fallback}

    def conssepalp(self, *_: Any) -> dict[str, Any]:
        return self._guarded(self._separate, SCIP_RESULT.DIDNOTRUN)

    def consenfolp(self, *_: Any) -> dict[str, Any]:
        return self._guarded(self._enforce, SCIP_RESULT.INFEASIBLE)

    def consenfops(self, *_: Any) -> dict[str, Any]:
        return self.conscheck(None, None)

    def conscheck(self, _constraints: Any, solution: Any, *_: Any) -> dict[str, Any]:
        weights = self._weights(solution).round()
        is_refused = (
            self._part.wants_all or self._cycles(weights) or self._clauses.violated(weights)
        )
        return {"result": SCIP_RESULT.INFEASIBLE if is_refused else SCIP_RESULT.FEASIBLE}

    def conslock(self, _constraint: Any, kind: int, up: int, down: int) -> None:
        for family in self._families:
            self._scip.addVarLocksType(
                self._scip.getTransformedVar(family), kind, up + down, up + down
            )
