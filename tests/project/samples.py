"""The format's pinned shape and sample projects, from simulated data.

`python -m tests.project.samples` rewrites those of the current version. Do that only for a version that is new
or unreleased: the samples stand for the files that people already have.
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

from cutline.analyses import check, costs, groups, recalibration, undecided_zone
from cutline.analyses.applying import deciding
from cutline.analyses.automation.choice import set_goal
from cutline.analyses.compare import added, combination, curves, markers
from cutline.analyses.money.totals import set_amount
from cutline.analyses.periods.cutting import Timing
from cutline.analyses.planner import assumptions
from cutline.analyses.score_bands.figures import set_edges
from cutline.crossval.learners.catalogue import ModelGrid
from cutline.data.dataset import Choices
from cutline.data.opening import open_files, open_text
from cutline.data.read.document import read_table
from cutline.project.file import save_project
from cutline.project.migrations import VERSION
from cutline.stats.matrix import Matrix
from cutline.stats.rules import Rule
from cutline.study import edits, matrix_edits
from cutline.study.agreement import set_agreement
from cutline.study.evaluation import Evaluation
from cutline.study.figure_styles import FigureStyle, FigureStyles
from cutline.study.model_names import with_model_name
from cutline.study.study import Cutoff, Study
from cutline.study.tasks import show_task
from cutline.study.viewpoint import Viewpoint
from tests.project.shapes import shape

CASES = Path(__file__).parents[1] / "cases" / "projects"
NOTES = "Task 1: find the cut-off.\n=1+1 <b>R&D</b> 阳性 🙂"
JOB_SEEKERS = [[468, 260], [298, 544]]


def cases(count=120):
    """Rows of id, part, site, truth and two scores, by arithmetic alone, so that a test can count them itself."""
    for row in range(count):
        ill = row % 3 == 0
        first, second = (row * 37 % 61 + 35 * ill) / 100, (row * 53 % 71 + 20 * ill) / 100
        yield f"p{row}", ("validation", "test")[row % 2], f"site {row // 7 % 3}", ("no", "yes")[ill], first, second


def write_cases(path, count=120):
    body = [*cases(count), ("p-1", "test", "site 0", "", 0.5, 0.5)]
    dated = [(*case, f"2025-0{1 + row % 5}-15") for row, case in enumerate(body)]
    rows = [("id", "part", "site", "truth", "first", "second", "seen"), *dated]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def scored(path):
    choices = Choices("truth", "", ("first", "second"), id="id", where=(("part", "*"),), positive="yes")
    return Study.of(open_files([path], choices))


def typed():
    study = replace(Study.blank(), typed=Matrix.of(("yes", "no"), JOB_SEEKERS), notes=NOTES)
    return added.add_compared(study, Matrix.of(("yes", "no"), [[565, 163], [466, 376]]), "Cut-off 0.3")


def read_matrix():
    return replace(Study.of(open_text("468 260\n298 544")), positive_is_guess=True)


def every_choice(path):
    study = check.set_split(scored(path), "part")
    study = costs.set_costs(study, [("yes", "no", 5), ("no", "yes", 1.5), ("yes", "yes", "second")])
    study = set_edges(set_amount(study, "second"), ("0.2", "0.5"))
    study = replace(study, cutoffs=(Cutoff(rule=Rule("min-sensitivity", 0.9), for_class="yes"), Cutoff(0.45)))
    study = added.add_compared(study, scored(path).data, "All cases")
    study = groups.set_group(undecided_zone.set_zone(study, undecided_zone.UndecidedZone(0.2, 0.7)), "site")
    study = matrix_edits.rename_class(edits.show_model(study, 1), "no", "<50 & well")
    study = edits.set_beta(edits.set_prevalence(study, 0.01), 0.5)
    study = curves.set_confidence_bands(curves.set_partial(study, "sensitivity", 0.8), True)
    study = markers.set_specificity(combination.combine_named(study, ["all"]), 0.95)
    study = groups.set_group_rule(study, Rule("youden"))
    study = assumptions.assume(recalibration.set_recalibration(study, "logistic"), "margin", "3%")
    study = study.with_setting(deciding.decide(Evaluation(study), study.data.table).record)
    study = study.with_setting(Timing("seen", "month", day_first=True))
    study = with_model_name(study, "first", "<b>New model").with_setting(Viewpoint("cases", search="site", sort=2))
    study = study.with_setting(FigureStyles((FigureStyle("roc", title="<b>Figure 1", grid=False),)))
    return replace(groups.set_measure(study, "sensitivity"), notes=NOTES)


def weighted(path):
    """Weights, clusters and a model with gaps."""
    rows = [
        (f"p{row // 2}", 1 + row % 4 / 2, *case[3:5], "" if row % 5 == 0 else case[5])
        for row, case in enumerate(cases())
    ]
    path.write_text("patient,w,truth,first,second\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    return Study.of(open_files([path], Choices("truth", "", ("first", "second"), weight="w", cluster="patient")))


def tasks(path):
    """Two fields, the first with a confidence and unanswered cases."""
    kinds = ("ash", "elm", "oak", "unsure")
    rows = (
        f"{kinds[n % 3]},{kinds[n % 3 if n % 5 else n % 4]},{0.4 + n % 7 / 12:.2f},{n % 2},{n % 4 > 0:d}\n"
        for n in range(60)
    )
    path.write_text("true_tree,pred_tree,tree_confidence,true_sick,pred_sick\n" + "".join(rows))
    study = set_goal(Study.of(open_files([path])), 0.9)
    return set_agreement(show_task(show_task(study, "sick"), "tree"), True)


def cross_validated(path):
    from cutline.crossval.running import cross_validate
    from cutline.crossval.setup.preparing import prepare
    from cutline.crossval.setup.request import Request
    from cutline.crossval.setup.survey import Survey
    from cutline.study.from_crossval import study_of

    models = ModelGrid.of("logistic", {"penalty": [0]}), ModelGrid.of("tree"), ModelGrid.of("knn", {"k": [3, 5]})
    request = Request("truth", "yes", ("first", "second"), "kfold", "", folds=3, models=models, test_share=0)
    return study_of(cross_validate(prepare(Survey(read_table(path)), request)))


def studies(folder):
    path = write_cases(folder / "simulated.csv")
    return {
        "typed": typed(),
        "matrix": read_matrix(),
        "choices": every_choice(path),
        "weighted": weighted(folder / "weighted.csv"),
        "tasks": tasks(folder / "tasks.csv"),
        "validation": cross_validated(path),
    }


if __name__ == "__main__":
    target = CASES / f"version-{VERSION}"
    target.mkdir(exist_ok=True)
    (target / "shape.json").write_text(json.dumps(shape(), indent=1) + "\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        for name, study in studies(Path(scratch)).items():
            save_project(study, target / f"{name}.cutline")
