"""How far our local scores are from those that R bnlearn gives."""

import argparse
import json
import math
from collections import defaultdict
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
    "loglik-g": "loglik",
    "aic-g": "aic",
    "bic-g": "bic",
    "bge": "bge",
    "bge_issmu5_issw20": dagsmith.BGe(alpha_mu=5, alpha_w=20),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds bnlearn_values.json and its tables")
    folder = parser.parse_args().folder
    errors = defaultdict(list)
    for dataset in json.loads((folder / "bnlearn_values.json").read_text())["datasets"].values():
        table = dagsmith.read_table(folder / dataset["file"])
        if len({column.kind for column in table.variables}) > 1:
            continue
        rows = dagsmith.describe(table).rows
        for family in dataset["local_scores"]:
            node, fitted = family["node"], len(family["parents"]) + 1
            arcs = [(parent, node) for parent in family["parents"]]
            for name in OURS.keys() & family["scores"].keys():
                theirs = family["scores"][name]
                if name.endswith("-g"):  # bnlearn takes the unbiased variance.
                    theirs += rows / 2 * math.log(rows / (rows - fitted)) - fitted / 2
                ours = dagsmith.score(table, arcs, score=OURS[name]).local[node]
                errors[name].append(abs(ours - theirs))
    print_heading("Score", "Families", "Largest difference")
    for name, found in sorted(errors.items()):
        print_row(name, len(found), f"{max(found):.1e}")


if __name__ == "__main__":
    main()
