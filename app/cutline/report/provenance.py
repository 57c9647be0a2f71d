"""What someone would need to get the same results: the files, what was left out, every choice, seeds and version."""

from collections.abc import Iterator

from cutline.analyses import catalogue
from cutline.charts.section import Grid
from cutline.crossval.results.result import CrossValidation
from cutline.crossval.results.wording import scheme_phrase
from cutline.data.dataset import EVERY_VALUE, Choices, Dataset
from cutline.data.table import Source
from cutline.stats.intervals import SEED
from cutline.study.agreement import has_truth
from cutline.study.evaluation import Evaluation
from cutline.study.summary import cutoff_sentence
from cutline.text.formats import count, listed, quoted
from cutline.version import __version__

Facts = Iterator[tuple[str, str]]
_MOST_LISTED, _MOST_PREDICTORS = 12, 40
_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space", ".": "point"}


def provenance(evaluation: Evaluation, with_folders: bool) -> Grid:
    study, crossval = evaluation.study, evaluation.study.crossval
    sources = study.sources
    if crossval is not None:
        sources = (*crossval.table.sources, *(crossval.test_table.sources if crossval.test_table else ()))
    facts = [fact for source in (*sources, *study.further_sources) for fact in _file(source, with_folders)]
    if crossval is not None:
        facts += _crossval(crossval)
    elif study.data is not None:
        facts += [*_rows(study.data), ("Columns", columns_used(evaluation)), *_classes(study.data.choices)]
    facts += [*_cutoffs(evaluation), *catalogue.facts(evaluation)]
    facts += [("Seed of any bootstrap", str(SEED)), ("Software", f"Cutline {__version__}")]
    return Grid("", ("", ""), [(name, value) for name, value in facts if value])


def columns_used(evaluation: Evaluation) -> str:
    """Empty for a matrix with no cases behind it."""
    if evaluation.study.data is None:
        return ""
    roles = evaluation.study.data.roles
    model = roles.models[evaluation.index]
    first, second = ("actual class", "predicted class") if has_truth(evaluation) else ("rows", "columns")
    columns = {
        first: (roles.truth,),
        second: (model.predicted,),
        "score": model.scores,
        "count": (roles.count,),
        "weight": (roles.weight,),
        "cluster": (roles.cluster,),
        "training or test": (roles.split,),
        "id": (roles.id,),
        "fold": (roles.fold,),
    }
    named = ((role, listed(filter(None, names), _MOST_LISTED)) for role, names in columns.items())
    return "; ".join(f"{role}: {names}" for role, names in named if names)


def _file(source: Source, with_folders: bool) -> Facts:
    options = source.options
    yield "Data", source.name
    yield "Folder", str(source.path.absolute().parent) if with_folders and source.path else ""
    yield "SHA-256 checksum", source.checksum
    settings = {
        "sheet": options.sheet and quoted(options.sheet),
        "header row": options.header_row,
        "separator": _MARKS.get(options.separator or "", options.separator),
        "decimal mark": _MARKS.get(options.decimal or ""),
        "encoding": options.encoding,
    }
    yield "Read with", "; ".join(f"{name}: {value}" for name, value in settings.items() if value)


def _rows(dataset: Dataset) -> Facts:
    choices, predictions = dataset.choices, dataset.predictions
    yield "Files matched", "Line by line" if choices.by_position else ""
    yield "Cases used", count(predictions.case_count)
    yield "Part used", f"{choices.part.capitalize()} rows" if dataset.roles.split else ""
    left_out = (f"{count(len(group.rows))} because {group.reason.without_quotes()}" for group in predictions.left_out)
    yield "Rows left out", "; ".join(left_out) or "None"
    filters = [f"{quoted(column)} is {quoted(value)}" for column, value in choices.where if value != EVERY_VALUE]
    filters += [f"{quoted(each.column)} {each.operator} {each.value}" for each in choices.conditions]
    yield "Only rows where", "; ".join(filters)


def _classes(choices: Choices) -> Facts:
    renames = (f"{quoted(old)} as {quoted(new)}" if new else f"{quoted(old)} left out" for old, new in choices.renames)
    yield "Classes renamed", "; ".join(renames)
    yield "Spellings", "None were merged" if choices.exact_labels else ""
    yield "Order", listed(choices.order, _MOST_PREDICTORS)


def _crossval(crossval: CrossValidation) -> Facts:
    setup, outcome = crossval.setup, crossval.outcome
    yield "Cases used", count(crossval.case_count)
    yield "Rows left out", count(crossval.left_out) if crossval.left_out else "None"
    yield "Target", quoted(setup.target)
    yield "Weights", quoted(setup.weight) if setup.weight else ""
    yield "Predictors", listed(setup.features, _MOST_PREDICTORS)
    yield "Scheme", f"{scheme_phrase(setup, outcome.split_count)}; estimates from the {outcome.source}"
    yield "Seed of the splits", str(setup.plan.seed)


def _cutoffs(evaluation: Evaluation) -> Facts:
    study, scores = evaluation.study, evaluation.scores
    if study.typed is not None:
        yield "Counts", "Typed over the file’s, as a what-if" if study.has_file else "Typed or pasted"
    if evaluation.is_binary:
        yield "Positive class", evaluation.positive
    if scores is not None and evaluation.model is not None:
        yield "The score is", f"A {evaluation.model.kind}"
        yield "Higher scores mean", "" if scores.per_class else evaluation.high_class
    for model in evaluation.models[:_MOST_LISTED]:
        sentence = cutoff_sentence(model)
        yield "Cut-off", f"{model.name}: {sentence}" if len(evaluation.models) > 1 else sentence
