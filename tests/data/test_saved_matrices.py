"""Matrices as people's own scripts save them, and texts that only speak of one."""

import pytest

from cutline.data.opening import open_files
from cutline.text.problems import Problem

COUNTS = [[31, 4], [6, 22]]  # actual classes in rows


def opened(folder, text):
    path = folder / "saved.txt"
    path.write_text(text, encoding="utf-8")
    return open_files([path])


@pytest.mark.parametrize(
    ("text", "classes", "is_assumed"),
    [
        ("0,1\n31,4\n6,22", ("0", "1"), True),
        ("ash,elm\n31,4\n6,22", ("ash", "elm"), True),
        ("actual_ash,actual_elm\n31,6\n4,22", ("ash", "elm"), False),
        (",0,1\nash,31,4\nelm,6,22", ("ash", "elm"), True),
        ("||Predicted a|Predicted b|\n|Actual a|31 (TN)|4 (FP)|\n|Actual b|6 (FN)|22 (TP)|", ("a", "b"), False),
        ("    test$Class\nfit.pred ash elm\n ash 31 6\n elm 4 22", ("ash", "elm"), False),
        ("Confusion matrix:\n31.0 4.0\n6.0 22.0", ("0", "1"), True),
        ("Confusion matrix\nash: [31, 4]\nelm: [6, 22]", ("ash", "elm"), True),
        ("Classes: ['ash', 'elm']\nConfusion matrix\n[[31 4]\n [6 22]]", ("ash", "elm"), True),
        ("Confusion matrix, columns are actual\n[[31 6]\n [4 22]]", ("0", "1"), False),
        ("Confusion matrix [[TP FP] [FN TN]]\n[[31 6]\n [4 22]]", ("positive", "negative"), False),
        ("\t\x1b[1mpred_a\x1b[0m\tpred_b\rtrue_a\t31\t4\rtrue_b\t6\t22", ("a", "b"), False),
        ("Our tree\n[[31 4]\n [6 22]]\nAccuracy: 0.84", ("0", "1"), True),
        ("Матрица ошибок\n[[31 4]\n [6 22]]", ("0", "1"), True),
        ('{"ash": {"ash": 31, "elm": 4}, "elm": {"elm": 22, "ash": 6}}', ("ash", "elm"), True),
    ],
)
def test_it_is_read(tmp_path, text, classes, is_assumed):
    read = opened(tmp_path, text)
    assert (read.matrix.counts.tolist(), read.matrix.classes, read.rows_assumed) == (COUNTS, classes, is_assumed)


@pytest.mark.parametrize("separator", ["\t", ",", " | "])
@pytest.mark.parametrize(
    ("corner", "prefix"),
    [
        ("{across} -->", ""),
        ("{across} →", ""),
        ("{across} >", ""),
        ("Rows -> {down}\n", ""),
        ("{down} ↓", ""),
        ("{across} → / {down} ↓", ""),
        ("↓ {down} / {across} →", ""),
        ("{across} -> {down} ↓", ""),
        ("{down} ↓ {across} →\n", ""),
        (";{across} →;{down} ↓\n", ""),
        ("{down} \\ {across}\n", ""),
        ("{across} -->", "{down} "),
        ("{across}", "{down} "),
    ],
)
def test_arrows_and_the_rows_own_names_say_which_way_round_it_is(tmp_path, corner, prefix, separator):
    text = f"{corner};ash;elm\n{prefix}ash;31;{{upper}}\n{prefix}elm;{{lower}};22".replace(";", separator)
    upright = text.format(down="Actual", across="Predicted", upper=4, lower=6)
    turned = text.format(down="Predicted", across="Actual", upper=6, lower=4)
    for read in (opened(tmp_path, upright), opened(tmp_path, turned)):
        assert (read.matrix.counts.tolist(), read.rows_assumed) == (COUNTS, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Run 4\nTP: 31\nFP: 6\nFN: 4", "but no TN"),
        ("Confusion matrix\n[[9 0 ... 0 0]\n [0 8 ... 0 0]\n ...\n [0 0 ... 0 7]]", "cut short"),
        ("Confusion matrix, old\n a + 3 1 x\nConfusion matrix new\n b\nConfusion matrix best\n?", "2 confusion"),
        ("!inst# actual predicted error prediction (id)\n 1 1:? 1:a 1 (7)\n 2 1:? 2:b 1 (8)", "Weka"),
        ("kind,ash,oak\nash,31,4\nelm,6,22\nfir,1,2\nyew,3,3", "name different classes"),
        (",pred_a,pred_b\ntrue_a,31,4\ntrue_b,many,22", "“many” is not a number"),
        (",pred_a,pred_b\ntrue_a,few,many\ntrue_b,many,few", "not every cell is a count"),
        ("Actual ash elm\nash 31 4\nelm 6 22 <- found 79% of them", "does not have one count"),
        ("Wahrheit~Wert\na~1\nb~2", "only one column"),
        ("s1,D,ash\ns2,D,elm\ns3,D,elm\ns4,D,ash", "no headings"),
    ],
)
def test_a_refusal_says_what_the_text_is(tmp_path, text, message):
    with pytest.raises(Problem, match=message):
        opened(tmp_path, text)


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("corner", ["Actual", "Predicted", "Actual\\Predicted"])
def test_a_first_row_with_another_name_is_not_passed_over(tmp_path, corner, separator):
    text = f"{corner},ash,elm\nFraxinus,31,4\nelm,6,22".replace(",", separator)
    assert opened(tmp_path, f"Confusion matrix\n{text}").matrix.counts.sum() == 63


def test_a_title_vouches_for_a_matrix_with_few_predicted_classes(tmp_path):
    rows = "".join(f"{name},{size},1\n" for size, name in enumerate("abcdefg", 10))
    assert opened(tmp_path, f"actual,a,c\n{rows}").matrix.counts[6].tolist() == [16, 0, 1, 0, 0, 0, 0]


def test_a_few_cases_under_a_heading_are_no_matrix(tmp_path):
    with pytest.raises(Problem):
        opened(tmp_path, "age,rent\n31,900\n45,70")
