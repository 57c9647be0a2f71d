"""Money: which column holds the amounts, and a gain plot that moves the cut-off."""

from PySide6.QtWidgets import QWidget

from cutline.analyses.analysis import Part
from cutline.analyses.gain import threshold_flagging
from cutline.analyses.money import amount_candidates
from cutline.analyses.money.totals import amount_column, set_amount
from cutline.study.evaluation import Evaluation
from cutline.ui.pages.dragging import threshold_plots
from cutline.ui.pages.parts import Controls, SectionPanel
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import DropDown, label, named, row


def money_view(store: Store, part: Part) -> QWidget:
    def threshold_at(evaluation: Evaluation, share: float, _: float) -> float:
        return threshold_flagging(evaluation, share, None)

    plot = threshold_plots(store, "moneyPlot", threshold_at=threshold_at)
    return SectionPanel(store, part.build, AmountControls(store), plot)


class AmountControls(Controls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        pick = store.editor("Change the amounts", set_amount)
        self._column = named(DropDown[str | None]("", pick, 12), "amount", "Column of amounts")
        self.setLayout(row(label("Amounts in"), self._column, None))

    def show_settings(self, evaluation: Evaluation) -> None:
        data, current = evaluation.study.data, amount_column(evaluation)
        names = dict.fromkeys(filter(None, [*(amount_candidates(data) if data else ()), current]))
        nothing = "(none)" if current else "(choose a column)"
        self._column.offer([(nothing, None), *((name, name) for name in names)], current)
