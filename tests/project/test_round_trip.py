import json
import math
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.analyses import check, costs, groups
from cutline.analyses.compare import added
from cutline.analyses.undecided_zone import UndecidedZone, set_zone
from cutline.assets import resource
from cutline.data.opening import open_files, open_text
from cutline.data.table import Column
from cutline.project.file import open_project, save_project
from cutline.stats.matrix import Matrix, Outcomes
from cutline.stats.rules import RULES, Rule
from cutline.study import edits, matrix_edits, role_edits
from cutline.study.evaluation import Evaluation
from cutline.study.study import Cutoff, Study
from cutline.text.problems import Problem
from cutline.work.progress import Cancelled
from tests.project import samples
from tests.project.likeness import plain

texts = st.text(st.characters(), max_size=8) | st.sampled_from(["=1+1", "<50", "R&D", "阳性", "nan", "null", "\ud800"])
shares = st.floats(0, 1)


def reopened(study, folder):
    save_project(study, folder / "work.cutline")
    return open_project(folder / "work.cutline")


@pytest.fixture(scope="module")
def starts(source):
    files = [Study.of(open_files([resource("samples", name)])) for name in ("wine.csv", "job_seekers.csv")]
    labels = Study.of(open_text("actual,predicted\n" + "cat,cat\ndog,cat\nfox,fox\ndog,dog\n" * 3))
    return [samples.scored(source), samples.every_choice(source), *files, labels, Study.blank()]


@cache
def pasted():
    return samples.read_matrix().opened


def edited(study, draw):
    """One of the edits that the window offers for this study."""
    shown = Evaluation(study)
    name, place = st.sampled_from(shown.matrix.classes), st.integers(0, len(shown.matrix.classes))
    offered = [
        (lambda study, notes: replace(study, notes=notes), texts),
        (edits.set_positive, name),
        (edits.set_prevalence, st.none() | shares),
        (edits.set_beta, shares),
        (edits.back_to_file,),
        (matrix_edits.set_counts, st.dictionaries(st.tuples(place, place), st.integers(0, 10**14), max_size=3)),
        (matrix_edits.fill_from_rates, st.builds(Outcomes, *[st.integers(0, 99)] * 4)),
        (matrix_edits.paste_matrix, st.just(pasted())),
        (matrix_edits.swap_axes,),
        (matrix_edits.add_class,),
        (matrix_edits.remove_class, name),
        (matrix_edits.move_class, name, place),
        (matrix_edits.rename_class, name, texts),
        (costs.set_costs, st.lists(st.tuples(name, name, st.floats(-9, 9)), max_size=2)),
        (added.add_compared, st.just(Matrix(shown.matrix.classes, shown.matrix.counts + 1)), texts),
    ]
    if study.data is not None:
        column = st.sampled_from(study.data.table.names)
        offered += [
            (edits.show_model, st.integers(0, len(study.cutoffs) - 1)),
            (role_edits.set_truth, column),
            (role_edits.set_scores, st.tuples(column)),
            (groups.set_group, column),
            (check.set_split, column),
            (added.add_compared, st.just(study.data)),
            (edits.without_holdout,),
        ]
    if shown.sweep is not None and not study.is_what_if:
        positive = st.just(shown.positive)
        offered += [
            (edits.set_threshold, shares | st.sampled_from([math.inf, -math.inf, 5e-324]), positive),
            (edits.set_rule, st.builds(Rule, st.sampled_from(list(RULES))), positive),
            (set_zone, st.builds(UndecidedZone, shares, shares)),
            *[(edits.turn_score,)] * shown.is_binary,
        ]
    edit, *arguments = draw(st.sampled_from(offered))
    after = edit(study, *map(draw, arguments))
    Evaluation(after).prepare()
    return after


@settings(max_examples=100)
@given(st.data())
def test_any_sequence_of_edits_survives(starts, tmp_path_factory, data):
    study = data.draw(st.sampled_from(range(len(starts))).map(starts.__getitem__))
    folder = tmp_path_factory.mktemp("edits")
    saved = None
    for _ in range(data.draw(st.integers(1, 8))):
        with suppress(Problem):
            study = edited(study, data.draw)
        if (content := plain(study)) != saved:  # an edit may be refused, or change nothing
            again, saved = reopened(study, folder), content
            assert plain(again) == content
    assert Evaluation(again).matrix == Evaluation(study).matrix


def test_a_rule_that_a_hidden_model_cannot_follow_does_not_lock_the_project(source, tmp_path):
    study = replace(samples.scored(source), cutoffs=(Cutoff(rule=Rule("cost"), for_class="yes"), Cutoff()), model=1)
    study = costs.set_costs(study, [("yes", "no", 0), ("no", "yes", 0)])
    assert plain(reopened(study, tmp_path)) == plain(study)


def test_a_cross_validation_survives(source, tmp_path):
    study = samples.cross_validated(source)
    assert plain(reopened(study, tmp_path)) == plain(study)
    alone = reopened(Study(crossval=study.crossval, notes="kept"), tmp_path)
    assert len(alone.data.predictions) == 120 and alone.notes == "kept"


def test_shared_arrays_are_stored_once_and_stay_shared(source, tmp_path):
    study = samples.scored(source)
    scores = study.data.table.column("first").values
    columns = (*study.data.table.columns, Column("view", scores[:]), Column("same", scores))
    study = replace(study, data=replace(study.data, table=replace(study.data.table, columns=columns)))
    table = reopened(study, tmp_path).data.table
    assert table.column("first").values is table.column("view").values is table.column("same").values


def test_many_texts_and_strided_arrays(tmp_path):
    study = samples.scored(samples.write_cases(tmp_path / "long.csv", 40_000))
    table = study.data.table
    names = ["", "é", "阳性🙂", "a\x00b", *(f"ü{number}" for number in range(len(table) - 4))]
    extra = Column("names", np.arange(len(table))[::-1], names), Column("half", np.arange(2.0 * len(table))[::2])
    study = replace(study, data=replace(study.data, table=replace(table, columns=(*table.columns, *extra))))
    again = reopened(study, tmp_path)
    levels = again.data.table.column("names").levels
    assert (levels[2], levels[-1], levels[1:3], list(levels)) == (names[2], names[-1], names[1:3], names)
    assert plain(reopened(again, tmp_path)) == plain(study)


def test_long_pasted_text_stays_out_of_the_document(tmp_path):
    study = Study.of(open_text("actual,predicted\n" + "阳性,阴性\n阴性,阴性\n" * 20_000))
    assert plain(reopened(study, tmp_path)) == plain(study)
    with zipfile.ZipFile(tmp_path / "work.cutline") as archive:
        assert archive.getinfo("project.json").file_size < 10_000


def test_the_file_names_no_folder_and_no_code(source, tmp_path):
    assert reopened(samples.every_choice(source), tmp_path).source_paths == ()
    content = (tmp_path / "work.cutline").read_bytes()
    assert b"secret-folder" not in content and b"cutline." not in content
    with zipfile.ZipFile(tmp_path / "work.cutline") as archive:
        first, *arrays = archive.namelist()
        assert "contains the data" in json.loads(archive.read(first))["about"]
        assert {np.load(archive.open(name), allow_pickle=False).dtype.kind for name in arrays} <= set("biuf")


def test_a_source_beside_the_project_is_found(tmp_path):
    source = samples.write_cases(tmp_path / "simulated.csv")
    again = reopened(samples.scored(source), tmp_path)
    assert again.source_paths == (source,)
    with pytest.raises(Problem, match="the data came from"):
        save_project(again, source)


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), Cancelled()])
def test_a_failed_save_leaves_the_old_file(source, tmp_path, failure):
    def fail(share, doing):
        raise failure

    reopened(samples.typed(), tmp_path)
    with pytest.raises((Problem, Cancelled)):
        save_project(samples.scored(source), tmp_path / "work.cutline", fail)
    assert [path.name for path in tmp_path.iterdir()] == ["work.cutline"]
    assert open_project(tmp_path / "work.cutline").typed.counts.tolist() == samples.JOB_SEEKERS


def test_opening_imports_neither_pandas_nor_scikit_learn():
    script = (
        "import sys, pathlib; from cutline.project.file import open_project;"
        "[open_project(pathlib.Path(name)) for name in sys.argv[1:]];"
        "sys.exit(str({'pandas', 'sklearn'} & set(sys.modules)).strip('set()') or None)"
    )
    subprocess.run([sys.executable, "-c", script, *samples.CASES.glob("*/*.cutline")], check=True)
