"""Visits every page, tab and dialog. Each function yields a name and the window while that screen shows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTabBar

from cutline.assets import resource
from cutline.files import own_folder
from cutline.ui.matrix.rates import RatesDialog
from tests.crossval.tables import grid
from tests.driving import find, open_file, settle, small_table, trigger
from tests.ui.lessons.walking import answer, steps


def tabs_of(name, window, seen=()):
    """Every tab, and every tab within it."""
    bars = [bar for bar in window.findChildren(QTabBar) if bar.isVisible() and bar not in seen]
    if not bars:
        yield name, window
        return
    bar = min(bars, key=lambda bar: bar.mapTo(window, bar.rect().topLeft()).y())
    for index in filter(bar.isTabVisible, range(bar.count())):
        bar.setCurrentIndex(index)
        settle()
        yield from tabs_of(f"{name}, {bar.tabText(index)}", window, (*seen, bar))


def parts_of(name, window):
    for key in window.workspace.tabs.tour():
        settle()
        yield f"{name}, {key}", window


def in_front(window):
    others = [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not window]
    return next(each for each in others if each.windowType() == Qt.WindowType.Dialog)


def studies(window):
    yield "start", window
    trigger(window, "typeMatrix")
    yield from parts_of("typed", window)
    for sample in ("breast_cancer", "wine"):
        open_file(window, resource("samples", f"{sample}.csv"))
        yield from parts_of(sample, window)


def dialogs(window):
    open_file(window, resource("samples", "breast_cancer.csv"))
    for name in ("details", "report", "help", "about", "rates"):
        if name == "rates":
            RatesDialog(window.store, window).open()
        else:
            trigger(window, name)
        settle()
        yield from tabs_of(name, dialog := in_front(window))
        dialog.close()
        settle()
    window.show_apply(resource("samples", "breast_cancer.csv"))
    settle()
    yield "apply", (dialog := in_front(window))
    dialog.close()
    window.commands.notes.trigger()
    settle()
    yield "notes", window


def wizard(window):
    trigger(window, "crossValidate")
    yield "wizard", (dialog := in_front(window))
    for step in range(4):
        if step == 3:  # the same screens of results, from a shorter run
            dialog.draft.update(models=(grid("logistic"), grid("tree"), grid("boosting", rounds=[30, 60])), folds=3)
            settle()
        find(dialog, "next").click() if step else dialog.load(small_table(own_folder()))
        settle()
        yield from tabs_of(f"wizard, step {dialog.step + 1}", dialog)
    dialog.fitting.stop()


def lessons(window):
    trigger(window, "learn")
    page = window.pages.currentWidget()
    for lesson in range(page.lessons.count()):
        for step in steps(page, lesson):
            yield f"lesson {lesson + 1}, {step.title}", window
            answer(page)
            yield f"lesson {lesson + 1}, {step.title}, answered", window


TOURS = (studies, dialogs, wizard, lessons)
