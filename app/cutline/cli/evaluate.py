"""Evaluate a file of predictions, two files joined by id, or a project."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cutline import formats
from cutline.cli.outcome import Outcome
from cutline.problems import Problem

if TYPE_CHECKING:
    from cutline.study.study import Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    columns = parser.add_argument_group(
        "columns", "Each only overrules a guess. A COLUMN is a name, or a number from 1."
    )
    columns.add_argument("--truth", metavar="COLUMN", help="the actual classes")
    columns.add_argument("--predicted", metavar="COLUMN", help="the predicted classes")
    columns.add_argument("--score", metavar="COLUMN", action="append", help="a score; repeat it for several models")
    columns.add_argument("--count", metavar="COLUMN", help="how many cases each row stands for")
    columns.add_argument("--id", metavar="COLUMN", help="what joins two files")
    columns.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    columns.add_argument("--where", metavar="COLUMN=VALUE", action="append", default=[], help="keep only these rows")
    columns.add_argument("--positive", metavar="CLASS", help="the class that you look for")
    columns.add_argument("--higher-means", metavar="CLASS", help="the class that high scores point to")
    cutoff = parser.add_argument_group("cut-off")
    cutoff.add_argument("--threshold", metavar="X", type=formats.parse_number, help="predict the high class from X up")
    add_prevalence(cutoff)


def add_prevalence(group: argparse._ActionsContainer) -> None:
    group.add_argument("--prevalence", metavar="P", type=formats.parse_number, help="what if this share were positive?")


def run(arguments: argparse.Namespace) -> Outcome:
    from cutline.study import edits

    study = _opened(arguments)
    if arguments.threshold is not None:
        study = _with_threshold(study, arguments.threshold)
    if arguments.prevalence is not None:
        study = edits.set_prevalence(study, arguments.prevalence)
    return outcome_of(study)


def outcome_of(study: Study) -> Outcome:
    from cutline.report.as_json import evaluation_json
    from cutline.study.evaluation import Evaluation
    from cutline.study.overview import overview

    evaluation = Evaluation(study)
    return Outcome(
        lambda: study,
        lambda: evaluation_json(evaluation),
        lambda: (section for model in evaluation.models for section in overview(model)),
    )


def _opened(arguments: argparse.Namespace) -> Study:
    from cutline.intake.dataset import Choices
    from cutline.intake.opening import open_files
    from cutline.intake.table import ReadOptions
    from cutline.study.study import Study

    if any("=" not in condition for condition in arguments.where):
        raise Problem("--where needs a column and a value.", "Write it as --where COLUMN=VALUE.")
    choices = Choices(
        truth=arguments.truth,
        predicted=arguments.predicted,
        scores=tuple(arguments.score) if arguments.score else None,
        count=arguments.count,
        id=arguments.id,
        where=tuple(condition.partition("=")[::2] for condition in arguments.where),
        positive=arguments.positive,
        higher_means=arguments.higher_means,
    )
    return Study.of(open_files(arguments.files, choices, ReadOptions(sheet=arguments.sheet)))


def _with_threshold(study: Study, threshold: float) -> Study:
    from dataclasses import replace

    from cutline.study.evaluation import Evaluation
    from cutline.study.study import Cutoff

    models = Evaluation(study).models
    if not any(model.scores for model in models):
        raise Problem("A threshold needs scores, and there are none.", "Name their column with --score.")
    if study.positive is None and any(model.scores and model.scores.per_class for model in models):
        raise Problem("With several classes, a threshold is for one of them.", "Name it with --positive.")
    cutoff = Cutoff(threshold, for_class=study.positive)
    return replace(study, typed=None, cutoffs=tuple(cutoff if model.scores else Cutoff() for model in models))
