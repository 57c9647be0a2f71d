"""Each kind of report, written to a file and read back."""

import re
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QFont, QFontDatabase, QRawFont
from sklearn.metrics import roc_auc_score

from cutline.api.reports import write_report
from cutline.data.dataset import Choices
from cutline.data.opening import open_files
from cutline.stats.rules import Rule
from cutline.study import edits
from cutline.study.study import Study
from cutline.version import __version__
from tests.making import write_csv
from tests.report.reading import SUFFIXES, needs_poppler, row_of, sheets_of, text_of
from tests.report.studies import AWKWARD, SOURCE, explored, scored, typed, what_if


@pytest.fixture
def written(qapp, tmp_path):
    def write(study, suffix, *sections):
        write_report(study, target := tmp_path / f"report{suffix}", sections)
        return target

    return write


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix != ".xlsx"])
def test_the_job_seekers_have_carets_figures_in_order(written, suffix):
    text = text_of(written(typed(), suffix))
    body = text[text.index("The model finds 64% of the “yes” cases") :]
    expected = [
        "Cautions",
        "468",
        "260",
        "298",
        "544",
        "Accuracy 64.5% 62.0–66.8%",
        "Kappa 0.288",
        "Methods",
        f"Cutline {__version__}",
    ]
    assert re.search(".*".join(map(re.escape, expected)), body)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_class_names_stay_text(written, suffix):
    text = text_of(written(scored(AWKWARD), suffix))
    fonts = (QRawFont.fromFont(QFont(family)) for family in QFontDatabase.families())
    can_draw_all = suffix != ".pdf" or any(font.supportsCharacter(ord("良")) for font in fonts)
    for name in (name for name in AWKWARD if can_draw_all or name != "良性"):
        assert (name if suffix == ".pdf" else f"Actual {name}") in text  # a wrapped cell's words are extracted apart


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_control_characters_and_endless_names_break_nothing(written, suffix):
    assert "Actual bell" in text_of(written(typed(("bell\x07\x00", "x" * 5000)), suffix))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_rows_and_folders_are_there_only_when_asked_for(written, suffix):
    study = scored(rows=80)
    everything = written(study, suffix, "all")
    text = text_of(everything)
    assert "loans.csv" in text and SOURCE.checksum in text.replace(" ", "")  # it may wrap
    assert "secret-client" not in text and not re.search(r"\b70000\d\d\b", text)
    if zipfile.is_zipfile(everything):
        parts = zipfile.ZipFile(everything)
        assert not any(b"secret-client" in parts.read(name) for name in parts.namelist())
    asked = text_of(written(study, suffix, "repeat", "cases", "folders"))
    assert "secret-client" in asked and re.search(r"\b70000\d\d\b", asked)


@pytest.mark.parametrize("suffix", [".html", ".xlsx"])
def test_no_text_from_a_row_is_in_a_report_without_individual_rows(written, tmp_path, suffix):
    rows = [f"patient{row},{'yes' if row % 2 else 'no'},{row / 61:.3f}" for row in range(60)]
    rows[5:7] = ["patient5,yes,ask MrsSecret", "patient6,no,0.2,MrsSecret moved,away"]
    lines = ["Exported for MrsSecret", "", "id,truth,score", *rows, "", "Checked by MrsSecret"]
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    study = Study.of(open_files([path], Choices()))
    text = text_of(written(study, suffix, "full"))
    assert "left out" in text and "Secret" not in text and not re.search(r"patient\d", text)
    assert "ask MrsSecret" in text_of(written(study, suffix, "full", "cases"))


@needs_poppler
@pytest.mark.parametrize(
    "study",
    [explored(), typed(), what_if(), scored(tuple("abcdefgh")), scored(tuple(f"class {at} " * 9 for at in range(24)))],
    ids=["explored", "typed", "what-if", "8 classes", "24 long names"],
)
def test_a_brief_report_is_one_page(written, study):
    text = text_of(written(study, ".pdf", "brief"))
    assert "Page 1 of 1" in text and "Accuracy" in text and "Right predictions lie on the diagonal" in text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_what_if_says_so_whatever_is_ticked(written, suffix):
    assert "What-if: these counts were typed" in text_of(written(what_if(), suffix, "metrics"))


def test_the_web_page_loads_nothing_and_runs_nothing(written):
    study = replace(scored(("<script>", "b")), notes='<img src="http://example.com/x">')
    page = written(study, ".html", "all").read_text("utf-8")
    addresses = re.findall(r'\b(?:src|href)="([^"]{0,12})', page)
    assert any(address.startswith("data:image") for address in addresses)
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert not re.search(r"<script|<link|url\(|@import", page)


def test_the_workbook_has_real_numbers_and_no_formula(written):
    study = scored(("=1+1", "@sum"))
    target = written(study, ".xlsx")
    truth, score = study.data.predictions.truth, study.data.predictions.models[0].score
    sheets = sheets_of(target)
    found, alarms = (int(((score >= 0.5) & (truth == side)).sum()) for side in (1, 0))
    assert row_of(sheets["Confusion matrix"], "Total")[1] == found + alarms
    _, auc, low, high, _ = row_of(sheets["Main metrics"], "ROC AUC")
    assert low < auc == pytest.approx(roc_auc_score(truth, score), abs=1e-12) and auc < high
    cells = (cell for sheet in openpyxl.load_workbook(target) for row in sheet.iter_rows() for cell in row)
    assert not any(cell.data_type == "f" for cell in cells)


@pytest.mark.parametrize(("rows", "least", "most"), [(300, 290, 301), (40_000, 500, 1_200)])
def test_each_cutoff_in_the_workbook_gives_its_counts(written, rows, least, most):
    study = scored(rows=rows)
    truth, score = study.data.predictions.truth, study.data.predictions.models[0].score
    sheet = sheets_of(written(study, ".xlsx", "cutoffs"))["All cut-offs"]
    table = sheet[sheet.index(row_of(sheet, "Cut-off")) + 1 :]
    assert least <= len(table) <= most
    assert any("spread evenly" in str(row) for row in sheet) == (rows > most)
    for cutoff, found, _, alarms, *_ in table:
        assert [alarms, found] == np.bincount(truth[score >= float(cutoff)], minlength=2).tolist()


def test_a_cutoff_with_more_digits_than_excel_keeps_is_exact(written):
    study = scored(rows=40)
    crowded = 0.5 + np.arange(40) * 2.0**-53
    model = replace(study.data.predictions.models[0], score=crowded)
    study = replace(study, data=replace(study.data, predictions=replace(study.data.predictions, models=(model,))))
    sheet = sheets_of(written(study, ".xlsx", "cutoffs"))["All cut-offs"]
    for cutoff, found, _, alarms, *_ in sheet[sheet.index(row_of(sheet, "Cut-off")) + 1 :]:
        assert found + alarms == (crowded >= float(cutoff)).sum()


@pytest.mark.parametrize("size", [200, 300])
def test_the_workbook_has_every_count_of_many_classes(written, size):
    counts = np.eye(size, dtype=int) * 5
    counts[size - 1, 3] = 77
    sheet = sheets_of(written(typed([f"c{at}" for at in range(size)], counts), ".xlsx", "matrix"))["Confusion matrix"]
    assert row_of(sheet, "Actual c199")[4] == 77 if size == 200 else ["c299", "c3", 77] in sheet


def test_word_has_real_headings_tables_and_pictures(written):
    import docx

    study = edits.set_rule(scored(), Rule("youden"), "yes")
    word = docx.Document(str(written(study, ".docx")))
    headings = [paragraph.text for paragraph in word.paragraphs if paragraph.style.name == "Heading 1"]
    assert headings[0] == "Finding" and "How well the cut-off holds up" in headings
    assert [cell.text for cell in word.tables[1].rows[0].cells] == ["", "Predicted yes", "Predicted no", "Total"]
    assert len(word.inline_shapes) >= 5 and not word.core_properties.author


@pytest.mark.parametrize("suffix", [".html", ".xlsx"])
def test_a_report_says_what_it_rests_on_and_which_way_the_score_points_now(written, tmp_path, suffix):
    """Low scores mean "yes". Each of 30 patients has two rows, and each row of "no" weighs 3."""
    is_ill = np.arange(60) < 20
    columns = {
        "patient_id": [f"P{row // 2}" for row in range(60)],
        "truth": np.where(is_ill, "yes", "no"),
        "score": (np.arange(60) + 0.5) / 60,
        "sampling_weight": np.where(is_ill, 1, 3),
    }
    study = Study.of(open_files([write_csv(tmp_path / "a.csv", **columns)], Choices(truth="truth")))
    assert "Do higher scores really mean “yes”?" in text_of(written(study, suffix, "metrics"))
    target = written(edits.turn_score(study), suffix)
    text = text_of(target)
    assert "in 30 patients · weighted by “sampling_weight”" in text
    assert "Higher scores mean no" in text and not re.search(r"[Hh]igher scores \w* ?mean “?yes", text)
    if suffix == ".xlsx":
        rows = [row for row in sheets_of(target)["Confusion matrix"] if row[:1] == ["Actual no"]]
        assert rows == [["Actual no", 10, 30, 40], ["Actual no", 30, 90, 120]]
    else:
        assert re.search(r"Actual no 10 [^\d]*25% weighted 30 30 [^\d]*75% weighted 90", text)
