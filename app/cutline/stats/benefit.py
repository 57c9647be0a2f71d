"""What acting on the likeliest cases is worth: the decision curve and the gain curve."""

from typing import NamedTuple

import numpy as np

from cutline.stats.cases import Floats
from cutline.stats.prevalence import reweighted
from cutline.stats.sweep import Sweep

GAIN_POINTS = 2_000


class NetBenefit(NamedTuple):
    model: Floats
    everyone: Floats


def net_benefit(sweep: Sweep, risks: Floats, prevalence: float | None = None) -> NetBenefit:
    """Vickers and Elkin's decision curve: acting on every case whose probability is at least each risk."""
    m, n = sweep.positive_total, sweep.negative_total
    # A probability of the other class equal to 1 - risk is still acted on.
    found, alarms = sweep.cuts_at(np.nextafter(np.round(1 - risks, 12), 2) if sweep.low_is_positive else risks)
    tp, fn, fp, tn = reweighted(found, m - found, alarms, n - alarms, prevalence)
    odds = risks / (1 - risks)
    return NetBenefit((tp - odds * fp) / (m + n), (tp + fn - odds * (fp + tn)) / (m + n))


def gains(sweep: Sweep, prevalence: float | None = None) -> tuple[Floats, Floats]:
    """The share of all cases flagged, likeliest first, and the share of the positive cases among them."""
    m, n = sweep.positive_total, sweep.negative_total
    cuts = sweep.thinned_cuts(GAIN_POINTS)
    tp, _, fp, _ = reweighted(cuts.tp, m - cuts.tp, cuts.fp, n - cuts.fp, prevalence)
    return (tp + fp) / (m + n), cuts.tp / m
