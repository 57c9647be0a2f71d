"""Step 4: the run's progress, and its results as they come."""

import numpy as np
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from cutline.charts.section import Cell, Figure, Grid
from cutline.crossval.results import split_charts as plots
from cutline.crossval.results import wording
from cutline.crossval.run.runner import Standing, Status
from cutline.crossval.setup.preparing import Prepared, duration
from cutline.stats.estimate import Estimate
from cutline.stats.metrics import METRICS
from cutline.ui.widgets.basics import card, column, label, named, row
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.grid_view import GridView


class RunPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._doing, self._left, self._what = label(kind="title"), label(kind="heading"), label(kind="muted", wrap=True)
        self.bar = named(QProgressBar(), "runProgress", "Progress")
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(12)
        self.grid, self._chart = GridView("Results so far"), ChartView("Each split so far")
        self.grid.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._metric, self._splits = METRICS["roc_auc"], 0
        self._standings: tuple[Standing, ...] = ()
        top = card(column(row(self._doing, None, self._left), self.bar, self._what, margin=12, spacing=8))
        self.setLayout(
            column(top, (card(row(column(self.grid, None), (self._chart, 1), margin=12, spacing=16)), 1), spacing=10)
        )

    def begin(self, prepared: Prepared) -> None:
        job = prepared.job
        self._metric, self._splits = METRICS[job.plan.metric], len(job.splits)
        phrase = wording.scheme_phrase(prepared.setup, self._splits)
        self._what.setText(f"Judging each setting by {phrase}. The figures so far are not yet the honest estimate.")
        self._standings = ()
        self.show_status(Status(None, "Getting ready", None, tuple(Standing(name, 0) for name in job.names)))

    def show_status(self, status: Status) -> None:
        self._doing.setText(f"{status.doing}…")
        self._left.setText("" if status.seconds_left is None else f"{duration(status.seconds_left).capitalize()} left")
        self.bar.setRange(0, 0 if status.share is None else 1000)
        self.bar.setValue(round(1000 * (status.share or 0)))
        if not status.standings or status.standings == self._standings:
            return
        self._standings = standings = status.standings
        values = [np.array(each.values) for each in standings]
        rows: list[list[Cell]] = []
        for each, own in zip(standings, values, strict=True):
            mean = Estimate(float(own.mean()) if len(own) else None)
            rows.append([each.name, each.setting, Figure(mean, self._metric.style), each.splits_done])
        headers = ("Model", "Leading setting", f"{self._metric.name} so far", f"Splits done, of {self._splits}")
        self.grid.show_grid(Grid("", headers, rows))
        self.grid.updateGeometry()
        self._chart.show_chart(plots.split_dots("Each split", self._metric, [each.name for each in standings], values))
