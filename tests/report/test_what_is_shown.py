"""What a report says of a cell that went wrong, and of weighted cases."""

import pandas as pd
import pytest

import cutline
from cutline.analyses.cases import CaseView, cases_of
from cutline.report.compose import compose
from cutline.report.parts import chosen
from cutline.study.evaluation import Evaluation
from tests.analyses.studies import labelled, study_of


@pytest.mark.parametrize("with_rows", [False, True])
def test_a_new_files_cell_is_quoted_only_with_individual_rows(tmp_path, with_rows):
    frame = pd.DataFrame({"truth": [0, 1] * 10, "p": [0.2, 0.7] * 10, "w": [1.0, 2.5] * 10})
    new = frame.drop(columns="truth").assign(w=-4321.5)
    study = cutline.evaluate(frame, truth="truth", score="p", weight="w", apply=(new, tmp_path / "out.csv")).study
    chapters = compose(Evaluation(study), ["applied", *["cases"] * with_rows]).chapters
    assert ("4321.5" in str(chapters[0].blocks)) == with_rows


def test_the_brief_reports_people_follow_the_weights():
    frame = labelled(only=(10, 10, 10, 10))
    frame["w"] = [3.0] * 10 + [1.0] * 20 + [3.0] * 10
    evaluation = Evaluation(study_of(frame, weight="w"))
    (people,) = compose(evaluation, chosen(evaluation, ["brief"])).pictures()
    assert [each.label for each in people.content.marks][:2] == ["found: 375", "missed: 125"]


@pytest.mark.parametrize(("spelling", "kept"), [("yes", []), ("YES", ["truth"])])
def test_the_cases_repeat_a_column_only_if_it_says_more(spelling, kept):
    frame = labelled(only=(5, 5, 5, 5))
    frame.loc[0, "truth"] = spelling
    headers = cases_of(Evaluation(study_of(frame)), CaseView()).grid().headers
    assert headers == ("Row", "Outcome", "Actual class", "Predicted class", *kept, "site")
