"""Write asia.csv: a sample of the chest-clinic network of Lauritzen and Spiegelhalter (1988)."""

import csv
import random
from pathlib import Path

ROWS = 5000
SEED = 1

# For each variable, its parents and the chance of "yes" by their values: no before yes, with the
# last parent changing fastest.
NETWORK = {
    "asia": ([], [0.01]),
    "tuberculosis": (["asia"], [0.01, 0.05]),
    "smoker": ([], [0.5]),
    "lung_cancer": (["smoker"], [0.01, 0.1]),
    "bronchitis": (["smoker"], [0.3, 0.6]),
    "either": (["tuberculosis", "lung_cancer"], [0.0, 1.0, 1.0, 1.0]),
    "xray": (["either"], [0.05, 0.98]),
    "dyspnoea": (["either", "bronchitis"], [0.1, 0.8, 0.7, 0.9]),
}


def sample_patient(chance: random.Random) -> list[str]:
    patient: dict[str, bool] = {}
    for name, (parents, chances) in NETWORK.items():
        case = 0
        for parent in parents:
            case = 2 * case + patient[parent]
        patient[name] = chance.random() < chances[case]
    return ["yes" if value else "no" for value in patient.values()]


if __name__ == "__main__":
    chance = random.Random(SEED)
    with Path(__file__).with_name("asia.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(NETWORK)
        writer.writerows(sample_patient(chance) for _ in range(ROWS))
