"""--report, as a whole process with no display."""

import json
import os
import subprocess
import sys

import pytest

from cutline.assets import resource
from cutline.cli import main
from tests.report.reading import row_of, sheets_of, text_of

SAMPLE = str(resource("samples", "breast_cancer.csv"))
_PROGRAM = (
    "import sys; from cutline.cli import main; print(main(sys.argv[1:]), 'PySide6' in sys.modules, file=sys.stderr)"
)


def without_display(*words):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    done = subprocess.run([sys.executable, "-c", _PROGRAM, *map(str, words)], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr.decode().strip()


def test_reports_need_no_display_and_agree_with_the_json(tmp_path):
    pdf, page = tmp_path / "a.PDF", tmp_path / "a.html"
    printed, ending = without_display("evaluate", SAMPLE, "--json", "--report", pdf, "--report", page)
    assert ending == "0 True" and pdf.read_bytes().startswith(b"%PDF")
    auc = json.loads(printed)["models"][0]["metrics"]["roc_auc"]
    assert f"ROC AUC {auc['value']:.3f} {auc['low']:.3f}–{auc['high']:.3f}" in text_of(page)


@pytest.mark.skipif(sys.platform != "linux", reason="hides the fonts through fontconfig")
def test_with_no_font_there_is_a_message_in_place_of_blank_pages(tmp_path, monkeypatch):
    (settings := tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(settings))
    ending = without_display("evaluate", SAMPLE, "--report", tmp_path / "a.pdf")[1]
    assert "no font" in ending and ending.endswith("2 True") and not (tmp_path / "a.pdf").exists()


def test_a_workbook_needs_no_qt(tmp_path):
    book = tmp_path / "a.xlsx"
    assert without_display("matrix", resource("samples", "job_seekers.csv"), "--report", book)[1] == "0 False"
    assert row_of(sheets_of(book)["Main metrics"], "Accuracy")[1:4] == pytest.approx([0.6446, 0.6203, 0.6683], abs=5e-5)


def test_a_cross_validation_is_reported(qapp, tmp_path, capsys):
    table, page = tmp_path / "cases.csv", tmp_path / "a.html"
    table.write_text("y,x\n" + "".join(f"{row % 2},{row % 2 + row % 7 / 3}\n" for row in range(120)))
    words = ["cv", str(table), "--target", "y", "--model", "logistic:penalty=0", "--folds", "3", "--seed", "42"]
    assert main([*words, "--repeats", "1", "--json", "--report", str(page)]) == 0
    auc = json.loads(capsys.readouterr().out)["models"][0]["estimate"]["metrics"]["roc_auc"]["value"]
    text = text_of(page)
    assert f"estimated at {auc:.3f}" in text and "3-fold" in text and "Seed of the splits 42" in text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--report", "out.txt"], "kind of report"),
        (["--report", "./data.xlsx"], "the data came from"),
        (["--report", "nowhere/out.pdf"], "could not be written"),
        (["--report", "out.pdf", "--sections", "finding,nonsense"], "no section “nonsense”"),
        (["--sections", "all"], "--report"),
    ],
)
@pytest.mark.parametrize("command", ["evaluate", "matrix"])
def test_a_bad_target_is_refused_before_the_file_is_read(tmp_path, monkeypatch, capsys, command, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.xlsx").write_bytes(b"not a workbook")
    assert main([command, "data.xlsx", *words]) == 2
    assert message in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"data.xlsx": b"not a workbook"}
