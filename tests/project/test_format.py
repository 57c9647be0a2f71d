import inspect
import json
from dataclasses import fields

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cutline.analyses import catalogue
from cutline.analyses.compare.added import added_to
from cutline.analyses.compare.curves import extras_of
from cutline.analyses.groups import Grouping
from cutline.analyses.undecided_zone import UndecidedZone
from cutline.project import stored_names
from cutline.project.file import open_project
from cutline.project.migrations import VERSION
from cutline.stats.rules import Rule
from cutline.study.evaluation import Evaluation
from cutline.study.findings import findings_of
from cutline.study.study import Study
from cutline.text.findings import KINDS
from tests.project import samples
from tests.project.shapes import shape

every_version = pytest.mark.parametrize("version", range(1, VERSION + 1))


def sample(version, name):
    return open_project(samples.CASES / f"version-{version}" / f"{name}.cutline")


def test_the_shape_is_that_of_its_version():
    pinned = json.loads((samples.CASES / f"version-{VERSION}" / "shape.json").read_text(encoding="utf-8"))
    assert shape() == pinned, "The project format has changed: see 'Changing the format' in docs/projects.md."


def test_every_field_has_a_stored_name():
    unstored = {
        kind.__name__: set(inspect.signature(kind).parameters) ^ set(names.attributes.values())
        for kind, names in stored_names.RECORDS.items()
    }
    assert {name: left for name, left in unstored.items() if left} == {}
    assert set(catalogue.SETTINGS) <= set(stored_names.SETTINGS.values())


def test_every_finding_that_a_study_can_hold_is_known_when_a_project_opens():
    modules = {kind.wording.__module__ for kind in KINDS.values()}
    assert {name for name in modules if name.startswith(("cutline.data", "cutline.crossval"))} <= stored_names.FINDINGS


def test_the_samples_use_every_choice():
    studies = [open_project(path) for path in (samples.CASES / f"version-{VERSION}").glob("*.cutline")]
    unused = [each.name for each in fields(Study) if all(getattr(one, each.name) == each.default for one in studies)]
    assert not unused, "Use these in tests/project/samples.py, and rewrite the samples."


@every_version
@pytest.mark.parametrize("name", ["typed", "matrix"])
def test_matrices(version, name):
    assert Evaluation(sample(version, name)).estimate("accuracy").value == (468 + 544) / 1570


@every_version
def test_data_with_choices(version):
    study = sample(version, "choices")
    first, second = Evaluation(study).models
    rows = list(samples.cases())
    ill = sorted(row[4] for row in rows if row[1] == "validation" and row[3] == "yes")
    tested = [row for row in rows if row[1] == "test"]
    counts = [
        [sum(row[3] == truth and (row[5] >= 0.45) == call for row in tested) for call in (True, False)]
        for truth in ("yes", "no")
    ]
    assert second.matrix.classes == ("yes", "<50 & well") and second.matrix.counts.tolist() == counts
    assert sum(score >= first.threshold for score in ill) >= 0.9 * len(ill) > sum(score > ill[2] for score in ill)
    assert (study.model, study.prevalence, study.beta, study.notes) == (1, 0.01, 0.5, samples.NOTES)
    assert study.setting(Grouping) == Grouping("site", "sensitivity", rule=None if version == 1 else Rule("youden"))
    assert study.setting(UndecidedZone) == UndecidedZone(0.2, 0.7)
    assert (extras_of(study).partial.floor, extras_of(study).confidence_bands) == (0.8, True)
    assert [other.name for other in added_to(study)] == ["All cases"]
    by_column = () if version == 1 else (("yes", "yes", "second"),)
    assert study.costs == (("yes", "<50 & well", 5), ("<50 & well", "yes", 1.5), *by_column)


@every_version
def test_cross_validation(version):
    study = sample(version, "validation")
    validation = study.crossval
    assert repr(validation.setup.plan.models[2].values) == "(('k', (3, 5)),)"
    assert sorted(validation.predicted_rows) == list(range(120))
    ill = np.array(validation.predicted_rows) % 3 == 0
    score, folds = validation.winner.probabilities[:, validation.classes.index("yes")], validation.outcome.folds
    auc = np.mean([roc_auc_score(ill[folds == fold], score[folds == fold]) for fold in set(folds)])
    assert Evaluation(study).estimate("roc_auc").value == pytest.approx(auc)


def test_version_1_sentences_keep_their_words_and_give_away_no_row():
    findings = findings_of(Evaluation(sample(1, "comments")))
    quoting = [finding for finding in findings if "Quillfeather" in str(finding)]
    assert len(quoting) == 2
    for finding in quoting:
        assert any(finding.figure(name) for name in KINDS[finding.kind].quotes)
    bare = " ".join(str(finding.without_quotes()) for finding in findings)
    assert "Quillfeather" not in bare and "“score”" in bare


def test_version_1_grids_get_their_names():
    grids = {grid.key: dict(grid.values) for grid in sample(1, "learners").crossval.setup.plan.models}
    assert grids["forest"] == {"split": (2, 10), "trees": (20,)}
    assert (grids["svm"], grids["network"]) == ({"cost": (1, 4)}, {"size": (2,), "decay": (1,)})


def test_weights_clusters_and_a_models_own_rows():
    first, second = Evaluation(sample(VERSION, "weighted")).models
    rows = [(row, case[3] == "yes", *case[4:], 1 + row % 4 / 2) for row, case in enumerate(samples.cases())]
    _, ill, one, other, weights = np.array(rows).T
    own = np.arange(len(rows)) % 5 > 0
    assert first.estimate("roc_auc").value == pytest.approx(roc_auc_score(ill, one, sample_weight=weights))
    wanted = roc_auc_score(ill[own], other[own], sample_weight=weights[own])
    assert second.estimate("roc_auc").value == pytest.approx(wanted)
    assert first.study.data.predictions.cases.cluster_count == 60
