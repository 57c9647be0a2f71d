"""What a feature may ask of the main window. The window imports the features, so they know it only as this."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QWidget

from cutline.charts.chart import Chart
from cutline.charts.matrix import MatrixFigure
from cutline.data.table import Table
from cutline.study.study import Study
from cutline.text.problems import Problem
from cutline.ui.state.origin import Origin
from cutline.ui.state.store import Store
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import named


class Host(QMainWindow):
    """A base class and not a Protocol, since it is also the parent of the features' dialogs."""

    def __init__(self) -> None:
        super().__init__()
        self.store = Store(self)
        self.banner = named(Banner(), "message", "Message")
        self.shared_actions: list[QAction] = []  # their shortcuts should work in other windows too

    def show_problem(self, problem: Problem) -> None:
        self.banner.show_problem(problem)

    def open_paths(self, paths: Sequence[Path]) -> None:
        raise NotImplementedError

    def open_study(
        self, study: Study | None, then: Callable[[], object] | None = None, origin: Origin | None = None
    ) -> None:
        """Takes the place of what is open; None returns to the start page.

        The user is asked about unsaved work first and may cancel, so what must follow belongs in `then`.
        """
        raise NotImplementedError

    def show_study(self) -> None:
        """Brings back the open study, or the start page."""
        raise NotImplementedError

    def show_page(self, page: QWidget) -> None:
        """Fills the window with the page. The open study waits behind it."""
        raise NotImplementedError

    def show_wizard(self, table: Table | Path | None = None) -> None:
        """On the table, if one is given; else on what is open."""
        raise NotImplementedError

    def show_apply(self, source: Path | Table | None = None, model: int | None = None) -> None:
        """Applies the open study's cut-off to a new file, which it asks for unless one is given."""
        raise NotImplementedError

    def copy_picture(self, owner: QWidget, content: Chart | MatrixFigure) -> None:
        raise NotImplementedError

    def save_picture(self, owner: QWidget, content: Chart | MatrixFigure) -> None:
        raise NotImplementedError


def host_of(widget: QWidget | None) -> Host | None:
    while widget is not None and not isinstance(widget, Host):
        widget = widget.parentWidget()
    return widget
