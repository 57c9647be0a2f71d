"""Deciding new cases, whose truth is not known yet."""

from collections.abc import Iterator
from pathlib import Path

from cutline.analyses.analysis import CUTOFF, Analysis, Fact, Part, Stage
from cutline.analyses.applying.record import Applied
from cutline.analyses.applying.sections import json_of, section_of
from cutline.charts.json_values import Json
from cutline.charts.section import Section
from cutline.data.table import Table, as_source
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text.options import Given, Option, as_path
from cutline.text.problems import Problem


def _as_files(value: object) -> tuple[Path | Table, Path]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise Problem("Two files are needed: the one to decide, and the one to write.")
    return as_source(value[0]), as_path(value[1])


APPLY = Option("apply", "NEW OUT", "write NEW with a decision in every row, as .csv or .xlsx", _as_files, writes=True)


def with_file_decided(study: Study, source: Path | Table, target: Path) -> Study:
    from cutline.analyses.applying.deciding import decide, read_new, save

    evaluation = Evaluation(study)
    return study.with_setting(save(decide(evaluation, read_new(evaluation, source)), target))


def _was_applied(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(Applied) is not None


def _section(evaluation: Evaluation) -> Section:
    applied = evaluation.study.setting(Applied)
    if applied is None:
        raise Problem("The cut-off has not been applied to a new file.", "Name one.", APPLY.usage)
    return section_of(applied)


def _apply(study: Study, given: Given) -> Study:
    files = given.get(APPLY)
    return study if files is None else with_file_decided(study, *files)


def applied_json(evaluation: Evaluation) -> Json:
    applied = evaluation.study.setting(Applied)
    return {} if applied is None else {"applied": json_of(applied)}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if applied := evaluation.study.setting(Applied):
        yield "Last applied to", f"{applied.file}, as {applied.rule}"


ANALYSIS = Analysis(
    key="applied",
    title="Applied to new cases",
    page=CUTOFF,
    parts=(Part("applied", "The last file decided", _section),),
    made=_was_applied,
    settings=(Applied,),
    score_options=(APPLY,),
    stage=Stage.USE,
    apply=_apply,
    study_json=applied_json,
    facts=_facts,
)
