"""What would not fit in memory is refused beforehand, and what fits is not held twice."""

import tracemalloc
import zipfile

import numpy as np
import pytest
import xlsxwriter
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from cutline.data import limits
from cutline.data.read.document import read_table
from cutline.project.arrays import EncodedTexts, write_array
from cutline.project.file import open_project
from cutline.text.problems import Problem
from tests.crossval.tables import grid, plain, prepared
from tests.project.samples import CASES


@pytest.fixture(autouse=True)
def little_memory(monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 40_000_000)


def test_a_workbook_that_shows_a_long_text_in_many_cells(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "notes.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["note", *["x" * 30_000] * 2_000])
    with pytest.raises(Problem, match="needs about 60 MB"):
        read_table(tmp_path / "notes.xlsx")


def test_a_parquet_file_of_long_texts_is_refused_after_its_first_rows(tmp_path):
    texts = Array([f"{row:05} {'x' * 9_994}" for row in range(6_000)], DataType.string())
    write_parquet(Table.from_pydict({"note": texts}), tmp_path / "notes.parquet")
    shares = []
    with pytest.raises(Problem, match="needs about 60 MB"):
        read_table(tmp_path / "notes.parquet", progress=lambda share, doing: shares.append((doing, share)))
    assert max(share for doing, share in shares if doing == "Reading the rows") < 0.2


def test_a_project_that_is_too_large_to_open(monkeypatch):
    monkeypatch.setattr(limits, "_SURELY_FITS", 0)
    monkeypatch.setattr(limits, "free_memory", lambda: 100)
    with pytest.raises(Problem, match=r"Opening .* of memory"):
        open_project(next(CASES.glob("version-2/*.cutline")))


def test_a_forests_trees_count_towards_a_run():
    prepared(plain(3_000), grid("forest", trees=[10])).check_run()
    with pytest.raises(Problem, match="This run needs"):
        prepared(plain(3_000), grid("forest", trees=[1_000])).check_run()


def test_saving_makes_no_copy_of_the_texts(tmp_path):
    texts = [f"é{row}" * 2_000 for row in range(2_000)]
    tracemalloc.start()
    with (tmp_path / "texts.npy").open("wb") as file:
        write_array(file, encoded := EncodedTexts(texts), lambda size: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    content = np.load(tmp_path / "texts.npy")
    assert peak < content.nbytes / 4
    assert [part.tobytes().decode() for part in np.split(content, encoded.ends[:-1])] == texts


def test_an_opendocument_sheet_of_repeated_cells(tmp_path):
    cell = '<table:table-cell table:number-columns-repeated="99" office:value-type="float" office:value="0"/>'
    rows = f"<table:table-row>{cell * 10}</table:table-row>" * 1_000
    names = (f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table"))
    with zipfile.ZipFile(tmp_path / "runs.ods", "w") as book:
        book.writestr("content.xml", f"<table:table {' '.join(names)}>{rows}</table:table>")
    with pytest.raises(Problem, match="needs about 110 MB"):
        read_table(tmp_path / "runs.ods")
