"""What the csv module or pandas writes comes back cell for cell, and so does what Cutline writes."""

import csv
import os
import random
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cutline.data.read import text_blocks
from cutline.data.read.document import read_table
from cutline.data.table import Column, Table
from cutline.data.writing import frame_of, write_table
from cutline.text.problems import Problem
from cutline.work.progress import Cancelled
from tests.making import table_of

SCRAPS = [
    *",;\t|\"' \n\r#*=+-@\\",
    *('""', "\r\n", "\n\n", '","', ', "', '\\"', "\n1,yes,no,0.5\n", "\n---\n", "sep=;", "[0.2, 0.8]"),
    *("Total", "Average", "Note: ", "NA", "None", "score", "actual", "0", "1.10", "0,5", "é", "猫", "🙂", "\u2028"),
    *("the", "film was", "not bad"),
]
ROUNDS = int(os.environ.get("CUTLINE_FUZZ", "80"))
TINY_AND_TRICKY = (
    764,
    1999,
    3818,
    5141,
    7863,
    8117,
    10206,
    10311,
    10447,
    32360,
    33950,
)  # a case looks like a header, a total or a footnote
CODES = ["401.9", "401.90", "12E3", "12000", "1.1", "1.10", "-0.50", "NA", "7"]


def cells_of(table):
    columns = [column.as_written() for column in table.columns]
    return {column.name: [column.levels[code] if code >= 0 else "" for code in column.values] for column in columns}


def any_table(chance):
    rows = chance.choice([3, 8, 30, 200])
    scraps = chance.sample(SCRAPS, chance.choice([2, 5, len(SCRAPS)]))
    longest = chance.choice([2, 6, 40])
    makers = {
        "actual": lambda: chance.choice(["yes", "no"]),
        "score": lambda: f"{chance.random():.3f}",
        "text": lambda: "".join(chance.choices(scraps, k=chance.randint(0, longest))) + chance.choice(["w", "w "]),
        "predicted": lambda: chance.choice(["+ve", "no, not"]),
        "code": lambda: chance.choice(CODES),
        "remark": lambda: "".join(chance.choices(scraps, k=chance.randint(0, 2))) + "é",
    }
    names = ["actual", "text", *chance.sample(["score", "predicted", "code", "remark"], chance.randint(0, 4))]
    chance.shuffle(names)
    return {name: [makers[name]() for _ in range(rows)] for name in names}


def written_by_others(cells, path, chance):
    separator, quoting = chance.choice(",,;\t|"), chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    if chance.random() < 0.5:
        # With any other ending, pandas leaves a lone return unquoted, and cannot read the file itself.
        has_return = any("\r" in cell for column in cells.values() for cell in column)
        ending = "\r\n" if has_return else "\n"
        pd.DataFrame(cells).to_csv(path, sep=separator, quoting=quoting, index=False, lineterminator=ending)
        return
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([cells, *zip(*cells.values(), strict=True)])


@pytest.mark.parametrize("block", [None, 700])
def test_any_table_with_any_text(block, tmp_path, monkeypatch):
    if block:  # so that blocks end inside cells
        for name in ("_HEAD", "_BODY", "_TAIL"):
            monkeypatch.setattr(text_blocks, name, (block, 25 if name == "_HEAD" else 3))
    for seed in (*range(ROUNDS), *TINY_AND_TRICKY):
        chance = random.Random(seed)
        cells = any_table(chance)
        written_by_others(cells, tmp_path / "in.csv", chance)
        table = read_table(tmp_path / "in.csv")
        assert cells_of(table) == cells, seed
        assert not table.skipped


def test_an_export_reads_back_as_the_same_table(tmp_path):
    for seed in range(ROUNDS // 4):
        chance = random.Random(seed)
        written_by_others(any_table(chance), tmp_path / "in.csv", chance)
        table = read_table(tmp_path / "in.csv")
        write_table(table, tmp_path / "out.csv")
        pd.testing.assert_frame_equal(frame_of(read_table(tmp_path / "out.csv")), frame_of(table))


CAME = 'code,score,call,note\n401.90,0.50,+ve,"a\rb"\n'
CAME += "12E3,0.25,-ve,=1+1\n401.9,<0.01,+ve, padded\n7,0.30000000000000004,-ve,\n"


def exported_rows(path, separator=","):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, delimiter=separator))


def test_csv_keeps_cells_and_guards_formulas(tmp_path):
    write_table(table_of(CAME), tmp_path / "out.csv")
    assert exported_rows(tmp_path / "out.csv")[1:] == [
        ["401.90", "0.50", "'+ve", "a\rb"],
        ["12E3", "0.25", "'-ve", "'=1+1"],
        ["401.9", "<0.01", "'+ve", " padded"],
        ["7", "0.30000000000000004", "'-ve", ""],
    ]
    assert read_table(tmp_path / "out.csv").column("call").levels == ("+ve", "-ve")


def test_chosen_rows_in_another_separator_and_decimal_mark(tmp_path):
    columns = [column.take(np.array([2, -1, 0])) for column in table_of(CAME).columns[:2]]
    table = Table((*columns, Column("share", np.array([0.125, 1.0, np.nan]))), ())
    write_table(table, tmp_path / "out.csv", separator=";", decimal=",")
    assert exported_rows(tmp_path / "out.csv", ";")[1:] == [
        ["401,9", "<0,01", "0,125"],
        ["", "", "1"],
        ["401,90", "0,50", ""],
    ]


def test_a_workbook_has_numbers_where_nothing_is_lost_and_no_formula(tmp_path):
    write_table(table_of(CAME), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["A"][1:]] == ["401.90", "12E3", "401.9", "7"]
    assert [cell.value for cell in sheet["B"][1:]] == [0.5, 0.25, "<0.01", 0.1 + 0.2]
    assert sheet["B2"].number_format == "0.00"
    assert (sheet["D3"].value, sheet["D3"].data_type) == ("=1+1", "s")


def test_two_readers_get_a_workbooks_texts_back(tmp_path, monkeypatch):
    monkeypatch.setattr("cutline.data.writing._CELLS_AT_ONCE", 4)
    texts = ["<b>R&D</b>", " padded ", "two\nlines", "良性", "bell\x07", "_x0041_"]
    numbers = Column("n", np.array([1.5, np.nan, -2, 1e-30, 0, 7]))
    write_table(Table((Column("a<b", np.arange(6), texts), numbers), ()), tmp_path / "out.xlsx")
    frame = pd.read_excel(tmp_path / "out.xlsx", engine="calamine")
    assert frame["a<b"].tolist() == texts
    np.testing.assert_array_equal(frame["n"], numbers.values)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["A"][1:5]] == texts[:4]
    assert (sheet["A1"].font.b, sheet["A2"].font.b, sheet.freeze_panes) == (True, False, "A2")


def test_too_many_rows_for_a_sheet(tmp_path):
    with pytest.raises(Problem, match="as CSV"):
        write_table(Table((Column("n", np.zeros(1_048_576)),), ()), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("style", ["{:.4f}", "{:.18e}", "{!r}"])
def test_a_long_column_keeps_its_style(style):
    scores = [style.format(score) for score in [1.0, *np.random.default_rng(1).random(40_000).round(5).tolist()]]
    codes = [CODES[index % 7] for index in range(len(scores))]
    table = table_of("score,code\n" + "".join(f"{score},{code}\n" for score, code in zip(scores, codes, strict=True)))
    assert cells_of(table) == {"score": scores, "code": codes}


def test_a_cancelled_workbook_stops_at_once_and_leaves_nothing(tmp_path, monkeypatch):
    def cancel(share, doing):
        raise Cancelled

    monkeypatch.setattr(zipfile.ZipFile, "__init__", lambda *_, **__: pytest.fail("It packed the rows."))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(Cancelled):
        write_table(Table((Column("score", np.arange(3.0)),), ()), tmp_path / "cases.xlsx", progress=cancel)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("separator, mark", [(",", "."), (";", ",")])
def test_words_far_down_a_long_column_of_numbers(separator, mark, monkeypatch):
    monkeypatch.setattr(text_blocks, "_BODY", (20_000, 3))
    values = np.random.default_rng(2).random((2, 40_000)).round(5)
    cells = {name: [f"{value:.5f}".replace(".", mark) for value in own] for name, own in zip("ab", values, strict=True)}
    for row, word in {20_000: "NA", 20_001: "", 30_000: "failed", 30_500: "NA"}.items():
        cells["a"][row], values[0, row] = word, np.nan
    table = table_of("\n".join(map(separator.join, [cells, *zip(*cells.values(), strict=True)])))
    assert cells_of(table) == cells
    assert np.array_equal([column.values for column in table.columns], values, equal_nan=True)
