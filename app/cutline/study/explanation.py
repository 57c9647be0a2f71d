"""A metric explained with the numbers on show."""

from cutline.stats import overall
from cutline.stats.metric import Metric, p_text
from cutline.stats.metrics import METRICS
from cutline.stats.prevalence import reweighted
from cutline.study.evaluation import Evaluation
from cutline.text import formats

_WORDS = {
    "all": "all cases",
    "correct": "right",
    "commonest": "commonest class",
    "chance": "chance agreement",
    "β": "β",
    **{cell: cell for cell in ("TP", "FN", "FP", "TN")},
    **{key: metric.name.lower() for key, metric in METRICS.items()},
}


def formula_in_words(metric: Metric) -> str:
    return metric.formula.format_map(_WORDS)


def explanation(evaluation: Evaluation, metric: Metric, for_class: str | None = None) -> list[str]:
    """Its meaning, formula, interval and other names, a line each."""
    estimate = evaluation.estimate(metric.key, for_class)
    steps = [formula_in_words(metric)]
    if estimate.value is not None:
        steps += [metric.formula.format_map(_numbers(evaluation, metric, for_class)), metric.text(estimate.value)]
        if metric.style == "p":  # a test is named, not worked out
            steps = [f"{steps[1][0].upper()}{steps[1][1:]}: {p_text(estimate.value)}"]
    interval = metric.interval_text(estimate)
    lines = [
        metric.meaning,
        " = ".join(dict.fromkeys(steps)),
        f"95% interval: {interval}, by {estimate.method}." if interval else "",
        estimate.reason,
        f"Also called: {', '.join(metric.aliases)}." if metric.aliases else "",
    ]
    return [line for line in lines if line]


def _numbers(evaluation: Evaluation, metric: Metric, for_class: str | None) -> dict[str, str]:
    evidence = evaluation.evidence_for(for_class)
    matrix = evidence.matrix
    outcomes = evidence.weighted_outcomes
    share = evidence.prevalence if metric.at_prevalence != "unchanged" else None
    has_both = outcomes.tp + outcomes.fn > 0 and outcomes.fp + outcomes.tn > 0
    tp, fn, fp, tn = reweighted(*outcomes, share if has_both else None)
    total = tp + fn + fp + tn
    counts = {"TP": tp, "FN": fn, "FP": fp, "TN": tn, "all": total}
    counts |= {"correct": matrix.cells.trace(), "commonest": matrix.cells.sum(axis=1).max()}
    chance = overall.chance_agreement(matrix)
    if share is not None:
        counts |= {"correct": tp + tn, "commonest": max(tp + fn, fp + tn)}
        chance = ((tp + fn) * (tp + fp) + (fp + tn) * (fn + tn)) / total**2
    written = formats.count if share is None and matrix.weighted is None else formats.brief
    used = [other for key, other in METRICS.items() if f"{{{key}}}" in metric.formula]
    return {
        **{name: written(number) for name, number in counts.items()},
        **{other.key: other.text(evaluation.estimate(other.key, for_class).value) for other in used},
        "chance": formats.percent(chance),
        "β": formats.exact(evidence.beta),
    }
