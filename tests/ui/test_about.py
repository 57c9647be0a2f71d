from importlib import metadata

from PySide6.QtWidgets import QLabel, QPlainTextEdit

import cutline
from cutline import assets
from cutline.ui.shell import about
from tests.driving import settle


def test_about_shows_the_version_and_the_libraries(qtbot):
    dialog = about.show_about(None)
    settle()
    labels = [label.text() for label in dialog.findChildren(QLabel)]
    notices = dialog.findChild(QPlainTextEdit, "notices").toPlainText()
    dialog.close()
    assert f"Cutline {cutline.__version__}" in labels
    assert f"lxml {metadata.version('lxml')}: BSD" in notices  # required only by another library
    assert "pytest" not in notices


def test_an_installed_program_shows_the_notices_made_by_its_build(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "resource", tmp_path.joinpath)
    (tmp_path / "THIRD-PARTY-NOTICES.txt").write_text("© <everyone>", encoding="utf-8")
    assert about.notices() == "© <everyone>"
