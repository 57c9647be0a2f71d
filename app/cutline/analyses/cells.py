"""Figures as the cells of a table."""

from cutline.charts.section import Figure
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation

LUCK = 0.05  # a larger p could be luck


def figure(evaluation: Evaluation, key: str, for_class: str | None = None) -> Figure:
    return Figure(evaluation.estimate(key, for_class), METRICS[key].style)


def table_note(evaluation: Evaluation, *sentences: str) -> str:
    """For a table that has both counts and shares."""
    if evaluation.matrix.weighted is not None:
        sentences += ("Counts are real cases; the other figures are weighted.",)
    return " ".join(filter(None, sentences))
