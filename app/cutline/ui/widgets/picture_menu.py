"""The two commands that every figure has. What they need is imported only when one is used."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cutline.charts.chart import Chart
from cutline.charts.matrix import MatrixFigure


def add_picture_actions(
    menu: QMenu, owner: QWidget, content: Chart | MatrixFigure, with_shortcut: bool = False
) -> None:
    keys = QKeySequence(QKeySequence.StandardKey.Copy).toString(QKeySequence.SequenceFormat.NativeText)
    menu.addAction("Copy as picture" + f"\t{keys}" * with_shortcut, lambda: copy_picture(owner, content))
    menu.addAction("Save picture…", lambda: save_picture(owner, content))


def copy_picture(owner: QWidget, content: Chart | MatrixFigure) -> None:
    from cutline.ui.reporting.pictures import copy_at_once

    copy_at_once(owner, content)


def save_picture(owner: QWidget, content: Chart | MatrixFigure) -> None:
    from cutline.ui.reporting.pictures import PictureDialog

    PictureDialog(owner, content).open()
