"""The bootstrap and cross-validation, in words."""

from dagsmith.data.wording import counted
from dagsmith.resampling.strengths import Strengths
from dagsmith.resampling.validation import Validation
from dagsmith.views.averages import summarise_probabilities
from dagsmith.views.layout import aligned


def summarise_strengths(found: Strengths) -> str:
    facts = [
        ("Bootstrap", f"{counted(found.replicates, 'replicate')} in {found.seconds:.2f} s"),
        ("Search", f"{found.result.algorithm}, with {found.result.score_description}"),
        ("Consensus", f"{counted(len(found.graph.arcs), 'arc')} above {found.threshold:.3f}"),
    ]
    return f"{aligned(facts)}\n\n{summarise_probabilities(found.probabilities, found)}".rstrip()


def summarise_validation(found: Validation) -> str:
    errors = [f"Error on {target}" for target in found.best.prediction_errors]
    rows = [("Method", "Log-likelihood a row", "Behind the best", *errors, "Arcs", "Seconds")]
    rows += [
        (
            each.method,
            f"{each.log_likelihood:.4f} +- {each.standard_error:.4f}",
            f"{each.behind_best:.4f} +- {each.behind_best_error:.4f}" * (each is not found.best),
            *(f"{error:.4g}" for error in each.prediction_errors.values()),
            f"{each.arcs:.1f}",
            f"{each.seconds:.2f}",
        )
        for each in found.results
    ]
    heading = f"{found.folds} folds of {counted(found.rows, 'row')}; +- is a standard error"
    return f"{heading}\n\n{aligned(rows)}"
