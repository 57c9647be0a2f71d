"""Several evaluations' curves in one plot."""

from collections.abc import Sequence

from cutline.analyses.needs import sweep_of
from cutline.charts.chart import Chart, Corner, Layer, Shading, series
from cutline.charts.curves import AXES, TITLES, Kind, chance_line, point_marks
from cutline.charts.forest import whiskers
from cutline.stats import roc_bootstrap
from cutline.stats.roc_bootstrap import RocRange
from cutline.study.evaluation import Evaluation
from cutline.study.plots import area_text, curve_of
from cutline.text.formats import quoted, shortened

BOOTSTRAP_WORK = 500_000
_MOST_THICK = 6

Named = Sequence[tuple[str, Evaluation]]


def line_width(curves: int) -> float:
    """Many curves are clearer thin, and Qt draws a one-pixel line many times faster."""
    return 2.0 if curves <= _MOST_THICK else 1.0


def overlaid(
    owner: Evaluation, what: str, named: Named, kind: Kind, shaded: RocRange | None = None, with_limits: bool = False
) -> Chart:
    """Each one's curve, with a marker where its threshold puts it. Counts alone give a point with intervals."""
    chance = _chance_level(named, kind)

    def layers() -> tuple[Layer, ...]:
        drawn = [] if shaded is None else [_shading(shaded)]
        for index in range(len(named)):
            drawn += _curve_layers(named, index, kind, with_limits)
        if chance is not None:
            drawn.append(chance_line(kind, chance))
        return tuple(drawn)

    marks: list[Layer] = []
    for index, (_, each) in enumerate(named):
        colour, _, symbol = series(index)
        marks += point_marks(kind, each.evidence.against_rest(each.positive), colour, symbol, not _is_drawn(each))
    title = TITLES[kind] if owner.is_binary else f"{TITLES[kind]}, {quoted(owner.positive, 16)} against the rest"
    key = (tuple((name, each.identity, _is_drawn(each)) for name, each in named), shaded, with_limits, chance)
    static = owner.remembered(f"{what} {kind}", key, layers)
    legend: Corner = "bottom right" if kind == "roc" else "top right"
    return Chart(title, *AXES[kind], static, tuple(marks), legend=legend, key=f"{what}-{kind}")


def _is_drawn(evaluation: Evaluation) -> bool:
    return evaluation.has_curve and not evaluation.is_what_if


def _chance_level(named: Named, kind: Kind) -> float | None:
    """Guessing has one precision only where all have one prevalence."""
    if kind == "roc":
        return 0.0
    shares = {each.estimate("prevalence", each.positive).value for _, each in named}
    return shares.pop() if len(shares) == 1 else None


def _shading(stretch: RocRange) -> Layer:
    if stretch.focus == "specificity":
        return Shading((0, 1 - stretch.floor), 0, 1, "muted")
    return Shading((0, 1), stretch.floor, 1, "muted")


def _curve_layers(named: Named, index: int, kind: Kind, with_limits: bool) -> list[Layer]:
    name, evaluation = named[index]
    colour, dash, symbol = series(index)
    label = shortened(name, 28) if kind == "roc" else ""
    curve = curve_of(evaluation, kind) if _is_drawn(evaluation) else None
    if curve is None:  # only its entry in the legend
        return [whiskers([], [], colour, symbol, label=label)[1]]
    layers: list[Layer] = [curve.line(colour, dash, line_width(len(named)), label, name, area_text(evaluation, kind))]
    if with_limits:
        limits = evaluation.remembered(
            "limits", None, lambda: roc_bootstrap.confidence_limits(sweep_of(evaluation)), BOOTSTRAP_WORK
        )
        layers.append(Shading(*limits, colour))
    return layers
