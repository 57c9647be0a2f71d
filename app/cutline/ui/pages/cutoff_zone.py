"""The undecided zone: a low and a high cut-off, with the undecided cases between them."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from cutline.analyses.analysis import Part
from cutline.analyses.needs import values_of
from cutline.analyses.undecided_zone import UndecidedZone, set_low_outcome, set_zone, suggested_zone
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import score_text
from cutline.study.study import Study
from cutline.ui.pages.dragging import on_axis, typed_threshold
from cutline.ui.pages.parts import Controls, SectionPanel, small_button
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import holder
from cutline.ui.widgets.basics import DropDown, column, label, link, named, row, tip
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.refusal import Field

_CHANGE = "Change the two cut-offs"


def zone_view(store: Store, part: Part) -> QWidget:
    def move(view: ChartView, final: bool, x: float, _: float) -> None:
        """The line that was nearer when the drag began follows it, as far as the other one."""
        zone = _zone_in(store)
        if not zone:
            return
        at = on_axis(view, x)
        if not store.is_dragging:
            held[:] = ["low" if at < (zone.low + zone.high) / 2 else "high"]
        moved = replace(zone, low=min(at, zone.high)) if held == ["low"] else replace(zone, high=max(at, zone.low))
        if zone.low_score is not None:  # the low cut-off is on another score, which is not plotted
            moved = replace(zone, high=at)
        if final:
            store.edit(_CHANGE, set_zone, moved)
        else:
            store.preview(set_zone, moved)

    def tie(index: int, view: ChartView) -> None:
        if index == 0:
            named(view, "zonePlot", "").set_draggable(True)
            view.dragged.connect(partial(move, view, False))
            view.dropped.connect(partial(move, view, True))

    held: list[str] = []
    return SectionPanel(store, part.build, ZoneControls(store), tie)


class ZoneControls(Controls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._start = small_button("Add an undecided zone", self._make)
        self._start.setObjectName("makeZone")
        self._low = named(Field("", self._enter_low), "lowCutoff", "The low cut-off")
        self._high = named(Field("", self._enter_high), "highCutoff", "The high cut-off")
        self._score = named(DropDown[str | None]("", self._pick_score, 10, 16), "lowScore", "The low group’s score")
        self._score.setToolTip(tip("The low group may come from another model, with its own outcome."))
        self._outcome = DropDown[str | None]("", store.editor(_CHANGE, set_low_outcome), 10, 18)
        self._value = DropDown("The value of that outcome", self._pick_value, 4, 14)
        named(self._outcome, "lowOutcome", "The outcome that the low group’s score predicts")
        self._is, self._values = label("is"), tuple[str, ...]()
        remove = link("Remove", lambda: store.edit(_CHANGE, set_zone, None))
        low = row(label("Low:"), self._score, label("under"), self._low)
        self._limits = holder(row(low, 12, label("High: from"), self._high, None, remove))
        predicts = label("The low group’s score predicts that")
        self._second = holder(row(predicts, self._outcome, self._is, self._value, None))
        self.setLayout(column(row(self._start, None), self._limits, self._second, spacing=4))

    def present(self, evaluation: Evaluation) -> None:
        if zone := evaluation.study.setting(UndecidedZone):
            self._low.show_value(score_text(() if zone.low_score else evaluation.levels, zone.low))
            self._high.show_value(score_text(evaluation.levels, zone.high))
        super().present(evaluation)

    def show_settings(self, evaluation: Evaluation) -> None:
        zone, data = evaluation.study.setting(UndecidedZone), evaluation.study.data
        self._start.setVisible(zone is None and evaluation.has_curve)
        self._limits.setVisible(zone is not None)
        self._second.setVisible(zone is not None and (zone.low_score or zone.low_outcome) is not None)
        if zone is None or data is None:
            return
        own = (*data.roles.models[evaluation.index].scores, data.roles.truth)
        others = [each for each in data.table.columns if each.name not in own or each.name == zone.low_score]
        self._score.offer(
            [("this score", None), *((c.name, c.name) for c in others if c.levels is None)], zone.low_score
        )
        name, value = zone.low_outcome or (None, None)
        self._outcome.offer([("the same outcome", None), *((each.name, each.name) for each in others)], name)
        self._value.offer([(each, each) for each in self._values], value)
        for widget in (self._is, self._value):
            widget.setVisible(name is not None)

    def compute(self, evaluation: Evaluation) -> Evaluation:
        zone = evaluation.study.setting(UndecidedZone)
        self._values = values_of(evaluation, zone.low_outcome[0]) if zone and zone.low_outcome else ()
        return evaluation

    def _make(self) -> None:
        self.store.edit(_CHANGE, _with_suggested)
        self._low.setFocus()

    def _enter_low(self, text: str) -> None:
        if zone := _zone_in(self.store):
            self._use(replace(zone, low=typed_threshold(self.store, text)))

    def _enter_high(self, text: str) -> None:
        if zone := _zone_in(self.store):
            self._use(replace(zone, high=typed_threshold(self.store, text)))

    def _pick_score(self, name: str | None) -> None:
        zone = _zone_in(self.store)
        if zone and name:
            self._use(replace(zone, low_score=name))
        elif zone:
            self._use(UndecidedZone(min(zone.low, zone.high), zone.high))

    def _pick_value(self, value: str) -> None:
        zone = _zone_in(self.store)
        if zone and zone.low_outcome:
            self._use(replace(zone, low_outcome=(zone.low_outcome[0], value)))

    def _use(self, zone: UndecidedZone) -> None:
        self.store.edit(_CHANGE, set_zone, zone)


def _zone_in(store: Store) -> UndecidedZone | None:
    return store.study.setting(UndecidedZone) if store.study else None


def _with_suggested(study: Study) -> Study:
    return set_zone(study, suggested_zone(Evaluation(study)))
