"""The models' differences with their intervals and tests, and the verdicts that these earn."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.analyses.cells import LUCK
from cutline.analyses.compare import findings
from cutline.analyses.compare.contenders import Contender, at_least_two
from cutline.analyses.compare.pairs import AUC, MOST_FOR_ALL_PAIRS, Comparison, Obstacle, comparisons
from cutline.charts.chart import Axis, Chart
from cutline.charts.forest import forest
from cutline.charts.section import Cell, Figure, Grid, Section, bare
from cutline.stats.metric import interval_text
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.overview import metric_name
from cutline.text.formats import count, counted, listed, quoted, shortened
from cutline.text.problems import Problem

_MOST_PLOTTED, _MOST_NAMED = 15, 2
_WITHHELD = {
    Obstacle.DIRECTION: "a score may point the wrong way",
    Obstacle.CUTOFFS: "the cut-offs were chosen differently",
    Obstacle.SHARED_TRAINING: "the folds share their training rows",
}


def differences_section(evaluation: Evaluation) -> Section:
    models = at_least_two(evaluation)
    made = comparisons(evaluation, models)
    if not made:
        raise Problem("These models do not predict the same classes, so no difference can be tested.")
    several = len(models) > 2
    tests = "; ".join(dict.fromkeys(each.difference.test for each in made if each.difference.test))
    method = f"Models were compared by these two-sided tests: {tests}{', with Holm’s correction' if several else ''}."
    cautions = findings.cautions(evaluation, models)
    if len(models) > MOST_FOR_ALL_PAIRS:
        cautions += (findings.only_one_tested(MOST_FOR_ALL_PAIRS, models[evaluation.index].name),)
    return Section(
        "compare-tests",
        "Models compared: differences",
        tuple(_verdicts(evaluation, made, several)),
        (_grid(evaluation, models, made),),
        (_chart(models, made),),
        cautions,
        (method,),
    )


def main_verdict(evaluation: Evaluation, models: list[Contender]) -> Iterator[str]:
    """On the AUC or, where no two models have one, on accuracy."""
    made = comparisons(evaluation, models, only_auc=True) or comparisons(evaluation, models)
    return _verdicts(evaluation, made, len(models) > 2)


def _grid(evaluation: Evaluation, models: list[Contender], made: list[Comparison]) -> Grid:
    several = len(models) > 2
    has_gaps = any(_leaves_cases_out(each) for each in made)

    def row(each: Comparison) -> dict[str, Cell]:
        metric, is_fair = METRICS[each.measure], each.obstacle is None
        cells: dict[str, Cell] = {"Models": f"{each.pair.first.name} − {each.pair.second.name}"} if several else {}
        cells["Measure"] = metric_name(metric, evaluation)
        if has_gaps:
            cells["Shared cases"] = each.pair.shared_cases or bare(None)
        cells["Difference"] = Figure(each.difference.estimate, metric.style)
        cells["p"] = bare(each.difference.p if is_fair else None, "p")
        if several:
            cells["p, Holm"] = bare(each.adjusted if is_fair else None, "p")
        cells["Test"] = each.difference.test if each.obstacle is None else f"None: {_WITHHELD[each.obstacle]}"
        return cells

    rows = [row(each) for each in made]
    title = f"{quoted(models[0].name, 30)} less {quoted(models[1].name, 30)}"
    note = "An interval and its exact test are made differently, and can disagree near p = 0.05."
    if several:
        title = "Differences, the first model less the second"
        note = "Holm’s correction allows for the number of pairs on each measure; the intervals are not corrected."
    return Grid(title, tuple(rows[0]), [tuple(cells.values()) for cells in rows], note)


def _leaves_cases_out(comparison: Comparison) -> bool:
    pair = comparison.pair
    sizes = (pair.first.evaluation.matrix.total, pair.second.evaluation.matrix.total)
    return pair.shared_cases is not None and pair.shared_cases < max(sizes)


def _chart(models: list[Contender], made: list[Comparison]) -> Chart:
    if len(models) > 2:
        title, first = f"Differences: {METRICS[made[0].measure].name}", "the first"
        named = [
            (f"{shortened(each.pair.first.name, 15)} − {shortened(each.pair.second.name, 15)}", each)
            for each in made
            if each.measure == made[0].measure
        ]
    else:
        title, first = "Differences", quoted(models[0].name, 20)
        named = [(METRICS[each.measure].name, each) for each in made]
    points = [(name, each.difference.estimate, "no verdict" if each.obstacle else "") for name, each in named]
    points, subtitle = points[:_MOST_PLOTTED], "with 95% intervals"
    if len(points) < len(named):
        subtitle += f"; the first {len(points)} pairs"
    ends = [abs(end) for _, each, _ in points for end in (each.value, each.low, each.high) if end is not None]
    reach = 1.1 * max(ends, default=0) or 0.1
    axis = Axis(f"Right of the line, {first} is higher", (-reach, reach), standard="Difference")
    return replace(forest(title, axis, points, 0, subtitle), key="compare-differences")


def _verdicts(evaluation: Evaluation, made: list[Comparison], several: bool) -> Iterator[str]:
    auc = "ROC AUC" if evaluation.is_binary else "ROC AUC averaged over the classes"
    for measure, words in ((AUC, auc), ("accuracy", "accuracy")):
        tested = [each for each in made if each.measure == measure and each.adjusted is not None]
        fair = [each for each in tested if each.obstacle is None]
        if len(fair) > 1:
            yield _on_pairs(fair, words)
        elif fair:
            yield _on_one_pair(fair[0], words, among_others=several)
        elif tested and tested[0].obstacle is not None:
            yield f"There is no verdict on {words}, since {_WITHHELD[tested[0].obstacle]}."


def _is_clear(comparison: Comparison) -> bool:
    return comparison.adjusted is not None and comparison.adjusted < LUCK


def _better_first(comparison: Comparison) -> tuple[Contender, Contender]:
    first, second, _ = comparison.pair
    return (first, second) if (comparison.difference.estimate.value or 0) > 0 else (second, first)


def _on_one_pair(comparison: Comparison, words: str, among_others: bool) -> str:
    pair, estimate = comparison.pair, comparison.difference.estimate
    where = f" of {listed([pair.first.name, pair.second.name])}" if among_others else ""
    if _leaves_cases_out(comparison):
        where += f" on the {counted(pair.shared_cases or 0, 'case')} that they share"
    if _is_clear(comparison):
        ahead, _ = _better_first(comparison)
        return f"{quoted(ahead.name, 30)} has the higher {words}{where}, by more than luck explains."
    span = interval_text(estimate, METRICS[comparison.measure].style)
    return f"The difference in {words}{where} could be luck{f' (95% interval {span})' if span else ''}."


def _on_pairs(fair: list[Comparison], words: str) -> str:
    clear = [_better_first(each) for each in fair if _is_clear(each)]
    beaten: dict[str, list[str]] = {}
    for better, worse in clear:
        beaten.setdefault(better.name, []).append(worse.name)
    winners = sorted(beaten, key=lambda name: -len(beaten[name]))
    named = "; ".join(f"{quoted(name, 30)} beats {listed(beaten[name], 2)}" for name in winners[:_MOST_NAMED])
    if len(winners) > _MOST_NAMED:
        named += "; and so on"
    share = f"{count(len(clear))} of {counted(len(fair), 'pair')}"
    verb = "differs" if len(clear) == 1 else "differ"
    return f"In {words}, {share} {verb} by more than luck explains{f': {named}' if named else ''}."
