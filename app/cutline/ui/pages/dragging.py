"""Ties a plot to the one threshold."""

from collections.abc import Callable

from cutline.stats.rules import RULES, Rule, checked
from cutline.stats.sweep import shortest_between
from cutline.study import edits
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import cutoff_text, parse_cutoff
from cutline.study.study import Study
from cutline.text import formats
from cutline.ui.state.store import Store
from cutline.ui.widgets.chart_view import ChartView

_MOVE = "Move the cut-off"
STEPS_ACROSS = 200  # presses of an arrow key from one end to the other, at most
ThresholdAt = Callable[[Evaluation, float, float], float | None]


def threshold_plots(
    store: Store, *names: str, threshold_at: ThresholdAt | None = None
) -> Callable[[int, ChartView], None]:
    """The `on_chart` of a section whose plots, with these names, all move the threshold."""

    def tie(index: int, view: ChartView) -> None:
        view.setObjectName(names[index])
        view.set_draggable(True)
        drag_threshold(store, view, threshold_at)

    return tie


def drag_threshold(store: Store, view: ChartView, threshold_at: ThresholdAt | None = None) -> None:
    """`threshold_at(evaluation, x, y)` says where a point puts it. Without one, the x axis is the threshold itself."""
    locate = threshold_at or (lambda evaluation, x, y: on_axis(view, x))

    def move(x: float, y: float, final: bool) -> None:
        evaluation = store.evaluation
        threshold = locate(evaluation, x, y) if evaluation and evaluation.sweep is not None else None
        if evaluation is None or threshold is None:
            return
        if final:
            store.edit(_MOVE, edits.set_threshold, threshold, evaluation.positive)
        elif threshold != evaluation.threshold or evaluation.is_what_if:
            store.preview(edits.set_threshold, threshold, evaluation.positive)

    def step(presses: int) -> None:
        sweep = store.evaluation and store.evaluation.sweep
        # Along a curve, right and up mean calling more cases positive.
        step_threshold(store, -presses if threshold_at and sweep and not sweep.low_is_positive else presses)

    def read_out(x: float, y: float) -> str:
        evaluation = store.evaluation
        threshold = locate(evaluation, x, y) if evaluation and evaluation.sweep is not None else None
        return "" if evaluation is None or threshold is None else _described(evaluation, threshold)

    view.dragged.connect(lambda x, y: move(x, y, final=False))
    view.dropped.connect(lambda x, y: move(x, y, final=True))
    view.stepped.connect(step)
    view.read_out = read_out
    view.is_locked = lambda: store.study is not None and store.study.holdout is not None


def step_threshold(store: Store, presses: int) -> None:
    store.continue_edit(f"{_MOVE} by key", _stepped, presses)


def typed_threshold(store: Store, text: str) -> float:
    return parse_cutoff(store.evaluation.model if store.evaluation else None, text)


def _stepped(study: Study, presses: int) -> Study:
    evaluation = Evaluation(study)
    sweep, start = evaluation.sweep, evaluation.line
    if sweep is None:
        return study
    if start is None:
        start = sum(sweep.extent) / 2
    moved = sweep.stepped(start, presses * max(1, len(sweep) // STEPS_ACROSS))
    return edits.set_threshold(study, moved, evaluation.positive)


def on_axis(view: ChartView, x: float) -> float:
    """The roundest number within a pixel of x."""
    low, high = view.drawn.in_view()[0]
    pixel = (high - low) / max(view.drawn.view.width(), 1)
    x = min(max(x, low), high + (2 * pixel if x > high else 0))
    value_at = view.drawn.chart.x.value_at if view.drawn.chart else float
    return shortest_between(value_at(x - pixel / 2), value_at(x + pixel / 2))


def _described(evaluation: Evaluation, threshold: float) -> str:
    """Counts are real cases, and shares are weighted."""
    assert evaluation.sweep is not None
    real, weighted = evaluation.sweep.outcomes_at(threshold), evaluation.sweep.weighted_outcomes_at(threshold)
    lines = [f"Cut-off {cutoff_text(evaluation.levels, threshold)}"]
    if real.positives:
        lines.append(f"{formats.count(real.tp)} found ({formats.percent(weighted.tp / weighted.positives)})")
    if real.negatives:
        lines.append(f"{formats.count(real.fp)} false alarms ({formats.percent(weighted.fp / weighted.negatives)})")
    if real.tp + real.fp and evaluation.study.prevalence is None:
        lines.append(f"precision {formats.percent(weighted.tp / (weighted.tp + weighted.fp))}")
    return "\n".join(lines)


def typed_rule(key: str, text: str) -> Rule:
    parse = {"count": formats.parse_count, "share": typed_share, "number": formats.parse_number}[RULES[key].value_kind]
    return checked(Rule(key, parse(text)))


def typed_share(text: str) -> float:
    """90 can only mean 90%."""
    share = formats.parse_number(text)
    return formats.parse_number(f"{text}%") if share > 1 and "%" not in text else share
