"""Workbooks, Parquet, the statistics packages' files, JSON and data frames."""

import json
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from arro3.core import Array, DataType, Table, fixed_size_list_array
from arro3.io import write_parquet

from cutline.data import limits
from cutline.data.numbers import shortest_decimals
from cutline.data.read import json_tables
from cutline.data.read.document import read_table
from cutline.data.read.frames import table_of_frame
from cutline.text.findings import Gravity
from cutline.text.problems import Problem
from tests.data.test_round_trip import cells_of
from tests.making import CASES

ROWS = [[("no", "yes")[row % 2], row / 20] for row in range(12)]
CELLS = {"actual": [row[0] for row in ROWS], "score": [f"{row[1]:g}" for row in ROWS]}


def kinds(table):
    return [note.kind for note in table.notes]


# ---- Workbooks


def sheet_of_cases():
    book = openpyxl.Workbook()
    for row in [list(CELLS), *ROWS]:
        book.active.append(row)
    return book, book.active


def test_merged_cells_hold_for_every_row_but_a_title_stays_one(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "merged.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:D1", "Results of the trial")
        sheet.write_row("B2", ["actual", "predicted", "n"])
        sheet.merge_range("B3:B4", "yes")
        sheet.merge_range("B5:B6", "no")
        sheet.write_column("C3", ["yes", "no", "yes", "no"])
        sheet.write_column("D3", [40, 5, 7, 60])
    table = read_table(tmp_path / "merged.xlsx")
    assert cells_of(table)["actual"] == ["yes", "yes", "no", "no"]
    assert "merged_cells" in kinds(table)


def test_the_old_format_has_merged_cells_and_passwords_too():
    assert cells_of(read_table(CASES / "workbooks" / "merged.xls"))["actual"] == ["yes"] * 4 + ["no"] * 4
    with pytest.raises(Problem, match="password"):
        read_table(CASES / "workbooks" / "locked.xls")  # the same, with the record that marks it as encrypted


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_formulas_that_were_never_calculated(writer, tmp_path):
    path, frame = tmp_path / "formulas.xlsx", pd.DataFrame(ROWS, columns=list(CELLS))
    frame.assign(predicted='=IF(B2>0.5,"yes","no")').to_excel(path, engine=writer, index=False)
    with pytest.raises(Problem, match="formulas in “predicted” were never calculated"):
        read_table(path)
    frame.assign(double="=2*B2").to_excel(path, engine=writer, index=False)
    table = read_table(path)
    assert table.column("double").is_empty
    assert [note.gravity for note in table.notes] == [Gravity.GRAVE]


def test_formulas_with_their_results(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "formulas.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["actual", "predicted"])
        for row in range(1, 13):
            sheet.write(row, 0, row % 2)
            sheet.write_formula(row, 1, f"=A{row + 1}", value=row % 2)
    assert read_table(tmp_path / "formulas.xlsx").column("predicted").values.tolist() == [1, 0] * 6


def test_far_cells_cost_nothing(tmp_path):
    book, sheet = sheet_of_cases()
    sheet["XFD1048576"] = "oops"
    sheet["CZ900000"].number_format = "0.00"
    book.save(tmp_path / "far.xlsx")
    table = read_table(tmp_path / "far.xlsx")
    assert cells_of(table) == CELLS
    assert [note.figure("cells") for note in table.notes] == [("XFD1048576",)]


def test_workbooks_that_would_fill_the_memory(tmp_path, monkeypatch):
    book, sheet = sheet_of_cases()
    for step in range(1, 40):
        sheet.cell(step * 9_000, step * 400, 1)
    book.save(tmp_path / "scattered.xlsx")
    with pytest.raises(Problem, match="more than 100,000,000 cells"):
        read_table(tmp_path / "scattered.xlsx")
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 3_000_000)
    monkeypatch.setattr(limits, "MOST_WORKBOOK_BYTES", 2_000_000)
    with pytest.raises(Problem, match="more than 2 MB"):
        read_table(tmp_path / "big.xlsx")


def write_ods(path, rows, manifest=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    table = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{table}</office:body></office:document-content>",
        )
    return path


def ods_cell(text, attributes=""):
    return f'<table:table-cell {attributes} office:value-type="string"><text:p>{text}</text:p></table:table-cell>'


def test_opendocument(tmp_path):
    rows = [
        ods_cell("actual") + ods_cell("predicted"),
        ods_cell("yes", 'table:number-rows-spanned="2"') + ods_cell("yes"),
        "<table:covered-table-cell/>" + ods_cell("no"),
    ]
    merged = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    assert cells_of(read_table(write_ods(tmp_path / "a.ods", merged)))["actual"] == ["yes", "yes"]
    wide = ods_cell("x", 'table:number-columns-repeated="1000"')
    huge = f'<table:table-row table:number-rows-repeated="1000000">{wide}</table:table-row>'
    with pytest.raises(Problem, match="more than 100,000,000 cells"):
        read_table(write_ods(tmp_path / "b.ods", huge))
    with pytest.raises(Problem, match="has a password"):
        read_table(write_ods(tmp_path / "c.ods", merged, "<manifest:encryption-data/>"))


def test_only_a_damaged_workbook_is_called_damaged(tmp_path):
    path = tmp_path / "book.xlsx"
    for stream, message in [("EncryptedPackage", "has a password"), ("WordDocument", "is a document")]:
        path.write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(1_016) + stream.encode("utf-16-le"))
        with pytest.raises(Problem, match=message):
            read_table(path)
    sheet_of_cases()[0].save(path)
    path.write_bytes(path.read_bytes()[:2_000])
    with pytest.raises(Problem, match="is damaged"):
        read_table(path)


# ---- Parquet


def test_parquet_columns_of_odd_types(tmp_path):
    uuids = [bytes([200 + row] * 16) for row in range(3)]
    columns = {
        "uuid": Array(uuids, DataType.binary(16)),
        "big": Array([2**60 + 1, None, 2**60 + 2], DataType.int64()),
        "when": Array(np.array([0, 1, 2])).cast(DataType.timestamp("s", tz="Mars/Olympus")),
        "score": Array(np.array([0.7, 1234.56, 0.12345679], np.float32)),
    }
    write_parquet(Table.from_pydict(columns), tmp_path / "odd.parquet")
    table = read_table(tmp_path / "odd.parquet")
    assert cells_of(table)["uuid"] == [uuid.hex() for uuid in uuids]
    assert cells_of(table)["big"] == [str(2**60 + 1), "", str(2**60 + 2)]
    assert table.column("score").values.tolist() == [0.7, 1234.56, 0.12345679]


def test_parquet_lists_of_numbers(tmp_path):
    def pairs(*values):
        return fixed_size_list_array(Array(np.array(values, np.float32)), 2)

    write_parquet(
        Table.from_pydict({"p": pairs(0.3, 0.7, 0.9, 0.1), "embedding": pairs(-1.5, 2, 0.1, 3)}), tmp_path / "a.parquet"
    )
    table = read_table(tmp_path / "a.parquet")
    assert table.column("p (2nd)").values.tolist() == [0.7, 0.1]
    assert cells_of(table)["embedding"] == ["[-1.5, 2.0]", "[0.1, 3.0]"]


def test_a_folder_of_parts(tmp_path):
    (tmp_path / "_SUCCESS").touch()
    for label, scores in (("no", [0.1, 0.2]), ("yes", [0.9])):
        (folder := tmp_path / f"actual={label}").mkdir()
        write_parquet(Table.from_pydict({"score": Array(np.array(scores))}), folder / "part-0.parquet")
    assert cells_of(read_table(tmp_path)) == {"score": ["0.1", "0.2", "0.9"], "actual": ["no", "no", "yes"]}
    write_parquet(Table.from_pydict({"other": Array(np.zeros(1))}), folder / "part-1.parquet")
    with pytest.raises(Problem, match="different columns"):
        read_table(tmp_path)
    (tmp_path / "letter.txt").touch()
    with pytest.raises(Problem, match="is a folder"):
        read_table(tmp_path)


# ---- SPSS, Stata and SAS


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_the_code_is_the_value_and_the_label_its_name(write, tmp_path):
    frame = pd.DataFrame({"grade": [10, 2, 1, 2], "age": [34.0, 51.0, 99.0, 40.0]})
    labels = {"grade": {1: "none", 2: "mild", 10: "grave"}, "age": {99: "unknown"}}
    write(frame, tmp_path / "study", variable_value_labels=labels)
    grade, age = read_table(tmp_path / "study").columns
    assert grade.values.tolist() == [10, 2, 1, 2]
    assert (grade.by_labels().levels, grade.by_labels().values.tolist()) == (("none", "mild", "grave"), [2, 1, 0, 1])
    assert age.by_labels() is age


@pytest.mark.parametrize("write", [pyreadstat.write_xport, pyreadstat.write_por, pyreadstat.write_sas7bdat])
def test_sas_and_transport_files(write, tmp_path):
    write(pd.DataFrame({"Y": [0.0, 1.0], "P": [0.25, 0.75]}), tmp_path / "scored")
    assert cells_of(read_table(tmp_path / "scored")) == {"Y": ["0", "1"], "P": ["0.25", "0.75"]}


def test_single_precision_in_stata(tmp_path):
    pd.DataFrame({"p": np.array([0.7, np.nan, 1e-9], np.float32)}).to_stata(tmp_path / "a.dta", write_index=False)
    assert cells_of(read_table(tmp_path / "a.dta")) == {"p": ["0.7", "", "1e-09"]}


def test_single_precision_is_read_as_numpy_prints_it():
    random = np.random.default_rng(3)
    spread = random.normal(size=5_000) * 10.0 ** random.integers(-8, 6, 5_000)
    singles = np.concatenate([spread, np.arange(1_000) / 1_000, 2.0 ** np.arange(-30, 24), [np.nan]]).astype(np.float32)
    np.testing.assert_array_equal(shortest_decimals(singles), singles.astype(str).astype(float))


def test_weight_by(tmp_path):
    frame = pd.DataFrame({"site": ["a name of twenty bytes"], "number_of_wards": [2.0], "number_of_cases": [30.0]})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", column_labels=["Site", None, "Cases"])
    assert read_table(path).weight_column is None
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 76, 5)  # the text takes three places of eight bytes
    path.write_bytes(content)
    assert read_table(path).weight_column == "number_of_cases"


def test_a_bad_cell_spoils_no_other_column(tmp_path):
    frame = pd.DataFrame({"actual": ["décédé", "sain"], "seen": [1e15, 1.3e10], "note": ["QQQQ", "fine"]})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_format={"seen": "DATE11"})
    path.write_bytes(path.read_bytes().replace(b"QQQQ", b"Q\xff\xfeQ"))
    table = read_table(path)
    assert cells_of(table)["actual"] == ["décédé", "sain"]
    assert table.notes[0].figure("columns") == ("seen", "note")


# ---- JSON and data frames


@pytest.mark.parametrize("layout", ["lines", "list", "indented"])
def test_long_json_is_cut_only_between_records(layout, tmp_path, monkeypatch):
    monkeypatch.setattr(json_tables, "_CHARACTERS_AT_ONCE", 900)
    monkeypatch.setattr(json_tables, "_from_document", None)
    records = [{"id": row, "text": '}, {"id"\n' * (row % 3), "out": {"p": row / 100}} for row in range(100)]
    records[50]["parts"] = [{"id": part} for part in range(120)]
    texts = {"lines": "\n".join(map(json.dumps, records)), "list": json.dumps(records)}
    (path := tmp_path / "a.json").write_text(texts.get(layout) or json.dumps(records, indent=1))
    table = read_table(path)
    assert table.column("out.p").values.tolist() == [row / 100 for row in range(100)]
    assert cells_of(table)["text"] == [record["text"] for record in records]


def test_a_data_frame_reads_as_its_file_would():
    columns = {
        "label": ["NA", None, "b"],
        "flag": pd.array([True, None, False], "boolean"),
        "whole": pd.array([1, None, 2**60], "Int64"),
        "single": np.array([0.7, np.nan, 0.1], np.float32),
        "day": pd.to_datetime(["2024-03-05", None, "2024-03-06"]),
        7: [np.array([0.2, 0.8]), np.array([0.5, 0.5]), np.array([1.0, 0.0])],
    }
    frame = pd.DataFrame(columns, index=pd.Index(["x", "y", "z"], name="id"))
    assert cells_of(table_of_frame(frame)) == {
        "id": ["x", "y", "z"],
        "label": ["NA", "", "b"],
        "flag": ["TRUE", "", "FALSE"],
        "whole": ["1", "", str(2**60)],
        "single": ["0.7", "", "0.1"],
        "day": ["2024-03-05", "", "2024-03-06"],
        "7 (1st)": ["0.2", "0.5", "1"],
        "7 (2nd)": ["0.8", "0.5", "0"],
    }
