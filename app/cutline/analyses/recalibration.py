"""Correcting probabilities that cannot be believed as they are."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cutline.analyses.analysis import CALIBRATION, Analysis, Fact, Part
from cutline.analyses.calibration import reliability_chart
from cutline.analyses.needs import has_probabilities, probabilities_of
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Cell, Figure, Grid, Rows, Section, bare
from cutline.data.dataset import Dataset
from cutline.stats import calibration, calibration_fit, losses, recalibration
from cutline.stats.estimate import Estimate
from cutline.stats.recalibration import Correction, HeldOut, Logistic, Method
from cutline.stats.sweep import Sweep
from cutline.study.evaluation import Evaluation
from cutline.study.settings import Settings
from cutline.study.study import Study
from cutline.text.findings import Gravity, finding
from cutline.text.formats import exact, fixed, percent, quoted
from cutline.text.options import Given, Option, one_of
from cutline.text.problems import Problem

METHODS: tuple[Method, ...] = ("logistic", "isotonic")
RECALIBRATE = Option("recalibrate", "logistic|isotonic", "correct the probabilities", one_of(*METHODS))

_EXAMPLES = np.array([0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99])
_FEWEST_FOR_STEPS = 200  # cases of the rarer class
_PASSES = 30  # over the rows, for all the folds


@dataclass(frozen=True)
class Recalibration(Settings):
    method: Method

    def carried_to(self, dataset: Dataset) -> Self | None:
        return self if any(model.is_probability for model in dataset.predictions.models) else None


class _Judged(NamedTuple):
    held_out: HeldOut
    brier_before: Estimate
    brier_after: Estimate


def set_recalibration(study: Study, method: Method | None) -> Study:
    if method is None:
        return study.without_setting(Recalibration)
    study = study.with_setting(Recalibration(method))
    correction_of(Evaluation(study))
    return study


def is_corrected(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(Recalibration) is not None and has_probabilities(evaluation)


def correction_of(evaluation: Evaluation) -> Correction:
    """Fitted to all the cases. It takes and gives the probability of the positive class."""
    evaluation = on_file(evaluation)
    sweep, method = probabilities_of(evaluation), _method(evaluation)
    found = evaluation.remembered("correction", method, lambda: recalibration.fitted(sweep, method), 4 * sweep.rows)
    if found is None:
        raise Problem(
            "No logistic correction fits, since the two classes’ probabilities do not overlap.",
            "It needs more cases, or probabilities that vary.",
        )
    return found


def excel_formula(line: Logistic) -> str:
    """For a probability in cell A2. It has no logarithm, so 0 and 1 give no error."""
    factor, slope = (exact(float(f"{number:.8g}")) for number in (math.exp(-line.intercept), line.slope))
    least, most = (exact(round(limit, 14)) for limit in (line.floor, 1 - line.floor))
    separator = ";" if "," in exact(0.5) else ","
    cell = f"MEDIAN({separator.join([least, 'A2', most])})" if line.floor else "A2"
    return f"={cell}^{slope}/({cell}^{slope}+{factor}*(1-{cell})^{slope})"


def _method(evaluation: Evaluation) -> Method:
    setting = evaluation.study.setting(Recalibration)
    if setting is None:
        raise Problem(
            "A correction turns each probability into the share that such cases really have.",
            "Logistic suits most files. Isotonic can follow any rising shape, but needs thousands of cases.",
            RECALIBRATE.usage,
        )
    return setting.method


def _judged(evaluation: Evaluation) -> _Judged:
    sweep, method = probabilities_of(evaluation), _method(evaluation)

    def judge() -> _Judged:
        held_out = recalibration.cross_validated(sweep, method)
        return _Judged(
            held_out, *(losses.class_losses(each, "brier").estimate(None) for each in (sweep, held_out.sweep))
        )

    return evaluation.remembered("correction judged", method, judge, _PASSES * sweep.rows)


def correction_section(evaluation: Evaluation) -> Section:
    cautions, evaluation = list(real_cases_only(evaluation)), on_file(evaluation)
    correction, judged = correction_of(evaluation), _judged(evaluation)
    sweep, method, name = probabilities_of(evaluation), _method(evaluation), quoted(evaluation.positive, 24)
    if method == "isotonic" and min(side.real_total for side in sweep.sides) < _FEWEST_FOR_STEPS:
        cautions.append(_few_for_steps())
    if isinstance(correction, Logistic) and correction.slope < 0:
        cautions.append(_turns_round())
    said = f"The probabilities were recalibrated by {method} regression, judged by {judged.held_out.folds}-fold "
    said += "cross-validation" + (" of whole clusters." if sweep.is_clustered else ".")
    sentences = (_verdict(judged), "Apply adds the corrected probability; the cut-off stays on the given one.")

    def build() -> Section:
        sweeps = {"Before": sweep, "After, on held-out cases": judged.held_out.sweep}
        charts = tuple(
            reliability_chart(each, calibration.bins(each), name, title, f"correction-{number}")
            for number, (title, each) in enumerate(sweeps.items())
        )
        grids = (_before_and_after(sweep, judged), _examples(correction, name))
        return Section("correction", "Corrected probabilities", sentences, grids, charts, tuple(cautions), (said,))

    return evaluation.remembered("correction section", (method, *cautions), build, 8 * sweep.rows)


def _verdict(judged: _Judged) -> str:
    gain = judged.held_out.gain
    before, after = (fixed(each.value or 0) for each in (judged.brier_before, judged.brier_after))
    change = f"on cases that it was not fitted to, the Brier score goes from {before} to {after}"
    if gain.low is not None and gain.low > 0:
        return f"The correction helps: {change}."
    if gain.high is not None and gain.high < 0:
        return f"The correction does harm: {change}."
    return f"Nothing shows that the correction helps: {change}."


def _before_and_after(sweep: Sweep, judged: _Judged) -> Grid:
    sweeps = sweep, judged.held_out.sweep
    rows: Rows = [
        ("Brier score", Figure(judged.brier_before), Figure(judged.brier_after)),
        ("Observed ÷ expected", *(Figure(calibration.observed_to_expected(each)) for each in sweeps)),
        ("Slope", *(Figure(calibration_fit.fit(each).slope) for each in sweeps)),
    ]
    note = f"The gain in Brier score is {Figure(judged.held_out.gain)}. “After” is cross-validated over all cases."
    return Grid("", ("Measure", "Before", "After"), rows, note)


def _examples(correction: Correction, name: str) -> Grid:
    row: tuple[Cell, ...] = ("Corrected", *map(bare, correction(_EXAMPLES).tolist()))
    note = ""
    if isinstance(correction, Logistic):
        note = f"In Excel, with the probability of {name} (0 to 1) in A2: {excel_formula(correction)}"
    return Grid("", ("Given", *(percent(each, 0) for each in _EXAMPLES.tolist())), [row], note)


@finding("few_cases_for_isotonic", Gravity.CAUTION)
def _few_for_steps() -> str:
    return "With so few cases, an isotonic correction is coarse and can give 0% or 100%. The logistic one is safer."


@finding("correction_turns_round", Gravity.CAUTION)
def _turns_round() -> str:
    return "This correction turns the probabilities round. Check which class they are the probability of."


def _json(evaluation: Evaluation) -> Json:
    if not is_corrected(evaluation):
        return {}
    evaluation = on_file(evaluation)
    found: Json = {"method": _method(evaluation), "class": evaluation.positive}
    try:
        correction, judged = correction_of(evaluation), _judged(evaluation)
    except Problem as problem:
        return {"recalibration": found | {"reason": problem.what}}
    if isinstance(correction, Logistic):
        found |= {"intercept": correction.intercept, "slope": correction.slope, "excel": excel_formula(correction)}
    else:
        found |= {"given": correction.given.tolist(), "corrected": correction.corrected.tolist()}
    figures = {"before": judged.brier_before, "after": judged.brier_after, "gain": judged.held_out.gain}
    found |= {f"brier_{key}": estimate_json(figure) for key, figure in figures.items()}
    return {"recalibration": found | {"folds": judged.held_out.folds}}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if is_corrected(evaluation):
        yield "Correction of the probabilities", _method(evaluation)
        with suppress(Problem):  # its section says why there is none
            if isinstance(line := correction_of(evaluation), Logistic):
                yield "Its intercept and slope", f"{exact(line.intercept)} and {exact(line.slope)}"


def _apply(study: Study, given: Given) -> Study:
    return set_recalibration(study, given.get(RECALIBRATE)) if RECALIBRATE in given else study


ANALYSIS = Analysis(
    key="correction",
    title="Corrected probabilities",
    page=CALIBRATION,
    parts=(Part("correction", "Correct the probabilities", correction_section, is_open=is_corrected),),
    made=is_corrected,
    is_offered=has_probabilities,
    settings=(Recalibration,),
    score_options=(RECALIBRATE,),
    apply=_apply,
    model_json=_json,
    facts=_facts,
)
