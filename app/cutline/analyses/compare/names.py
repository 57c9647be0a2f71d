"""Renaming the models of a comparison."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.analyses.analysis import COMPARE, Analysis, Fact, Stage
from cutline.analyses.compare.added import added_to, with_added_changed
from cutline.analyses.compare.contenders import contenders
from cutline.study.evaluation import Evaluation
from cutline.study.model_names import ModelNames, with_model_name
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.options import Given, Option, as_text
from cutline.text.problems import Problem

NAME = Option("name", "NAME", "what to call a model; once for each, in their order", as_text, repeats=True)


def rename_model(study: Study, place: int, name: str) -> Study:
    """`place` counts the models as they are compared. An empty name undoes the renaming of a file's column."""
    models, name = contenders(Evaluation(study), lenient=True), " ".join(name.split())
    model = models[place]
    if any(other.name == name for other in models if other is not model):
        raise Problem(f"Another model is already called {formats.quoted(name)}.", "Choose another name.")
    if model.source is None or sum(other.source == model.source for other in models) > 1:
        return with_model_name(study, model.original_name, name)
    added = added_to(study)[model.source]
    return with_added_changed(study, model.source, replace(added, name=name or added.name))


def _apply(study: Study, given: Given) -> Study:
    names = given.each(NAME)
    if names and len(names) != (count := len(contenders(Evaluation(study), lenient=True))):
        counts = f"{formats.counted(len(names), 'name')} for {formats.counted(count, 'model')}"
        raise Problem(f"There {'is' if len(names) == 1 else 'are'} {counts}.", "Give one for each.")
    for place, name in enumerate(names):
        study = rename_model(study, place, name)
    return study


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if setting := evaluation.study.setting(ModelNames):
        pairs = (f"{formats.quoted(new)} is {formats.quoted(old)}" for old, new in setting.names)
        yield "Names of models", "; ".join(pairs)


ANALYSIS = Analysis(
    key="names",
    title="Names",
    page=COMPARE,
    parts=(),
    settings=(ModelNames,),
    count_options=(NAME,),
    stage=Stage.CUTOFF,  # once all the models are there
    apply=_apply,
    facts=_facts,
)
