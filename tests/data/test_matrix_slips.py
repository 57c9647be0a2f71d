"""A matrix with a slip in it is read whole or refused, never read in part; nor is part of a table read as one."""

from itertools import product

import numpy as np
import openpyxl
import pytest

from cutline.data.dataset import GUESSES
from cutline.data.opening import open_files
from cutline.data.printouts.matrix_text import PASTED_MATRIX, find_matrix
from cutline.text.problems import Problem

COUNTS = [[43, 1, 2], [1, 41, 6], [5, 7, 30]]
NAMES = [("ash", "elm", "fir"), ("0", "1", "2"), ("Red oak", "Red fir", "Elm")]
every_layout = pytest.mark.parametrize(("names", "separator"), list(product(NAMES, [",", "\t", " | ", "   "])))


def rows_of(names, size, has_totals):
    counts = [row[:size] for row in COUNTS[:size]]
    names = list(names[:size])
    if has_totals:
        counts = [[*row, sum(row)] for row in counts]
        counts.append([sum(column) for column in zip(*counts, strict=True)])
        names.append("Total")
    return [["", *names], *([name, *map(str, row)] for name, row in zip(names, counts, strict=True))]


def counts_read(folder, rows, separator):
    path = folder / "typed.txt"
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    return open_files([path]).matrix.counts.tolist()


@every_layout
def test_an_empty_line_changes_nothing(tmp_path, names, separator):
    for size, has_totals in product((2, 3), (False, True)):
        rows = rows_of(names, size, has_totals)
        for place, empty in product(range(1, len(rows)), ([], [""] * len(rows[0]))):
            parted = [*rows[:place], empty, *rows[place:]]
            assert counts_read(tmp_path, parted, separator) == [row[:size] for row in COUNTS[:size]]


@every_layout
def test_a_cell_that_is_no_count_is_named(tmp_path, names, separator):
    for size, has_totals in product((2, 3), (False, True)):
        for row, column in product(range(1, size + 1), repeat=2):
            rows = rows_of(names, size, has_totals)
            rows[row][column] = "4O"
            with pytest.raises(Problem, match="“4O” is not a number"):
                counts_read(tmp_path, rows, separator)


@every_layout
def test_a_last_column_without_a_count_is_not_taken_for_zeros(tmp_path, names, separator):
    for size in (2, 3):
        heading, *rows = rows_of(names, size, has_totals=False)
        with pytest.raises(Problem, match="“<5” is not a number"):
            counts_read(tmp_path, [heading, *([*row[:-1], "<5"] for row in rows)], separator)


def test_a_remark_after_every_row_is_no_column(tmp_path):
    heading, *rows = rows_of(NAMES[0], 3, has_totals=False)
    rows = [["Actual", *heading[1:]], *([*row, "trees"] for row in rows)]
    assert counts_read(tmp_path, rows, " ") == COUNTS


@every_layout
@pytest.mark.parametrize("sides", ["both", "column", "row"])
def test_totals_are_known_by_their_sums_under_any_name(tmp_path, names, separator, sides):
    for size in (2, 3):
        rows = rows_of(names, size, has_totals=True)
        rows[0][-1] = rows[-1][0] = "Cases"
        rows = {"both": rows, "column": rows[:-1], "row": [row[:-1] for row in rows]}[sides]
        assert counts_read(tmp_path, rows, separator) == [row[:size] for row in COUNTS[:size]]


def test_totals_under_another_name_are_mentioned():
    found = find_matrix(",ash,elm,N\nash,43,1,44\nelm,1,41,42", GUESSES, PASTED_MATRIX)
    assert "“N” holds the sums" in str(found.notes[0])


def test_a_class_whose_column_alone_is_a_sum_stays(tmp_path):
    rows = [["", *NAMES[0]], ["ash", "5", "1", "6"], ["elm", "2", "7", "9"], ["fir", "3", "1", "4"]]
    assert counts_read(tmp_path, rows, ",") == [[5, 1, 6], [2, 7, 9], [3, 1, 4]]


def test_dashes_under_the_heading_do_not_turn_the_matrix(tmp_path):
    heading, *rows = rows_of(NAMES[0], 3, has_totals=False)
    assert counts_read(tmp_path, [["Actual", *heading[1:]], ["", "-", "", "-"], *rows], ",") == COUNTS


def counts_in_workbook(folder, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in row])
    book.save(folder / "typed.xlsx")
    return open_files([folder / "typed.xlsx"]).matrix.counts.tolist()


@pytest.mark.parametrize(("formula", "words"), [("#REF!", "#REF!"), ("=2+3", "never calculated")])
def test_a_failed_formula_is_no_zero(tmp_path, formula, words):
    for row, column in product((1, 2, 3), repeat=2):
        rows = rows_of(NAMES[0], 3, has_totals=False)
        rows[row][column] = formula
        with pytest.raises(Problem, match=words):
            counts_in_workbook(tmp_path, rows)


@pytest.mark.parametrize("formula", ["#DIV/0!", "=2+3"])
def test_failed_formulas_beside_the_counts_change_nothing(tmp_path, formula):
    heading, *rows, _ = rows_of(NAMES[0], 3, has_totals=True)
    rows = [heading, *([*row[:-1], formula] for row in rows), ["Total", *[formula] * 4], [], ["Accuracy", formula]]
    assert counts_in_workbook(tmp_path, rows) == COUNTS


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("row", [1, 2, 3])
def test_a_count_missing_between_spaces_is_not_guessed(tmp_path, names, row):
    rows = rows_of(names, 3, has_totals=False)
    del rows[row][2]
    with pytest.raises(Problem, match=f"row “{' '.join(rows[row])}” does not have one count"):
        counts_read(tmp_path, rows, "   ")


@pytest.mark.parametrize("zero", ["", "-"])
def test_a_class_without_cases_does_not_end_the_matrix(tmp_path, zero):
    rows = rows_of(NAMES[0], 3, has_totals=False)
    rows[2][1:] = [zero] * 3
    assert counts_read(tmp_path, rows, ",") == [COUNTS[0], [0, 0, 0], COUNTS[2]]


def test_a_class_named_in_two_ways_is_asked_about_and_the_advice_works(tmp_path):
    rows = rows_of(NAMES[0], 3, has_totals=False)
    rows[3][0] = "firs"
    with pytest.raises(Problem, match="row “firs” stands where the column “fir” does"):
        counts_read(tmp_path, rows, ",")
    widened = [[*rows[0], "firs"], *([*row, "0"] for row in rows[1:])]
    assert counts_read(tmp_path, widened, ",") == [[43, 1, 2, 0], [1, 41, 6, 0], [0, 0, 0, 0], [5, 7, 30, 0]]


def test_two_matrices_are_not_joined(tmp_path):
    rows = [*rows_of(NAMES[1], 2, has_totals=False), [], ["", "0", "1"], ["0", "9", "3"], ["1", "4", "8"]]
    with pytest.raises(Problem, match="2 different confusion matrices"):
        counts_read(tmp_path, rows, ",")


@pytest.mark.parametrize("heading", ["label,ash,elm", "y,0,1", "label ash elm"])
def test_rows_of_cases_with_gaps_hold_no_matrix(heading):
    separator = "," if "," in heading else " "
    classes = heading.split(separator)[1:]
    random = np.random.default_rng(3)
    for _ in range(100):
        rows = [[random.choice(classes), *random.choice(["0", "1", "0.3", "NA"], 2)] for _ in range(15)]
        rows.insert(random.integers(1, 15), [])
        text = "\n".join([heading, *map(separator.join, rows)])
        assert find_matrix(text, GUESSES, PASTED_MATRIX) is None


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_a_word_in_one_row_does_not_hide_the_cases_under_it(separator):
    text = "label ash elm\nelm 0 3\nash 1 0\n\nelm x 0\nash 2 1\nash 0 1"
    assert find_matrix(text.replace(" ", separator), GUESSES, PASTED_MATRIX) is None


@pytest.mark.parametrize("below", ["elm recall 0.98\nash recall 0.98", "ash 0.98 0.02\nelm 0.02 0.98"])
def test_rates_under_a_matrix_do_not_hide_it(tmp_path, below):
    rows = [*rows_of(NAMES[0], 2, has_totals=False), [], [below]]
    assert counts_read(tmp_path, rows, " ") == [[43, 1], [1, 41]]


def test_a_name_may_be_wrapped_in_its_cell(tmp_path):
    rows = rows_of(['"Red\noak"', "ash", '"Red\r\nfir"'], 3, has_totals=False)
    assert counts_read(tmp_path, rows, ",") == COUNTS
