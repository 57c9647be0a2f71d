import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.making import result, run, write_csv

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.fixture
def scores(tmp_path):
    return write_csv(tmp_path / "scores.csv", truth=[0, 0, 1, 1], score=[0.1, 0.6, 0.4, 0.9])


def test_the_summary_names_the_positive_class_and_both_axes(scores):
    status, out, _ = run("evaluate", scores)
    assert status == 0
    assert "“1” as the positive class" in out
    assert "Actual 1" in out and "Predicted 0" in out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--truth", "nowhere"], "nowhere"),
        (["--threshold", "high"], "not a number"),
        (["--threshold", "nan"], "not a number"),
        (["--prevalence", "1.5"], "between 0 and 1"),
        (["--positive", "maybe"], "maybe"),
        (["--where", "truth"], "COLUMN=VALUE"),
        (["--bogus"], "--help"),
    ],
)
def test_a_mistake_gets_one_plain_message(scores, options, words):
    status, out, err = run("evaluate", scores, *options)
    assert (status, out) == (2, "")
    assert words in err and "Traceback" not in err


def test_a_negative_threshold_is_a_value_not_an_option(tmp_path):
    path = write_csv(tmp_path / "logits.csv", truth=[0, 0, 1, 1], score=[-3.5, -2, -1e-4, 2])
    for threshold, found in (("-1", 2), ("-1e-5", 1)):
        assert result("evaluate", path, "--threshold", threshold)["models"][0]["counts"]["1"]["1"] == found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_matrix_on_standard_input(monkeypatch, encoding):
    text = "\tPredicted fêlé\tPredicted intact\nActual fêlé\t6\t3\nActual intact\t2\t4\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding))))
    assert result("matrix", "-")["models"][0]["counts"]["fêlé"] == {"fêlé": 6, "intact": 3}


def test_evaluating_imports_neither_qt_nor_scikit_learn(scores):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", MAIN, "evaluate", scores, "--json"], capture_output=True, encoding="utf-8"
    )
    assert json.loads(done.stdout)["models"][0]["metrics"]["roc_auc"]["value"] == 0.75
    assert "PySide6" not in done.stderr and "sklearn" not in done.stderr
