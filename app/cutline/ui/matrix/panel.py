"""The matrix with its axis titles and menus."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QActionGroup, QCursor, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu

from cutline.analyses.money.totals import cell_amounts
from cutline.charts.matrix import MatrixFigure
from cutline.stats.cases import Floats
from cutline.stats.metric import Metric
from cutline.study import edits, matrix_edits, role_edits
from cutline.study.agreement import side_names
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.matrix.model import SHOWN_AS, MatrixModel
from cutline.ui.matrix.pasting import copy_cells, paste_block
from cutline.ui.matrix.rates import RatesDialog
from cutline.ui.matrix.view import MatrixView
from cutline.ui.panels.panel import Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import (
    ElidedLabel,
    action,
    column,
    label,
    link,
    literal,
    named,
    of_kind,
    passing_menu,
    row,
    tip,
)
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.picture_menu import add_picture_actions
from cutline.ui.widgets.refusal import refuse, withdraw


class MatrixPanel(Panel[tuple[Evaluation, Floats | None]]):
    text_pasted = Signal(str)  # more than a block of counts: a labelled matrix, or rows of cases

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.model = MatrixModel(store)
        self.view = MatrixView(self.model)
        self._title = ElidedLabel(kind="heading")
        self._back = link("Back to the file", partial(store.edit, "Back to the file", edits.back_to_file))
        named(self._back, "backToFile", "Back to the file").setToolTip(
            tip("Drop the typed counts and show the file’s.")
        )
        self._across, self._down = label("Predicted", "heading"), of_kind(_UprightLabel("Actual"), "heading")
        self._across.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.edit_menu = QMenu(self)
        self.edit_menu.aboutToShow.connect(lambda: self._fill_edit_menu(self.view.currentIndex().row()))
        self.view.copy_wanted.connect(lambda: copy_cells(self.view))
        self.view.paste_wanted.connect(self.paste)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(
            lambda at: self.edit_menu.popup(self.view.viewport().mapToGlobal(at))
        )
        self.view.clicked.connect(lambda: self._choose_cell())
        self.view.selectionModel().currentChanged.connect(lambda: self._choose_cell())
        self.view.class_menu_wanted.connect(self._class_menu)
        head = row(
            self._title, self._back, None, link("Show", self._view_menu()), link("Edit", self.edit_menu), spacing=0
        )
        self.setLayout(column(head, self._across, (row(self._down, (self.view, 1), spacing=0), 1), spacing=0))
        store.pointed_at.connect(self._light)
        store.opened.connect(lambda: self.view.setCurrentIndex(self.model.index(0, 0)))

    def compute(self, evaluation: Evaluation) -> tuple[Evaluation, Floats | None]:
        return evaluation, cell_amounts(evaluation)

    def present(self, result: tuple[Evaluation, Floats | None]) -> None:
        evaluation, self.model.amounts = result
        old = self.model.matrix
        if self.model.show_matrix(evaluation.matrix, evaluation.positive):
            self.view.updateGeometry()
            self.view.setCurrentIndex(self.model.index(0, 0))
        if old.classes != evaluation.matrix.classes or old.total != evaluation.matrix.total:
            self.view.fit()
        self._title.setText("What-if" if evaluation.is_what_if else "Confusion matrix")
        of_kind(self._title, "alert" if evaluation.is_what_if else "heading")
        self._back.setVisible(evaluation.is_what_if)
        self.model.sides = side_names(evaluation)
        self._name_axes()

    def _name_axes(self) -> None:
        down, across = self.model.sides[::-1] if self.model.transposed else self.model.sides
        self._down.setText(down)
        self._across.setText(across)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        withdraw(self)
        try:
            if not paste_block(self.view, text):
                self.text_pasted.emit(text)
        except Problem as problem:
            refuse(self.view.viewport(), problem, self.view.visualRect(self.view.currentIndex()))

    def _view_menu(self) -> QMenu:
        menu = QMenu(self)
        kinds, choices = QActionGroup(menu), {}
        for key, text in SHOWN_AS.items():
            choices[key] = choice = action(menu, text, partial(self._show_as, key), name=f"show_{key}")
            choice.setCheckable(True)
            menu.addAction(kinds.addAction(choice))

        def follow() -> None:
            choices["weighted"].setVisible(self.model.matrix.weighted is not None)
            choices[self.model.shown_as].setChecked(True)

        menu.aboutToShow.connect(follow)
        menu.addSeparator()
        heat = action(menu, "Heat colouring", self._toggle_heat, name="heat")
        transposed = action(menu, "Predicted in rows, as caret prints it", self._toggle_transposed, name="transposed")
        for toggle in (heat, transposed):
            toggle.setCheckable(True)
            menu.addAction(toggle)
        heat.setChecked(True)
        return menu

    def _show_as(self, key: str) -> None:
        self.model.shown_as = key
        self.model.repaint()

    def _toggle_heat(self) -> None:
        self.view.delegate.heat = not self.view.delegate.heat
        self.model.repaint()

    def _toggle_transposed(self) -> None:
        self.model.transposed = not self.model.transposed
        self._name_axes()
        self.model.repaint()

    def _picture_title(self) -> str:
        evaluation = self.store.evaluation
        if evaluation is None or evaluation.threshold is None or evaluation.is_what_if:
            return self._title.text()
        return f"{formats.shortened(evaluation.name, 24)}, at a cut-off of {formats.exact(evaluation.threshold)}"

    def _current_classes(self) -> tuple[str, ...]:
        """The actual and predicted class of the cursor's cell; nothing on a total."""
        current = self.view.currentIndex()
        place = self.model.place(current.row(), current.column())
        return (
            tuple(self.model.matrix.classes[at] for at in place)
            if 0 <= min(place) <= max(place) < self.model.size
            else ()
        )

    def _choose_cell(self, forward: bool = False) -> None:
        if (classes := self._current_classes()) and (forward or self.view.hasFocus()):
            self.store.cell_chosen.emit(classes, forward)

    def _class_menu(self, section: int) -> None:
        menu = passing_menu(self)
        self._add_class_actions(menu, section)
        menu.popup(QCursor.pos())

    def _fill_edit_menu(self, section: int) -> None:
        menu, edit = self.edit_menu, self.store.edit
        menu.clear()
        model, study = self.model, self.store.study
        if study and study.data and self._current_classes():
            menu.addAction("Show this cell’s cases", lambda: self._choose_cell(forward=True))
            menu.addSeparator()
        menu.addAction("Copy the whole matrix", lambda: copy_cells(self.view, whole=True))
        figure = MatrixFigure(
            model.matrix,
            model.positive,
            self._picture_title(),
            model.transposed,
            model.share_of,
            model.sides,
            model.amounts,
        )
        add_picture_actions(menu, self, figure)
        menu.addAction("Paste", self.paste)
        menu.addSeparator()
        menu.addAction("Fill from rates…", lambda: RatesDialog(self.store, self).open())
        menu.addAction("Swap actual and predicted", lambda: edit("Swap actual and predicted", matrix_edits.swap_axes))
        menu.addSeparator()
        self._add_class_actions(menu, section)

    def _add_class_actions(self, menu: QMenu, section: int) -> None:
        edit, size = self.store.edit, self.model.size
        menu.addAction("Add a class", lambda: edit("Add a class", matrix_edits.add_class))
        if not 0 <= section < size:
            return
        name = self.model.matrix.classes[section]
        shown = literal(formats.quoted(name, 24))
        menu.addAction(f"Rename {shown}", lambda: self.view.rename(section))
        if name != self.model.positive:
            text = f"Make {shown} the positive class" if size == 2 else f"Set {shown} against the rest"
            menu.addAction(text, lambda: edit("Change the positive class", edits.set_positive, name))
        data = self.store.study.data if self.store.study else None
        if data and name in data.predictions.classes and not self.model.matrix.actual_totals[section]:
            menu.addAction(
                f"Count {shown} as no answer", lambda: edit("Count as no answer", role_edits.add_no_answer, name)
            )
        if size > 2:
            for text, place in (("earlier", section - 1), ("later", section + 1)):
                move = partial(edit, "Move a class", matrix_edits.move_class, name, place)
                if 0 <= place < size:
                    menu.addAction(action(menu, f"Move {shown} {text}", move))
            menu.addAction(f"Remove {shown}", lambda: edit("Remove a class", matrix_edits.remove_class, name))

    def _light(self, pointed: tuple[Metric, str | None] | None) -> None:
        metric, name = pointed or (None, None)
        self.view.delegate.lit = metric.cells or None if metric else None
        self.view.delegate.lit_class = name
        self.view.viewport().update()


@guarded
class _UprightLabel(QLabel):
    def sizeHint(self) -> QSize:
        return super().sizeHint().transposed()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.translate(0, self.height())
            painter.rotate(-90)
            painter.drawText(self.rect().transposed(), Qt.AlignmentFlag.AlignCenter, self.text())
