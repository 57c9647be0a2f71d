"""The table of metrics that come from the matrix alone."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from cutline.stats import binary, overall, prevalence
from cutline.stats.binary import OUTCOMES as ALL
from cutline.stats.cases import Floats
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.intervals import NO_CASES
from cutline.stats.matrix import Matrix, WeightedOutcomes
from cutline.stats.metric import AtPrevalence, Measure, Metric, OfCounts, from_posterior
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.shares import Share

OVERALL, ACTUAL, CALLS = "Overall", "Of the actual cases", "Of the predictions"
COMBINED, COMMON, AVERAGES = "Combined scores", "How common", "Averages over classes"
NO_TEST = "This test does not apply at a supposed prevalence."
NO_ORDER = "The classes have no order."
_NONE_POSITIVE = "No case is positive or predicted so."
_IF_EMPTY: dict[tuple[str, ...], str] = {
    ("tp", "fn"): binary.NO_POSITIVES,
    ("fp", "tn"): binary.NO_NEGATIVES,
    ("tp", "fp"): "No case is predicted positive.",
    ("fn", "tn"): "No case is predicted negative.",
    ("tp", "fn", "fp"): _NONE_POSITIVE,
    ALL: NO_CASES,
}


def _share(
    key: str,
    name: str,
    part: tuple[str, ...],
    whole: tuple[str, ...],
    meaning: str,
    group: str,
    aliases: tuple[str, ...] = (),
    better: Literal["higher", "lower"] | None = "higher",
    at_prevalence: AtPrevalence = "unchanged",
) -> Metric:
    """A metric that is some outcomes as a share of some more."""
    part_cells, whole_cells = binary.cells(*part), binary.cells(*whole)
    part_places, whole_places = ([ALL.index(cell) for cell in cells] for cells in (part, whole))

    def as_share(inputs: MetricInputs) -> Share:
        if not inputs.matrix.is_simple:
            return inputs.two_by_two.share(part_cells, whole_cells)
        return Share(*(sum(inputs.outcomes[place] for place in places) for places in (part_places, whole_places)))

    def of_counts(tp: Floats, fn: Floats, fp: Floats, tn: Floats, beta: float) -> Floats:
        counts = (tp, fn, fp, tn)
        return np.divide(sum(counts[place] for place in part_places), sum(counts[place] for place in whole_places))

    def predictive_value(inputs: MetricInputs, share: float) -> Estimate:
        return prevalence.predictive_value(inputs.two_by_two, share, "tp" in whole, right=part[0] in ("tp", "tn"))

    return Metric(
        key,
        name,
        meaning,
        f"{_spelt(part)} / {_spelt(whole)}",
        group,
        lambda inputs: as_share(inputs).estimate(_IF_EMPTY[whole]),
        aliases,
        better=better,
        cells=part if whole == ALL else whole,
        of_counts=of_counts,
        at_prevalence=predictive_value if group == CALLS else at_prevalence,
        as_share=as_share,
    )


def _spelt(cells: tuple[str, ...]) -> str:
    if cells == ALL:
        return "{all}"
    terms = " + ".join(f"{{{cell.upper()}}}" for cell in cells)
    return f"({terms})" if len(cells) > 1 else terms


def _of_rates(interval: Callable[[WeightedOutcomes], Estimate], formula: binary.Formula) -> Measure:
    """For a figure of sensitivity and specificity alone."""

    def measure(inputs: MetricInputs) -> Estimate:
        if inputs.matrix.is_simple:
            return interval(inputs.weighted_outcomes)
        found = interval(binary.effective_outcomes(inputs.two_by_two, formula))
        return replace(found, method=f"{found.method}, on the effective number of cases") if found.method else found

    return measure


def _agreement(of_counts: OfCounts, several: Callable[[Matrix], Estimate], if_undefined: str) -> Measure:
    def measure(inputs: MetricInputs) -> Estimate:
        if inputs.is_binary and inputs.matrix.total:
            return from_posterior(of_counts, inputs, if_undefined)
        return several(inputs.matrix)

    return measure


def _accuracy(inputs: MetricInputs) -> Estimate:
    return overall.correct_share(inputs.matrix).estimate()


def _balanced_accuracy(inputs: MetricInputs) -> Estimate:
    if inputs.is_binary:
        return _of_rates(binary.balanced_accuracy, binary.informedness)(inputs)
    return overall.average(inputs.matrix, 1, "macro")


def _averages(key: str, name: str, recall_share: float) -> Iterator[Metric]:
    def averaged(over: Literal["macro", "weighted"], meaning: str, formula: str) -> Metric:
        return Metric(
            f"{over}_{key}",
            f"{over.title()} {name}",
            meaning,
            formula,
            AVERAGES,
            lambda e: overall.average(e.matrix, recall_share, over),
            classes="several",
            cells=ALL,
        )

    yield averaged("macro", f"The average {name} when every class counts the same.", f"mean of each class’s {name}")
    yield averaged(
        "weighted",
        f"The average {name} when larger classes count for more.",
        f"mean of each class’s {name}, weighted by its actual cases",
    )
    yield Metric(
        f"micro_{key}",
        f"Micro {name}",
        f"The {name} of all classes’ counts added together. With one class a case, it equals accuracy.",
        "{correct} / {all}",
        AVERAGES,
        _accuracy,
        classes="several",
        cells=ALL,
    )


def _weighted_kappa(kind: str, power: int, weight: str) -> Metric:
    return Metric(
        f"kappa_{kind}",
        f"Kappa, {kind}",
        f"For classes that have an order: kappa where an error weighs {weight}.",
        "1 − weighted errors / weighted errors expected by chance",
        OVERALL,
        lambda e: overall.kappa(e.matrix, power) if e.ordered else undefined(NO_ORDER),
        aliases=(f"{kind} weighted kappa",),
        style="decimal",
        range=(-1, 1),
        classes="several",
        cells=ALL,
    )


def _no_test(inputs: MetricInputs, share: float) -> Estimate:
    return undefined(NO_TEST)


def _f_score(tp: Floats, fn: Floats, fp: Floats, tn: Floats, beta: float) -> Floats:
    return (1 + beta * beta) * tp / ((1 + beta * beta) * tp + beta * beta * fn + fp)


def _kappa(tp: Floats, fn: Floats, fp: Floats, tn: Floats, beta: float) -> Floats:
    return 2 * (tp * tn - fn * fp) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))


def _correlation(tp: Floats, fn: Floats, fp: Floats, tn: Floats, beta: float) -> Floats:
    return np.asarray(np.clip((tp * tn - fn * fp) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)), -1, 1))


def _without_beta(formula: binary.Formula) -> OfCounts:
    return lambda tp, fn, fp, tn, _: formula(tp, fn, fp, tn)


# fmt: off
_JACCARD = _share(
    "jaccard", "Jaccard index", ("tp",), ("tp", "fn", "fp"),
    "Of the cases that are positive or predicted so, the share that is both.",
    group=COMBINED, aliases=("intersection over union", "IoU", "threat score", "critical success index", "CSI"),
    at_prevalence="posterior",
)
TABLE = (
    Metric(
        "accuracy", "Accuracy", "The share of all cases that the model gets right.", "{correct} / {all}", OVERALL,
        _accuracy,
        aliases=("fraction correct", "1 − error rate"), classes="any", cells=("tp", "tn"), at_prevalence="posterior",
        of_counts=lambda tp, fn, fp, tn, _: (tp + tn) / (tp + fn + fp + tn),
        as_share=lambda e: overall.correct_share(e.matrix),
    ),
    Metric(
        "no_information_rate", "No-information rate", "The accuracy of always guessing the commonest class.",
        "{commonest} / {all}", OVERALL, lambda e: overall.no_information_rate(e.matrix),
        aliases=("NIR", "baseline accuracy", "majority-class rate"), better=None, classes="any", cells=ALL,
        of_counts=lambda tp, fn, fp, tn, _: np.maximum(tp + fn, fp + tn) / (tp + fn + fp + tn),
        at_prevalence=lambda e, share: Estimate(max(share, 1 - share)),
    ),
    Metric(
        "p_accuracy_above_nir", "p: beats guessing",
        "A small value means that luck alone is unlikely to beat always guessing the commonest class by this much. "
        "It takes the classes’ shares as fixed, so the summary can be more cautious.",
        "exact one-sided binomial test of {correct} out of {all} against {no_information_rate}", OVERALL,
        lambda e: overall.p_accuracy_above_nir(e.matrix),
        aliases=("P-Value [Acc > NIR]",), style="p", better=None, classes="any", cells=("tp", "tn"),
        at_prevalence=_no_test,
    ),
    Metric(
        "kappa", "Kappa", "How far accuracy gets from chance agreement (0) towards perfect (1).",
        "({accuracy} − {chance}) / (1 − {chance})", OVERALL,
        _agreement(_kappa, overall.kappa, overall.ALL_IN_ONE_CELL),
        aliases=("Cohen’s kappa", "Heidke skill score"), style="decimal", range=(-1, 1), classes="any", cells=ALL,
        of_counts=_kappa, at_prevalence="posterior",
    ),
    _weighted_kappa("linear", 1, "as much as it is far off"),
    _weighted_kappa("quadratic", 2, "the square of how far off it is"),
    Metric(
        "mcnemar_p", "p: errors lean one way", "A small value means that errors go one way more often than the other.",
        "McNemar’s test of each error count against its mirror image (Bowker’s with more than two classes)", OVERALL,
        lambda e: overall.mcnemar_p(e.matrix),
        aliases=("McNemar’s test", "Bowker’s test of symmetry"), style="p", better=None, classes="any",
        cells=("fn", "fp"), at_prevalence=_no_test,
    ),
    _share(
        "sensitivity", "Sensitivity", ("tp",), ("tp", "fn"), "Of the positive cases, the share that is found.",
        group=ACTUAL, aliases=("recall", "true positive rate", "TPR", "hit rate", "power"),
    ),
    _share(
        "specificity", "Specificity", ("tn",), ("fp", "tn"), "Of the negative cases, the share that is cleared.",
        group=ACTUAL, aliases=("true negative rate", "TNR", "selectivity"),
    ),
    _share(
        "false_negative_rate", "False negative rate", ("fn",), ("tp", "fn"),
        "Of the positive cases, the share that is missed.",
        group=ACTUAL, aliases=("FNR", "miss rate", "type II error rate"), better="lower",
    ),
    _share(
        "false_positive_rate", "False positive rate", ("fp",), ("fp", "tn"),
        "Of the negative cases, the share that raises a false alarm.",
        group=ACTUAL, aliases=("FPR", "fall-out", "false alarm rate", "type I error rate", "1 − specificity"),
        better="lower",
    ),
    _share(
        "ppv", "Precision (PPV)", ("tp",), ("tp", "fp"), "Of the cases predicted positive, the share that really is.",
        group=CALLS, aliases=("positive predictive value", "Pos Pred Value"),
    ),
    _share(
        "npv", "Neg. predictive value", ("tn",), ("fn", "tn"),
        "Of the cases predicted negative, the share that really is.",
        group=CALLS, aliases=("negative predictive value", "NPV", "Neg Pred Value"),
    ),
    _share(
        "false_discovery_rate", "False discovery rate", ("fp",), ("tp", "fp"),
        "Of the cases predicted positive, the share that is a false alarm.",
        group=CALLS, aliases=("FDR", "1 − precision"), better="lower",
    ),
    _share(
        "false_omission_rate", "False omission rate", ("fn",), ("fn", "tn"),
        "Of the cases predicted negative, the share that is really positive.",
        group=CALLS, aliases=("FOR", "1 − NPV"), better="lower",
    ),
    Metric(
        "balanced_accuracy", "Balanced accuracy",
        "The share found of each class, averaged so that each counts the same.",
        "mean of each class’s sensitivity", COMBINED, _balanced_accuracy,
        aliases=("mean recall",), classes="any", cells=ALL,
        of_counts=lambda tp, fn, fp, tn, _: (tp / (tp + fn) + tn / (fp + tn)) / 2,
    ),
    Metric(
        "f1", "F1 score", "One number for precision and sensitivity that is high only when both are.",
        "2 × {TP} / (2 × {TP} + {FN} + {FP})", COMBINED, lambda e: binary.f1(_JACCARD.share(e)),
        aliases=("F-measure", "harmonic mean of precision and recall", "Dice coefficient"), cells=ALL[:3],
        of_counts=lambda tp, fn, fp, tn, _: _f_score(tp, fn, fp, tn, 1), at_prevalence="posterior",
    ),
    Metric(
        "f_beta", "F-beta", "Like F1, where sensitivity matters β times as much as precision.",
        "(1 + {β}²) × {TP} / ((1 + {β}²) × {TP} + {β}² × {FN} + {FP})", COMBINED,
        lambda e: from_posterior(_f_score, e, _NONE_POSITIVE),
        aliases=("F2", "F0.5"), cells=ALL[:3], of_counts=_f_score, at_prevalence="posterior",
    ),
    _JACCARD,
    Metric(
        "mcc", "Matthews correlation", "How closely predictions follow the actual class: 0 is chance and 1 is perfect.",
        "correlation between the actual and the predicted class", COMBINED,
        _agreement(_correlation, overall.mcc, overall.ONLY_ONE_CLASS),
        aliases=("MCC", "phi coefficient"), style="decimal", range=(-1, 1), classes="any", cells=ALL,
        of_counts=_correlation, at_prevalence="posterior",
    ),
    Metric(
        "youden_j", "Youden’s index", "How far the point stands above the ROC plot’s chance line.",
        "{sensitivity} + {specificity} − 1", COMBINED, _of_rates(binary.youden_j, binary.informedness),
        aliases=("Youden index", "informedness", "true skill statistic"), style="decimal", range=(-1, 1), cells=ALL,
        of_counts=_without_beta(binary.informedness),
    ),
    Metric(
        "lr_positive", "Likelihood ratio +",
        "How many times a positive prediction multiplies the odds of being positive.",
        "{sensitivity} / (1 − {specificity})", COMBINED, _of_rates(binary.lr_positive, binary.positive_ratio),
        aliases=("LR+", "positive likelihood ratio"), style="ratio", range=(0, math.inf), cells=ALL,
        of_counts=_without_beta(binary.positive_ratio),
    ),
    Metric(
        "lr_negative", "Likelihood ratio −", "What a negative prediction multiplies the odds of being positive by.",
        "(1 − {sensitivity}) / {specificity}", COMBINED, _of_rates(binary.lr_negative, binary.negative_ratio),
        aliases=("LR−", "negative likelihood ratio"), style="ratio", range=(0, math.inf), better="lower", cells=ALL,
        of_counts=_without_beta(binary.negative_ratio),
    ),
    Metric(
        "diagnostic_odds_ratio", "Diagnostic odds ratio",
        "How many times higher the odds of a positive prediction are for positive cases than for negative ones.",
        "({TP} × {TN}) / ({FN} × {FP})", COMBINED, _of_rates(binary.diagnostic_odds_ratio, binary.odds_ratio),
        aliases=("DOR",), style="ratio", range=(0, math.inf), cells=ALL,
        of_counts=_without_beta(binary.odds_ratio),
    ),
    _share(
        "prevalence", "Prevalence", ("tp", "fn"), ALL, "The share of all cases that is positive.",
        group=COMMON, aliases=("base rate", "prior probability"), better=None,
        at_prevalence=lambda e, share: Estimate(share),
    ),
    _share(
        "detection_rate", "Detection rate", ("tp",), ALL, "The share of all cases that is positive and found.",
        group=COMMON, better=None, at_prevalence="posterior",
    ),
    _share(
        "detection_prevalence", "Detection prevalence", ("tp", "fp"), ALL,
        "The share of all cases that is predicted positive.",
        group=COMMON, aliases=("alarm rate", "selection rate"), better=None, at_prevalence="posterior",
    ),
    *_averages("sensitivity", "sensitivity", 1),
    *_averages("ppv", "precision", 0),
    *_averages("f1", "F1", 0.5),
)
# fmt: on
