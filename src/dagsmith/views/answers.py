"""Networks and their answers, in words."""

from collections.abc import Mapping

from dagsmith.data.wording import counted
from dagsmith.network.answer import Answer, Explanation, Value
from dagsmith.network.network import Network
from dagsmith.network.nodes import DiscreteNode, GaussianNode
from dagsmith.views.layout import aligned, section

_BAR = 24
_MOST_ROWS = 12
_MOST_NODES = 50


def summarise_network(network: Network) -> str:
    """Each node's parameters, or as many as are worth reading in a terminal."""
    graph = network.graph
    parts = [f"{counted(len(graph.nodes), 'node')}, {counted(len(graph.arcs), 'arc')}"]
    for node in network.nodes[:_MOST_NODES]:
        given = f" given {', '.join(node.parents)}" if node.parents else ""
        rows = _table(node) if isinstance(node, DiscreteNode) else _regressions(node)
        count = len(node.table if isinstance(node, DiscreteNode) else node.variances)
        lines = [[*node.discrete_parents, *rows[0]]]
        for row, cells in enumerate(rows[1:]):
            lines.append([*network.configuration(node.name, row).values(), *cells])
        more = f"\n  and {counted(count - _MOST_ROWS, 'more row')}" * (count > _MOST_ROWS)
        parts.append(section(node.name + given, lines) + more)
    if len(graph.nodes) > _MOST_NODES:
        parts.append(f"and {counted(len(graph.nodes) - _MOST_NODES, 'more node')}")
    return "\n\n".join(parts)


def summarise_answer(answer: Answer) -> str:
    facts = _findings(answer.given, answer.do)
    if answer.given:
        facts.append(("Evidence", _probability(answer.evidence_probability, answer.log_evidence)))
    if answer.errors is not None:
        count = f"{answer.effective_samples:,.0f} effective samples"
        facts.append(("Method", f"likelihood weighting, with {count}; +- is a standard error"))
    parts = [aligned(facts)]
    for name, marginal in answer.marginals.items():
        errors = {} if answer.errors is None else answer.errors[name]
        is_continuous = tuple(marginal) == ("mean", "variance", "sd")
        rows = [
            (
                key,
                f"{value:.6g}" if is_continuous else f"{value:.6f}",
                f"+- {errors[key]:.2g}" if key in errors else "",
                "" if is_continuous else "#" * round(_BAR * value),
            )
            for key, value in marginal.items()
        ]
        parts.append(section(name, rows))
    joint = [(*states, f"{share:.6f}") for states, share in (answer.joint or {}).items()]
    parts.append(section("Joint distribution", joint))
    if answer.covariance:
        numbers = answer.covariance.items()
        lines = [(name, *(f"{each:.6g}" for each in row.values())) for name, row in numbers]
        parts.append(section("Covariance", [("", *answer.covariance), *lines]))
    return "\n\n".join(filter(None, parts))


def summarise_explanation(found: Explanation) -> str:
    facts = _findings(found.given, found.do)
    facts.append(("Explanation", _probability(found.probability, found.log_probability)))
    values = [(name, _spelt(value)) for name, value in found.values.items()]
    return f"{aligned(facts)}\n\n{section('Most probable together:', values)}".rstrip()


def _table(node: DiscreteNode) -> list[list[str]]:
    rows = ([f"{share:.4f}" for share in row] for row in node.table[:_MOST_ROWS].tolist())
    return [list(node.states), *rows]


def _regressions(node: GaussianNode) -> list[list[str]]:
    pairs = zip(node.coefficients[:_MOST_ROWS].tolist(), node.variances.tolist(), strict=False)
    rows = ([f"{each:.6g}" for each in (*weights, variance)] for weights, variance in pairs)
    return [["intercept", *node.continuous_parents, "residual variance"], *rows]


def _findings(given: Mapping[str, Value], do: Mapping[str, Value]) -> list[tuple[str, str]]:
    return [
        (title, ", ".join(f"{name} = {_spelt(value)}" for name, value in findings.items()))
        for title, findings in (("Given", given), ("Do", do))
        if findings
    ]


def _probability(value: float, log: float) -> str:
    return f"probability {value:.6g}, natural log {log:.6g}"


def _spelt(value: Value) -> str:
    return value if isinstance(value, str) else f"{value:.6g}"
