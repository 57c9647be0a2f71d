"""Measures how often intervals cover and verdicts are falsely earned: `python -m tests.coverage`.

It prints the tables of docs/methods.md. Every simulated study is seeded.
"""

import argparse
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np

from tests.coverage import decisions, failures, intervals, many_classes, markers, verdicts
from tests.coverage.money_and_bands import money_and_bands
from tests.coverage.worlds import FAMILIES, World

BINARY = {name: worlds for name, worlds in FAMILIES.items() if isinstance(worlds[0], World)}
NOISE = {"Small": [World("30 + 30", 60, 0.5, 0.8, fixed_sizes=True)]}


class Trial(NamedTuple):
    measure: object
    families: dict
    runs: int  # for each family, shared among its worlds


COVERAGE = (
    Trial(intervals.metrics, FAMILIES, 1200),
    Trial(intervals.chosen_cutoff, BINARY, 240),
    Trial(many_classes.tasks, BINARY, 600),
    Trial(many_classes.automated, FAMILIES, 200),
    Trial(intervals.curves, BINARY, 400),
    Trial(markers.fixed_specificity, BINARY, 150),
    Trial(markers.combined_auc, BINARY, 150),
    Trial(money_and_bands, BINARY, 600),
)
FALSE_ALARMS = (
    Trial(verdicts.equal_models, FAMILIES, 360),
    Trial(verdicts.perfect_probabilities, BINARY, 360),
    Trial(verdicts.useless_model, BINARY, 360),
    Trial(verdicts.breaking_even, BINARY, 360),
    Trial(markers.useless_marker, BINARY, 240),
    Trial(verdicts.group_tests, verdicts.GROUPED, 400),
    Trial(verdicts.equal_groups, verdicts.GROUPED, 160),
    Trial(decisions.needless_correction, BINARY, 200),
    Trial(decisions.same_population, BINARY, 360),
    Trial(verdicts.best_of_noise, NOISE, 100),
    Trial(failures.small_groups, failures.SMALL_GROUPS, 200),
    Trial(failures.even_model, failures.EVEN, 200),
    Trial(failures.steady_model, failures.EVEN, 200),
)
POWER = (Trial(failures.planted_spot, failures.LARGE, 100), Trial(failures.fading_model, failures.LARGE, 100))
ROWS = {  # any other figure has a row of its own
    "Shares: accuracy, sensitivity, PPV and the like": (
        *("accuracy", "no_information_rate", "sensitivity", "specificity", "ppv", "npv", "prevalence", "jaccard"),
        *("false_", "detection_", "micro_", "top_", "f1"),
    ),
    "Kappa, MCC, F-beta": ("kappa", "mcc", "f_beta"),
    "Balanced accuracy, Youden's J": ("balanced_accuracy", "youden_j"),
    "Likelihood and odds ratios": ("lr_", "diagnostic_odds_ratio"),
    "Averages over classes": ("macro_", "weighted_"),
    "F1 and exact match over tasks": ("tasks ",),
    "*Plain DeLong, for comparison*": ("roc_auc_delong",),
    "ROC AUC, Gini": ("roc_auc", "gini"),
    "KS": ("ks",),
    "Average precision": ("average_precision",),
    "Brier score, log loss": ("brier", "log_loss"),
    "Expected cost": ("cost",),
    "At another prevalence": ("supposed ",),
    "Calibration slope and intercepts": ("slope", "intercept", "in the large"),
    "Difference of two models": ("paired ",),
    "Corrected for a chosen cut-off": ("corrected ",),
    "Partial AUC": ("partial auc",),
    "ROC band": ("band ",),
    "Sensitivity at a fixed specificity": ("fixed specificity ",),
}


def simulate(measure, world, runs, seed):
    random, found = np.random.default_rng(seed), defaultdict(list)
    for _ in range(runs):
        sample = world.draw(random)
        if np.bincount(sample.truth, minlength=2).min() > 1:
            for key, outcome in measure(world, sample).items():
                found[key].append(outcome)
    return found


def measured(trials, options):
    """For each figure and family, the outcome of every run in every world."""
    jobs = [
        (family, (trial.measure, world, round(trial.runs * options.times / len(worlds))))
        for trial in trials
        if options.only in trial.measure.__name__
        for family, worlds in trial.families.items()
        for world in worlds
    ]
    outcomes = defaultdict(lambda: defaultdict(list))
    with ProcessPoolExecutor(options.workers) as pool:
        running = [pool.submit(simulate, *job, (options.seed, place)) for place, (_, job) in enumerate(jobs)]
        for (family, (_, world, _)), result in zip(jobs, running, strict=True):
            for key, runs in result.result().items():
                outcomes[key][family] += runs
                if options.detail:
                    print(f"{world.name}: {key}: {np.mean(runs):.3f} of {len(runs)}")
    return outcomes


def row_of(key):
    return next((row for row, starts in ROWS.items() if key.startswith(starts)), key[0].upper() + key[1:])


def print_table(heading, outcomes):
    """A row of several figures gives the lowest."""
    rows = defaultdict(lambda: defaultdict(list))
    for key, families in outcomes.items():
        for family, runs in families.items():
            rows[row_of(key)][family].append(np.mean(runs))
    print(f"\n| {heading} | {' | '.join(FAMILIES)} |\n|{'---|' * (len(FAMILIES) + 1)}")
    for row in sorted(rows, key=lambda row: list(ROWS).index(row) if row in ROWS else len(ROWS)):
        form = "{:+.3f}" if row.startswith("Error") else "{:.0%}"
        cells = (form.format(min(rows[row][family])) if rows[row][family] else "" for family in FAMILIES)
        print(f"| {row} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.coverage", description=__doc__)
    parser.add_argument("--times", type=float, default=1, help="multiplies the number of runs")
    parser.add_argument("--only", default="", help="the trials whose function's name holds this")
    parser.add_argument("--detail", action="store_true", help="also print every figure in every setting")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, help="processes; one for each core unless given")
    options, start = parser.parse_args(), time.monotonic()
    print_table("Coverage", measured(COVERAGE, options))
    print_table("False alarms", measured(FALSE_ALARMS, options))
    print_table("Found", measured(POWER, options))
    print(f"\nSeed {options.seed}, {time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
