"""What automating the surest cases comes to, and whether that holds on others."""

import math
from collections.abc import Iterator

import numpy as np

from cutline.analyses.automation.choice import (
    Automated,
    automated,
    automation_of,
    corrected_accuracy,
    rechosen,
    threshold_of,
)
from cutline.analyses.cells import table_note
from cutline.analyses.check import part_names
from cutline.analyses.top_class import TopClass, top_class
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.chart import Axis, Chart, Layer, Line, Marker, ReferenceLine, Text
from cutline.charts.section import Cell, Figure, Grid, Rows, Section, bare
from cutline.stats import automation, optimism
from cutline.stats.cases import Floats
from cutline.study.evaluation import Evaluation
from cutline.text.formats import brief, counted, exact, percent, quoted, share_text

_USUAL_GOALS = (0.8, 0.9, 0.95, 0.98, 0.99)
_SURE_ENOUGH = 0.02  # of the cases; the accuracy of fewer swings too widely to set the axis


def automation_section(evaluation: Evaluation) -> Section:
    cautions, evaluation = real_cases_only(evaluation), on_file(evaluation)
    threshold = threshold_of(evaluation)
    found = automated(evaluation, threshold)
    rows: Rows = [
        ("Automated", found.cases, bare(found.share), Figure(found.accuracy, "percent")),
        ("Reviewed", found.reviewed, bare(1 - found.share), Figure(found.accuracy_of_rest, "percent")),
    ]
    grid = Grid("", ("", "Cases", "Share", "Predicted right"), rows, table_note(evaluation))
    sentences, chart = tuple(_story(evaluation, threshold, found)), _chart(evaluation, found)
    grids = (grid, _other_goals(evaluation))
    return Section("automation", "Automate or review", sentences, grids, (chart,), cautions, (_method(evaluation),))


def _story(evaluation: Evaluation, threshold: float | None, found: Automated) -> Iterator[str]:
    goal = automation_of(evaluation.study).goal
    if threshold is None:
        yield f"Not even the surest cases are {share_text(goal)} accurate, so all need a review. Try a lower goal."
        return
    start = f"From a confidence of {exact(threshold)}"
    if found.accuracy.value is None:
        yield f"{start}, no case is automated."
        return
    yield (
        f"{start}, {percent(found.share, 0)} of the cases can be automated, with {counted(found.mistakes, 'mistake')}; "
        f"{counted(found.reviewed, 'case needs', 'cases need')} a review."
    )
    corrected = corrected_accuracy(evaluation)
    if corrected is None:
        which = "test cases" if evaluation.study.holdout else "cases"
        yield f"Of the automated {which}, {Figure(found.accuracy, 'percent')} are right."
    elif corrected.value is None:
        yield "So few cases meet the goal that it may well be luck."
    else:
        yield f"On new cases, expect {Figure(corrected, 'percent')} of the automated ones to be right."
    if _is_by_goal(evaluation) and ((corrected or found.accuracy).high or 1) < goal:
        yield "That falls short of the goal."


def _other_goals(evaluation: Evaluation) -> Grid:
    """Of the validation cases if there are any, so that nobody picks a goal by its test result."""
    chooser = evaluation.chooser
    sweep = top_class(chooser).sweep
    title = "Other goals" if chooser is evaluation else "Other goals, on the validation cases"

    def row(goal: float) -> tuple[Cell, ...]:
        threshold = automation.lowest_confidence(sweep, goal)
        found = automated(chooser, threshold)
        return share_text(goal), "Out of reach" if threshold is None else threshold, bare(found.share), found.mistakes

    def grid() -> Grid:
        return Grid(title, ("At least", "Confidence", "Automated", "Mistakes"), list(map(row, _USUAL_GOALS)))

    return evaluation.remembered("automation goals", (sweep, title), grid, sweep.rows // 2)


def _is_by_goal(evaluation: Evaluation) -> bool:
    return automation_of(evaluation.study).threshold is None


def _method(evaluation: Evaluation) -> str:
    if not _is_by_goal(evaluation):
        return "Cases were automated from a confidence in the predicted class that was set by hand."
    goal = share_text(automation_of(evaluation.study).goal)
    chosen = f"Cases were automated from the lowest confidence in the predicted class that was {goal} accurate"
    if evaluation.study.holdout:
        return f"{chosen} on the validation cases."
    return f"{chosen}; that accuracy was moved by the {optimism.METHOD}." if rechosen(evaluation) else f"{chosen}."


def curve_of(evaluation: Evaluation) -> tuple[Floats, Floats]:
    """The weighted right and wrong predictions at each of a few hundred confidences, the highest first."""
    sweep = top_class(evaluation).sweep

    def thin() -> tuple[Floats, Floats]:
        right, wrong = (np.asarray(part, np.float64) for part in sweep.thinned_cuts())
        return right[right + wrong > 0], wrong[right + wrong > 0]

    return evaluation.remembered("automation curve", sweep, thin)


def _chart(evaluation: Evaluation, found: Automated) -> Chart:
    top, goal = top_class(evaluation), automation_of(evaluation.study).goal
    layers, lowest = evaluation.remembered("automation line", top.sweep, lambda: _line(evaluation, top))
    bottom = max(math.floor(20 * min(lowest, goal) - 0.2) / 20, 0)
    marks: list[Layer] = [
        ReferenceLine(goal, False, "muted", "dash", 1),
        Text(1, goal, f"Goal {share_text(goal)}", "muted", (1, 0)),
    ]
    if found.accuracy.value is not None:
        marks += [
            ReferenceLine(found.share),
            Marker(found.share, found.accuracy.value, label="The confidence in use"),
            Text(
                found.share,
                bottom,
                "◂ automate | review ▸",
                anchor=(found.share if abs(found.share - 0.5) > 0.3 else 0.55, 1),
                boxed=True,
            ),
        ]
    across = Axis("Share of the cases automated, the surest first", percent=True, standard="Coverage")
    up = Axis("Accuracy when automated", (bottom, 1), True, standard="Selective accuracy")
    return Chart("Accuracy against automation", across, up, layers, tuple(marks), key="automation")


def _line(evaluation: Evaluation, top: TopClass) -> tuple[tuple[Layer, ...], float]:
    """And the lowest accuracy that must be in view."""
    right, wrong = curve_of(evaluation)
    shares, accuracies = (right + wrong) / top.total, right / (right + wrong)
    return (Line(shares, accuracies),), float(accuracies[shares >= min(_SURE_ENOUGH, shares[-1])].min())


def check_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    threshold, title = threshold_of(evaluation), "How well the automation holds up"
    if evaluation.study.holdout is not None:
        sides = [automated(side, threshold) for side in (evaluation.chooser, evaluation)]
        rows: Rows = [
            ("Share automated", *(bare(side.share) for side in sides)),
            ("Accuracy when automated", *(Figure(side.accuracy, "percent") for side in sides)),
        ]
        first, second = map(quoted, part_names(evaluation.study))
        story = f"The confidence was settled on {first}, then locked and applied to {second}."
        if not _is_by_goal(evaluation):
            story = "The confidence was set by hand: the test is fair only if its cases were not in view."
        return Section(
            "automation-check", title, (story,), (Grid("", ("", "Validation", "Test (the figure to quote)"), rows),)
        )
    again, corrected = rechosen(evaluation), corrected_accuracy(evaluation)
    if not again or corrected is None:
        advice = (
            "A confidence picked by looking at these cases does better on them than on new ones. Test it on others."
        )
        return Section("automation-check", title, (advice,))
    low, high = map(brief, optimism.middle_of(again.thresholds()))
    story = f"In 19 of 20 samples of this size, the goal would start between {low} and {high}."
    figures = (Figure(each, "percent") for each in (automated(evaluation, threshold).accuracy, corrected))
    grid = Grid("", ("", "These cases", "New cases"), [("Accuracy of the automated cases", *figures)])
    return Section("automation-check", title, (story,), (grid,))
