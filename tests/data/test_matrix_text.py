"""Every text holds the same matrix: of 12 actual cats 10 are found, and of 8 actual dogs 5."""

import re

import numpy as np
import pytest
from sklearn.metrics import classification_report

from cutline.data.dataset import Choices, Dataset
from cutline.data.opening import open_text
from cutline.data.printouts.matrix_text import find_matrix, parse_matrix
from cutline.data.table import Source
from cutline.text.problems import Problem

COUNTS = [[10, 2], [3, 5]]
SAID = {
    "yardstick": "          Truth\nPrediction cat dog\n       cat  10   3\n       dog   2   5",
    "knitted margins": "##       pred\n## obs   cat dog Sum\n"
    "##   cat  10   2  12\n##   dog   3   5   8\n##   Sum  13   7  20",
    "random forest": "Confusion matrix (rows: actual):\n"
    "    cat dog class.error\ncat  10   2   0.1666667\ndog   3   5   0.3750000",
    "pandas": "y_true  cat  dog\ny_pred          \ncat      10    3\ndog       2    5",
    "prefixes": "            Predicted cat  Predicted dog\nActual cat   10   2\nActual dog    3   5",
    "underscores": ",true_cat,true_dog\npred_cat,10,3\npred_dog,2,5",
    "suffixes": "\tcat (predicted)\tdog (predicted)\ncat (actual)\t10\t2\ndog (actual)\t3\t5",
    "corner": "Vorhersage \\ Tatsächlich;dog;cat\ncat;3;10\ndog;5;2",
    "rapidminer": "\ttrue cat\ttrue dog\tclass precision\npred. cat\t10\t3\t76.92%\npred. dog\t2\t5\t71.43%\n"
    "class recall\t83.33%\t62.50%\t",
    "spss": "Classification Table\nObserved\t\t\tPredicted\n\t\t\tpet\t\tPercentage Correct\n\t\t\tcat\tdog\t\n"
    "Step 1\tpet\tcat\t10\t2\t83.3\n\t\tdog\t3\t5\t62.5\n\tOverall Percentage\t\t\t\t75.0",
    "h2o": "Confusion Matrix: Row labels: Actual class; Column labels: Predicted class\n"
    "       cat dog  Error      Rate\ncat     10   2 0.1667 = 2 / 12\ndog      3   5 0.3750 =  3 / 8\n"
    "Totals  13   7 0.2500 = 5 / 20",
    "h2o in python": "Confusion Matrix (Act/Pred) for max f1 @ threshold = 0.41\n       cat  dog  Error  Rate\n"
    "-----  ---  ---  -----  ----\ncat    10   2    0.1667 (2.0/12.0)\ndog    3    5    0.375  (3.0/8.0)\n"
    "Total  13   7    0.25   (5.0/20.0)",
    "stata": "           |   predicted\n    actual |  cat  dog | Total\n-----------+-----------+------\n"
    "       cat |   10    2 |    12\n       dog |    3    5 |     8\n"
    "-----------+-----------+------\n     Total |   13    7 |    20",
    "latex": "Actual & cat & dog \\\\\n\\hline\ncat & 10 (83%) & 2 (17%) \\\\\ndog & 3 (38%) & 5 (62%) \\\\",
    "side title": "              Predicted\n             cat  dog\nActual cat   10    2\n       dog    3    5",
    "r cross-table": "##    Cell Contents\n## |-----------------|\n## |               N |\n## | N / Table Total |\n"
    "## |-----------------|\n## \n## Total Observations in Table:  20 \n## \n##              | pets$kind \n"
    "##    predicted |   cat |   dog | Row Total | \n## -------------|-------|-------|-----------|\n"
    "##          cat |    10 |     3 |        13 | \n##              | 0.500 | 0.150 |           | \n"
    "## -------------|-------|-------|-----------|\n"
    "##          dog |     2 |     5 |         7 | \n##              | 0.100 | 0.250 |           | \n"
    "## -------------|-------|-------|-----------|\n## Column Total |    12 |     8 |        20 | ",
    "sas": "The FREQ Procedure\n\nTable of guess by actual\n\nguess     actual\n\nFrequency|\nPercent  |\n"
    "Col Pct  |cat     |dog     |  Total\n---------+--------+--------+\n"
    "cat      |     10 |      3 |     13\n         |  50.00 |  15.00 |  65.00\n         |  83.33 |  37.50 |\n"
    "---------+--------+--------+\n"
    "dog      |      2 |      5 |      7\n         |  10.00 |  25.00 |  35.00\n         |  16.67 |  62.50 |\n"
    "---------+--------+--------+\nTotal          12        8       20\n            60.00    40.00   100.00",
    "spss cross-table": "Predicted group * kind Crosstabulation\n\t\t\tkind\t\tTotal\n\t\t\tcat\tdog\t\n"
    "Predicted group\tcat\tCount\t10\t3\t13\n\t\t% within kind\t83,3%\t37,5%\t65,0%\n"
    "\tdog\tCount\t2\t5\t7\n\t\t% within kind\t16,7%\t62,5%\t35,0%\n"
    "Total\t\tCount\t12\t8\t20\n\t\t% within kind\t100,0%\t100,0%\t100,0%",
    "stata with shares": "           |   predicted\n    actual |    cat    dog |  Total\n"
    "       cat |     10      2 |     12\n           |  83.33  16.67 | 100.00\n-----------+---------------+-------\n"
    "       dog |      3      5 |      8\n           |  37.50  62.50 | 100.00\n-----------+---------------+-------\n"
    "     Total |     13      7 |     20\n           |  65.00  35.00 | 100.00",
    "nltk": "    |  c  d |\n    |  a  o |\n    |  t  g |\n----+-------+\ncat |<10> 2 |\ndog |  3 <5>|\n----+-------+\n"
    "(row = reference; col = test)",
    "quoted": ">        Reference\n> Prediction cat dog\n>  cat  10   3\n>  dog   2   5",
    "in a comment": "// actual\\predicted cat dog\n//  cat  10   2\n//  dog   3   5",
    "c5.0": "## \t   (a)   (b)    <-classified as\n## \t  ----  ----\n## \t    10     2    (a): class cat\n"
    "## \t     3     5    (b): class dog\n## \n## \tAttribute usage:\n## \n## \t 97.92%\twhiskers",
}
UNSAID = {
    "list": "[[10, 2], [3, 5]]",
    "array": "array([[10.,  2.],\n       [ 3.,  5.]])",
    "json": '{"matrix": [[10, 2], [3, 5]], "classes": ["cat", "dog"]}',
    "cells": "10\t2\r\n3\t5\r\n",
    "totals": "10 2 12\n3 5 8\n13 7 20",
    "r matrix": "     [,1] [,2]\n[1,]   10    2\n[2,]    3    5",
    "data frame": "    0  1\n0  10  2\n1   3  5",
    "names": ",cat,dog\ncat,10,2\ndog,3,5",
    "empty lines": ",cat,dog\r\r\ncat,10,2\r\r\ndog,3,5\r\r\n",
    "names above": "cat,dog\n10,2\n3,5",
    "names beside": "cat 10 2\ndog 3 5",
}


@pytest.mark.parametrize("name", SAID)
def test_the_text_says_which_way_round(name):
    for found in (parse_matrix(SAID[name]), open_text(SAID[name])):
        assert (found.matrix.classes, found.matrix.counts.tolist()) == (("cat", "dog"), COUNTS)
        assert not found.rows_assumed


@pytest.mark.parametrize("name", UNSAID)
def test_rows_are_assumed_to_be_actual(name):
    for found in (parse_matrix(UNSAID[name]), open_text(UNSAID[name])):
        assert (found.matrix.counts.tolist(), found.rows_assumed) == (COUNTS, True)
    turned = parse_matrix(UNSAID[name], Choices(rows_are="predicted"))
    assert (turned.matrix.counts.T.tolist(), turned.rows_assumed) == (COUNTS, False)


@pytest.mark.parametrize(
    "text",
    [
        "TP = 10, FP = 3, FN = 2, TN = 5",
        "            ---- True ----\nClassified |    D    ~D  |  Total\n-----------+-------------+-------\n"
        "     +     |   10     3  |     13\n     -     |    2     5  |      7\n   Total   |   12     8  |     20",
        "\tDisease present\tDisease absent\nTest positive\t10\t3\nTest negative\t2\t5",
    ],
)
def test_as_papers_give_it(text):
    found = parse_matrix(text)
    assert (found.matrix.counts.tolist(), found.positive) == (COUNTS, found.matrix.classes[0])


@pytest.mark.parametrize(
    ("text", "classes", "counts"),
    [
        ("      pred\ntruth a b\n    a 4 1\n    b 0 2\n    c 3 0", "a,b,c", [[4, 1, 0], [0, 2, 0], [3, 0, 0]]),
        ("     predicted\nactual  FALSE TRUE\n  0  7 1\n  1  2 9", "0,1", [[7, 1], [2, 9]]),
        ("     Reference\nPrediction no rust rust\n no rust 7 2\n rust 1 9", "no rust,rust", [[7, 1], [2, 9]]),
        ("\tok\terror\nok\t1,200\t\nerror\t4\t9", "ok,error", [[1200, 0], [4, 9]]),
        ("  Class 1 Class 2\nClass 1 5 1\nClass 2 2 6", "Class 1,Class 2", [[5, 1], [2, 6]]),
        (",-1,1\n-1,5,1\n1,2,6".encode("utf-16"), "-1,1", [[5, 1], [2, 6]]),
    ],
)
def test_awkward_classes(text, classes, counts):
    matrix = parse_matrix(text).matrix
    assert (",".join(matrix.classes), matrix.counts.tolist()) == (classes, counts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no text"),
        ("Dear Sam,\nsee you at 3", "No confusion"),
        ("1 2 3\n4 5 6", "No confusion"),
        (",a,b\na,0.8,0.2\nb,0.1,0.9", "whole number"),
        ("5 -1\n2 3", "negative"),
    ],
)
def test_what_is_no_matrix(text, message):
    with pytest.raises(Problem, match=message):
        parse_matrix(text)


@pytest.mark.parametrize(
    "text",
    [
        "truth,p_a,p_b,p_c\na,0.6,0.3,0.1\na,0.3,0.5,0.2\nb,0.2,0.5,0.3\nc,0.1,0.2,0.7",
        "actual,predicted\n1,0\n0,1",
        "id,actual,predicted\n2,0,1\n0,1,1\n1,0,0",
    ],
)
def test_a_few_cases_are_no_matrix(text):
    assert isinstance(open_text(text), Dataset)


def in_a_file(folder, text):
    (folder / "file.txt").write_text(text, encoding="utf-8")
    return find_matrix(text, Choices(), Source("file.txt", folder / "file.txt"))


@pytest.mark.parametrize("name", SAID)
def test_a_printout_is_known_in_a_file_too(tmp_path, name):
    assert in_a_file(tmp_path, SAID[name]).matrix.counts.tolist() == COUNTS


@pytest.mark.parametrize(
    "text",
    [
        "model,tp,fp,fn,tn\na,4,1,6,3\nb,6,7,6,4\nc,8,7,6,2\nd,7,1,6,1",
        "height,weight,age\n170,65,30\n180,80,41\n165,59,28",
        'item,text,label\n1,"Sort\n[[4, 2], [0, 5]]\nand explain",B\n2,other,A',
        "item;text;label\n1;Sort [[4, 2], [0, 5]];B\n2;other;A",
        'run,confusion matrix\n1,"[[4, 2], [0, 5]]"',
        'item,text\n1,"     cat dog\ncat 10 2\ndog 3 5"\n2,other',
        '{"question": "Invert [[4, 2], [0, 5]]", "label": "A"}',
        "[[0.2, 0.8], [0.9, 0.1]]",
    ],
)
def test_a_square_of_numbers_in_a_file_is_not_yet_a_matrix(tmp_path, text):
    assert in_a_file(tmp_path, text) is None


@pytest.mark.parametrize("name", ["knitted margins", "stata", "h2o", "r cross-table", "sas", "spss cross-table"])
def test_totals_must_add_up(name):
    with pytest.raises(Problem, match=r"do not add up.*“cat” come to 1[34].*given as 1[23]"):
        parse_matrix(re.sub(r"\b10\b", "11", SAID[name], count=1))


def test_json_names_its_classes():
    assert open_text(UNSAID["json"]).matrix.classes == ("cat", "dog")


def test_a_matrix_with_a_broken_cell_is_no_table_of_cases():
    with pytest.raises(Problem):
        open_text(",cat,dog\ncat,#DIV/0!,20\ndog,3,5")


def test_all_is_a_class_where_it_is_no_sum():
    matrix = parse_matrix("\tAML\tCLL\tALL\nAML\t5\t1\t0\nCLL\t2\t6\t1\nALL\t0\t3\t9").matrix
    assert matrix.counts.tolist() == [[5, 1, 0], [2, 6, 1], [0, 3, 9]]


def test_one_of_several_matrices_is_not_picked_unasked():
    other = SAID["yardstick"].replace("10", "11")
    with pytest.raises(Problem, match="2 different"):
        parse_matrix(f"{SAID['yardstick']}\n\n{other}")
    assert parse_matrix("[[10 2]\n [3 5]]\nAs shares:\n[[0.8 0.2]\n [0.4 0.6]]").matrix.counts.tolist() == COUNTS


def test_c50_leaves_zeros_blank_and_prints_its_training_cases_first():
    training = (
        "Evaluation on training data (9 cases):\n\n\t   (a)   (b)    <-classified as\n\t  ----  ----\n"
        "\t     6          (a): class cat\n\t           3    (b): class dog\n\n"
    )
    alone = parse_matrix(training)
    assert alone.matrix.counts.tolist() == [[6, 0], [0, 3]]
    assert [note.kind for note in alone.notes] == ["training_matrix"]
    both = parse_matrix(f"{training}Evaluation on test data (20 cases):\n{SAID['c5.0']}")
    assert both.matrix.counts.tolist() == COUNTS


def report_of(counts, digits=2):
    cases = [(a, b) for a, row in enumerate(counts) for b, count in enumerate(row) for _ in range(count)]
    names = ["cat", "dog", "sea lion"][: len(counts)]
    return classification_report(*zip(*cases, strict=True), target_names=names, digits=digits, zero_division=0)


@pytest.mark.parametrize("counts", [COUNTS, [[7, 0], [4, 0]], [[19, 0, 0], [0, 18, 0], [0, 0, 8]]])
def test_a_classification_report_that_fixes_its_counts(counts):
    assert open_text(report_of(counts)).matrix.counts.tolist() == counts


@pytest.mark.parametrize("counts", [[[4680, 2600], [2980, 5440]], [[9, 1, 2], [1, 8, 0], [3, 0, 8]]])
def test_a_classification_report_that_does_not(counts):
    with pytest.raises(Problem, match="classification report"):
        open_text(report_of(counts))
    found = open_text(f"{report_of(counts)}\n{np.array(counts)}")
    assert (found.matrix.counts.tolist(), found.matrix.classes[0], found.rows_assumed) == (counts, "cat", False)


@pytest.mark.parametrize(
    ("names", "order"),
    [("high low medium", "low medium high"), ("oak ash elm", "oak ash elm"), ("ash elm oak", None)],
)
def test_the_alphabet_is_no_order(names, order):
    rows = [f"{name} {place + 7} 1 2" for place, name in enumerate(names.split())]
    found = parse_matrix("\n".join([f"   {names}", *rows]))
    assert (" ".join(found.matrix.classes) if found.is_ordered else None) == order


def test_an_array_under_a_caption_that_names_both_axes():
    text = "Matrice de confusion (lignes=réel, colonnes=pred):\n[[9 1 0]\n [2 7 1]\n [0 3 8]]"
    assert parse_matrix(text).matrix.counts.tolist() == [[9, 1, 0], [2, 7, 1], [0, 3, 8]]


def test_a_caption_on_the_axes_shows_that_an_array_is_a_confusion_matrix():
    found = open_text("Rows = Predicted\nColumns = Actual\n\n[[9 1]\n [2 7]]")
    assert found.matrix.counts.tolist() == [[9, 2], [1, 7]]
