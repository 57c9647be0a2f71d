"""One bad cell among counts or weights is refused or left out; the column is never passed over."""

import pytest

import cutline
from cutline.data.opening import open_files
from cutline.text.problems import Problem

CELLS = "actual,predicted,count\nyes,yes,{}\nyes,no,31\nno,yes,17\nno,no,240\n"
MODELS = "model,TP,FP,FN,TN\nforest,{},17,31,240\ntree,110,27,41,230\nbayes,100,37,51,220\n"
WEIGHTED = "actual,predicted,sample_weight\nyes,yes,{}\n" + "yes,yes,1\nyes,no,2\nno,yes,3\nno,no,4\n" * 5


def opened(folder, text):
    path = folder / "counts.csv"
    path.write_text(text, encoding="utf-8")
    return open_files([path])


@pytest.mark.parametrize("cell", ["about 120", "12O", "inf", "<5"])
@pytest.mark.parametrize(("text", "message"), [(CELLS, "“count” holds"), (MODELS, "Not every cell of “TP”")])
def test_a_count_must_be_exact(tmp_path, text, message, cell):
    with pytest.raises(Problem, match=message):
        opened(tmp_path, text.format(cell))


@pytest.mark.parametrize("cell", ["inf", "<5"])
def test_a_weight_must_be_exact(tmp_path, cell):
    with pytest.raises(Problem, match="“sample_weight” holds"):
        opened(tmp_path, WEIGHTED.format(cell))


def test_a_word_among_whole_weights_leaves_out_only_its_row(tmp_path):
    read = opened(tmp_path, WEIGHTED.format("unknown"))
    assert read.roles.weight == "sample_weight"
    assert [gone.rows.tolist() for gone in read.predictions.left_out] == [[0]]


def test_cross_validation_reads_weights_alike(tmp_path):
    def validated(cell):
        rows = [f"{'yes' if row % 2 else 'no'},{row % 7 + row % 2 * 1.5},{row % 3 + 1}" for row in range(60)]
        path = tmp_path / "cases.csv"
        path.write_text("\n".join(["outcome,size,sample_weight", *rows, f"yes,2.5,{cell}"]), encoding="utf-8")
        return cutline.cross_validate(path, target="outcome", model=["logistic"], folds=3, repeats=1).to_dict()

    with pytest.raises(Problem, match="cannot hold weights"):
        validated("inf")
    assert validated("unknown")["rows"] == 60
