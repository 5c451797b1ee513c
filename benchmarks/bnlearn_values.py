"""How far our local scores, tests and distances are from those that R bnlearn gives."""

import argparse
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import dagsmith
from benchmarks.measure import print_heading, print_row

OURS = {
    "loglik": "loglik",
    "aic": "aic",
    "bic": "bic",
    "k2": "k2",
    "bde_iss1": dagsmith.BDeu(iss=1),
    "bde_iss10": dagsmith.BDeu(iss=10),
    "bds_iss1": dagsmith.BDs(iss=1),
    "loglik-cg": "loglik",
    "aic-cg": "aic",
    "bic-cg": "bic",
    "loglik-g": "loglik",
    "aic-g": "aic",
    "bic-g": "bic",
    "bge": "bge",
    "bge_issmu5_issw20": dagsmith.BGe(alpha_mu=5, alpha_w=20),
}
TESTS = {
    "mi": "g2", "mi-adf": "g2-adf", "x2": "x2", "x2-adf": "x2-adf", "cor": "cor", "zf": "fisher-z",
    "mi-g": "g2",
}  # fmt: skip


def differences_of_tests(
    table: dagsmith.Table, recorded: list[dict]
) -> Iterator[tuple[str, float]]:
    """In the statistic, the degrees of freedom, and the p-value as a share of itself."""
    for asked in recorded:
        for name in TESTS.keys() & asked["tests"].keys():
            theirs = asked["tests"][name]
            ours = dagsmith.independence_test(
                table, asked["x"], asked["y"], asked["z"], test=TESTS[name]
            )
            yield name, abs(ours.statistic - theirs["statistic"])
            yield name, abs(ours.df - theirs["df"])
            yield name, abs(ours.p_value - theirs["p_value"]) / max(theirs["p_value"], 1e-300)


def gain_from_biased_variances(table: dagsmith.Table, node: str, parents: list[str]) -> float:
    """bnlearn takes the unbiased variance, in each group that the discrete parents make."""
    if table[node].states:
        return 0.0
    grouping = [table[name].values for name in parents if table[name].states]
    sizes = Counter(zip(*grouping, strict=True)).values() or [table.rows]
    fitted = len(parents) - len(grouping) + 1
    return sum(rows / 2 * math.log(rows / (rows - fitted)) - fitted / 2 for rows in sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds bnlearn_values.json and its tables")
    folder = parser.parse_args().folder
    errors = defaultdict(list)
    recorded = json.loads((folder / "bnlearn_values.json").read_text())
    for pair in recorded["dag_pairs"]:
        graphs = (dagsmith.Graph(pair["nodes"], pair[side]) for side in ("dag_a", "dag_b"))
        errors["shd"].append(abs(dagsmith.compare(*graphs).shd - pair["shd"]))
    for dataset in recorded["datasets"].values():
        table = dagsmith.read_table(folder / dataset["file"])
        for name, difference in differences_of_tests(table, dataset["ci_tests"]):
            errors[name].append(difference)
        for family in dataset["local_scores"]:
            node = family["node"]
            arcs = [(parent, node) for parent in family["parents"]]
            for name in OURS.keys() & family["scores"].keys():
                theirs = family["scores"][name]
                if name.endswith(("-g", "-cg")):
                    theirs += gain_from_biased_variances(table, node, family["parents"])
                ours = dagsmith.score(table, arcs, score=OURS[name]).local[node]
                errors[name].append(abs(ours - theirs))
    print_heading("bnlearn's name", "Values", "Largest difference")
    for name, found in sorted(errors.items()):
        print_row(name, len(found), f"{max(found):.1e}")


if __name__ == "__main__":
    main()
