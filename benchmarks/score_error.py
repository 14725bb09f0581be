"""How far each score lies from the number that simulated examinees really knew."""

import numpy as np

import knownscore

EXAMINEES, ITEMS, CHOICES = 200_000, 40, 4
CLASSES = {
    "Anything is possible": (1, 1),
    "Typical": (4, 3),
    "Weak": (1.5, 8),
    "Strong": (16, 4),
    "Nearly perfect": (60, 1),
}


def main() -> None:
    table = knownscore.build_table(items=ITEMS, choices=CHOICES)
    scores = [table[name].to_numpy() for name in ("n_correct", "formula_score", "known")]
    rng = np.random.default_rng(1974)
    print("| Class | Share known | Number right | Classical | Known |\n|---|---|--:|--:|--:|")
    for name, (a, b) in CLASSES.items():
        known = rng.binomial(ITEMS, rng.beta(a, b, EXAMINEES))
        right = known + rng.binomial(ITEMS - known, 1 / CHOICES)
        errors = (np.sqrt(np.mean((score[right] - known) ** 2)) for score in scores)
        print(f"| {name} | Beta({a}, {b}) |", " | ".join(f"{error:.2f}" for error in errors), "|")


if __name__ == "__main__":
    main()
