"""Lists of networks and the probabilities of arcs, in words."""

from collections.abc import Iterable

from dagsmith.data.wording import counted
from dagsmith.graph.averaging import ArcProbabilities, Consensus
from dagsmith.knowledge.statements import Independence
from dagsmith.learning.networks import Listed, Networks
from dagsmith.views.layout import aligned, limit_on_parents, section

_MOST_SHOWN, _LEAST_SHOWN_PROBABILITY = 10, 0.05


def summarise_networks(networks: Networks) -> str:
    size = counted(networks.dags, "DAG")
    if networks.mec:
        size = f"{len(networks):,} equivalence class{'es' * (len(networks) > 1)}, with {size}"
    coverage = "proved complete" if networks.complete else "not complete"
    facts = [
        ("List", f"{size}{limit_on_parents(networks.max_parents)}; {coverage}"),
        ("Score", f"{networks.score_description}; higher is better"),
        ("Search", f"{networks.seconds:.2f} s"),
    ]
    shown = networks[:_MOST_SHOWN]
    rows = [(f"{each.score:.4f}", f"{each.weight:.4f}", _changes(each, shown[0])) for each in shown]
    heading = f"The first {len(shown)}, with score, weight and how each differs from the best:"
    return f"{aligned(facts)}\n\n{section(heading, rows)}"


def summarise_probabilities(found: ArcProbabilities, consensus: Consensus) -> str:
    rows = []
    for pair, total in found.adjacencies.items():
        tail, head = max(pair, pair[::-1], key=lambda arc: round(found.arcs.get(arc, 0), 9))
        if total >= _LEAST_SHOWN_PROBABILITY:
            mark = "in the consensus" * bool({pair, pair[::-1]} & consensus.weights.keys())
            rows.append(
                (tail, f"->  {head}", f"{total:.3f}", f"{found.arcs[tail, head]:.3f}", mark)
            )
    sections = [
        f"Prior: {found.prior}" * bool(found.prior),
        section("The probability of each adjacency, and of the direction shown:", rows),
        section(
            "Left out of the consensus, for a cycle or the knowledge:",
            [(f"{u}", f"->  {v}") for u, v in consensus.left_out],
        ),
        section("The consensus does not meet:", [(each,) for each in consensus.breaches]),
    ]
    return "\n\n".join(filter(None, sections))


def summarise_independences(found: Iterable[Independence]) -> str:
    return section("In at least one network:", [(str(each),) for each in found] or [("none",)])


def _changes(network: Listed, best: Listed) -> str:
    ours, theirs = set(network.arcs), set(best.arcs)
    changes = [
        f"{'reverses' if (v, u) in ours else 'drops'} {u} -> {v}" for u, v in sorted(theirs - ours)
    ]
    changes += [f"adds {u} -> {v}" for u, v in sorted(ours - theirs) if (v, u) not in theirs]
    return ", ".join(changes) or counted(len(ours), "arc")
