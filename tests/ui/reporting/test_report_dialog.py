"""Reports, pictures and tables, from the window."""

import time
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox
from sklearn.metrics import roc_auc_score

from cutline.charts.section import Figure, Grid
from cutline.project.file import open_project, save_project
from cutline.stats.estimate import Estimate
from cutline.ui.widgets.grid_view import GridView
from cutline.ui.widgets.theme import theme
from tests.driving import find, pick, settle, trigger
from tests.report.reading import sheets_of, text_of
from tests.report.studies import SOURCE, scored


@pytest.fixture
def window(reused_window):
    return reused_window


@pytest.fixture
def opened(window):
    window.store.open(scored())
    settle()
    yield window
    QGuiApplication.clipboard().clear()


@pytest.fixture
def answer(monkeypatch):
    return lambda path: monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))


def finished(dialog):
    deadline = time.monotonic() + 60
    while dialog.is_busy:
        assert time.monotonic() < deadline
        settle()
    return dialog


def report_dialog(window):
    trigger(window, "report")
    return finished(find(window, "reportDialog"))


def menu_of(plot):
    QApplication.sendEvent(plot, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    menu = plot.findChildren(QMenu)[-1]
    menu.hide()
    return {action.text().partition("\t")[0]: action for action in menu.actions()}


def test_there_is_nothing_to_report_on_the_start_page(window):
    assert not window.findChild(QAction, "report").isEnabled()


def test_ticks_and_the_title_reach_the_preview_and_the_file(opened, answer, tmp_path):
    dialog = report_dialog(opened)
    find(dialog, "length_brief").click()
    assert len(finished(dialog).preview.pages) == 1
    find(dialog, "length_full").click()
    pages = len(finished(dialog).preview.pages)
    for name in ("kind_html", "section_all-metrics", "section_calibration", "section_gain", "section_gain"):
        find(dialog, name).click()
    dialog.title.selectAll()
    QTest.keyClicks(dialog.title, "R&D <review>")
    assert len(finished(dialog).preview.pages) < pages and dialog.preview.verticalScrollBar().value() > 0
    answer(tmp_path / "for the board v1.2")
    dialog.save_button.click()
    finished(dialog)
    text = text_of(tmp_path / "for the board v1.2.html")
    assert "R&D <review>" in text and "Score bands" in text and "Calibration" not in text
    assert "Saved" in opened.banner.words.text()


def test_saving_while_it_is_still_being_made_saves_the_new_choice(opened, tmp_path):
    dialog = report_dialog(opened)
    find(dialog, "kind_xlsx").click()
    dialog.save(tmp_path / "a.xlsx")
    finished(dialog)
    assert "All cut-offs" in sheets_of(tmp_path / "a.xlsx")


def test_the_source_is_never_replaced_and_the_dialog_carries_on(window, tmp_path):
    (source := tmp_path / "data.xlsx").write_text("precious")
    study = scored()
    table = replace(study.data.table, sources=(replace(SOURCE, path=source),))
    window.store.open(replace(study, data=replace(study.data, table=table)))
    dialog = report_dialog(window)
    find(dialog, "kind_xlsx").click()
    for target, message in ((source, "the data came from"), (tmp_path / "gone" / "a.xlsx", "could not be written")):
        dialog.save(target)
        assert message in finished(dialog).banner.words.text() and dialog.save_button.isEnabled()
    assert source.read_text() == "precious"


def test_an_added_suffix_replaces_nothing_unasked(opened, answer, tmp_path, monkeypatch):
    (old := tmp_path / "a.pdf").write_text("old")
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.No)
    answer(tmp_path / "a")
    dialog = report_dialog(opened)
    dialog.save_button.click()
    assert not dialog.is_busy and old.read_text() == "old"


def test_cancelling_a_save_writes_nothing(opened, tmp_path):
    dialog = report_dialog(opened)
    dialog.save(tmp_path / "a.pdf")
    QApplication.processEvents()
    dialog.reject()
    settle()
    assert not list(tmp_path.iterdir())


def test_a_plot_is_copied_on_white_in_the_dark_scheme(opened):
    theme().set_scheme("dark")
    try:
        QTest.keyClick(find(opened, "rocPlot"), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    finally:
        theme().set_scheme("system")
    image = QGuiApplication.clipboard().image()
    assert image.width() > 1400 and image.pixelColor(2, image.height() - 2).name() == "#ffffff"


def test_a_plot_is_saved_at_the_chosen_size_from_the_keyboards_menu(opened, tmp_path):
    menu_of(find(opened, "prPlot"))["Save picture…"].trigger()
    dialog = find(opened, "pictureDialog")
    pick(dialog.uses, "Journal, one column")
    pick(dialog.resolutions, "600 dpi")
    dialog.down.setValue(60)
    assert dialog.uses.currentText() == "Your own size"
    dialog.save(tmp_path / "a.png")
    settle()
    image = QImage(str(tmp_path / "a.png"))
    assert (image.width(), image.height()) == pytest.approx((85 / 25.4 * 600, 60 / 25.4 * 600), abs=4)


def test_a_figures_words_and_parts_are_chosen_and_remembered(opened, tmp_path):
    def dialog_of_roc():
        opened.save_picture(plot := find(opened, "rocPlot"), plot.as_seen())
        return find(opened, "pictureDialog")

    def words_saved(dialog):
        dialog.save(target := tmp_path / "a.svg")
        settle()
        return " ".join(" ".join(ElementTree.parse(target).getroot().itertext()).split())

    predictions = opened.store.study.data.predictions
    auc = f"AUC {roc_auc_score(predictions.truth, predictions.models[0].score):.3f}"
    words = words_saved(dialog_of_roc())
    assert "1 − Specificity" in words and f"model 1: {auc} (95% CI" in words and not opened.store.past
    curves = [each for each in ElementTree.parse(tmp_path / "a.svg").iter() if each.get("d", "").count("L") > 50]
    assert curves and all(each.get("vector-effect") != "non-scaling-stroke" for each in curves)  # Word has none
    dialog = dialog_of_roc()
    dialog.form.title.setText("R&D <50")
    dialog.form.y_label.setText("True positive rate")
    dialog.form.curves["model 1"][1].setText("Our test")
    dialog.form.areas.click()
    dialog.form.markers.click()
    words = words_saved(dialog)
    assert all(part in words for part in ("R&D <50", "True positive rate", "Our test"))
    assert "AUC" not in words and "model 1" not in words
    save_project(opened.store.study, tmp_path / "a.cutline")
    opened.store.open(open_project(tmp_path / "a.cutline"))
    settle()
    assert words_saved(dialog_of_roc()) == words


def test_a_tiff_knows_its_resolution(opened, tmp_path):
    menu_of(find(opened, "prPlot"))["Save picture…"].trigger()
    find(opened, "pictureDialog").save(target := tmp_path / "a.tif")
    settle()
    assert target.read_bytes()[:4] == b"II*\0" and target.stat().st_size < 500_000
    assert QImage(str(target)).dotsPerMeterX() == pytest.approx(300 / 0.0254, abs=1)


def test_a_zoomed_plot_is_exported_as_it_is_seen(opened):
    plot = find(opened, "rocPlot")
    plot.drawn.view.setRange(xRange=(0.1, 0.3), yRange=(0.4, 0.8), padding=0)
    assert (*plot.as_seen().x.range, *plot.as_seen().y.range) == pytest.approx((0.1, 0.3, 0.4, 0.8))


@pytest.mark.parametrize("rows", [1, 3_000])
def test_a_table_is_copied_as_numbers_and_harmless_text(opened, rows):
    view = GridView("Table")
    view.setParent(opened)
    line = ("=1+1", "<50", "-2", 12_345, Figure(Estimate(-0.25, -0.5, 0.125)))
    view.show_grid(Grid("", ("Class", "B", "C", "Cases", "Kappa"), [line] * rows))
    view.copy()
    settle()
    data = QGuiApplication.clipboard().mimeData()
    lines = data.text().splitlines()
    assert lines[0] == "Class\tB\tC\tCases\tKappa\t95% interval" and len(lines) == rows + 1
    assert lines[1].split("\t")[:5] == ["'=1+1", "<50", "-2", "12345", "-0.250"]
    assert ">=1+1</td>" in data.html() and ">&lt;50</td>" in data.html() and data.html().count("<tr>") == rows + 1
