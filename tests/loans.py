"""Simulated loans with two models, groups, a split and a second outcome."""

import numpy as np
import pandas as pd


def loans(rows=600, seed=1):
    random = np.random.default_rng(seed)
    risk, site = random.normal(size=rows), random.choice(["north", "south", "west"], rows, p=[0.55, 0.42, 0.03])

    def chance(log_odds):
        return 1 / (1 + np.exp(-log_odds))

    return pd.DataFrame(
        {
            "id": np.arange(rows) + 1000 * seed,
            "truth": np.where(random.random(rows) < chance(1.5 * risk - 1), "yes", "no"),
            "score": chance(1.5 * risk - 1 - 1.5 * (site == "south")).round(3),
            "score_b": chance(1.5 * risk - 1 + random.normal(size=rows)).round(3),
            "site": site,
            "age": random.integers(18, 80, rows),
            "part": random.choice(["fit", "check"], rows),
            "late": np.where(random.random(rows) < chance(risk), "yes", "no"),
        }
    )


def saved(table, path):
    table.to_csv(path, index=False)
    return path


def counts_at(table, threshold, score="score"):
    """As the JSON has them."""
    predicted = np.where(table[score] >= threshold, "yes", "no")
    return {a: {b: int(((table.truth == a) & (predicted == b)).sum()) for b in ("yes", "no")} for a in ("yes", "no")}
