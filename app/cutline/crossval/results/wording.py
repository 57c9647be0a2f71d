"""What was done and what it shows, in sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from cutline.charts.section import Figure
from cutline.crossval import findings
from cutline.crossval.results import outcome as sources
from cutline.crossval.results.outcome import ModelDifference, ModelOutcome, Outcome
from cutline.crossval.results.result import CrossValidation, Setup
from cutline.stats.differences import holm
from cutline.stats.metric import Metric
from cutline.stats.metrics import METRICS
from cutline.text import formats
from cutline.text.findings import Finding

_PEOPLE = ("Brier", "Matthews", "Youden")
_ALPHA = 0.05
_WORTH_GOING_ON = 0.005  # what the last step of a grid must have gained, for a further one to be worth trying


class Verdict(NamedTuple):
    pair: ModelDifference
    adjusted_p: float | None
    better: str | None  # the model that is better by more than luck


def lower(name: str) -> str:
    """A name in the middle of a sentence; 'ROC AUC' and 'F1' stay as they are."""
    return name[0].lower() + name[1:] if name[1:2].islower() and not name.startswith(_PEOPLE) else name


def scheme_phrase(setup: Setup, split_count: int) -> str:
    design = setup.design
    group = f"with each {formats.quoted(setup.group)} kept together" if setup.group else ""
    stratified = "stratified " if design.stratified and not group else ""
    share = formats.percent(design.share, 0)
    is_regular = split_count == design.folds * design.repeats
    folds = f"{design.folds}-fold cross-validation"
    if design.repeats > 1:
        folds += f", repeated {design.repeats} times"
    window = "sliding" if design.sliding else "growing"
    gap = f" and a gap of {formats.brief(design.gap)}" if design.gap else ""
    phrase = {
        "holdout": f"a {stratified}hold-out of {share}",
        "kfold": stratified + folds if is_regular else "leave-one-out cross-validation",
        "loo": "leave-one-out cross-validation",
        "group": folds if is_regular else f"leaving out each of {formats.count(split_count)} groups in turn",
        "monte-carlo": f"{formats.count(split_count)} {stratified}random splits that each test {share}",
        "bootstrap": f"the out-of-bag cases of {formats.counted(split_count, 'bootstrap sample')}",
        "forward": f"forward chaining over {formats.counted(split_count, 'period')} of "
        f"{formats.quoted(setup.time or '')}, with a {window} window{gap}",
        "given": f"the {formats.counted(split_count, 'fold')} given in {formats.quoted(setup.fold or '')}",
    }[design.scheme]
    return f"{phrase}, {group}" if group else phrase


def why_honest(setup: Setup, source: str, test_count: int) -> Finding:
    if source == sources.TEST_FILE:
        return findings.from_test_file(test_count)
    if source == sources.TEST_PART:
        return findings.from_test_part(test_count, bool(setup.time), bool(setup.group))
    if source == sources.NESTED:
        return findings.from_nesting()
    return findings.from_tuning_splits() if is_optimistic(setup, source) else findings.from_untuned_splits()


def provenance(crossval: CrossValidation) -> Iterator[Finding]:
    outcome = crossval.outcome
    yield why_honest(crossval.setup, outcome.source, len(outcome.rows))
    if outcome.earlier is not None:
        yield findings.latest_period(len(outcome.rows))


def is_optimistic(setup: Setup, source: str) -> bool:
    return source == sources.RESAMPLING and setup.plan.is_tuned


def named(model: ModelOutcome) -> str:
    return f"{model.name} ({model.setting})"


def verdicts(outcome: Outcome) -> list[Verdict]:
    """The pairs of models are one family of tests, as on the Compare page; those against the baseline are another."""
    higher_wins, found = METRICS[outcome.metrics[0]].better == "higher", []
    for against_baseline in (False, True):
        pairs = [pair for pair in outcome.comparisons if (pair.b == outcome.baseline.name) == against_baseline]
        for pair, p in zip(pairs, holm([pair.p for pair in pairs]), strict=True):
            ahead = pair.a if ((pair.difference.value or 0) > 0) == higher_wins else pair.b
            found.append(Verdict(pair, p, ahead if p is not None and p < _ALPHA else None))
    return found


def conclusions(crossval: CrossValidation) -> Iterator[str]:
    """The headline first."""
    outcome, winner = crossval.outcome, crossval.winner
    metric, baseline = METRICS[outcome.metrics[0]], outcome.baseline.estimates[0].value
    estimate = crossval.estimates[0]
    lead = f"{named(winner)} did best in cross-validation. Its" if len(outcome.models) > 1 else f"{named(winner)}: its"
    where = "on the splits that tuned it" if is_optimistic(crossval.setup, outcome.source) else "on new cases"
    yield (
        f"{lead} {lower(metric.name)} {where} is estimated at {Figure(estimate, metric.style)}, against "
        f"{metric.text(baseline)} for the naive baseline."
    )
    worst = estimate.low if metric.better == "higher" else estimate.high
    if not _beats(metric, estimate.value if worst is None else worst, baseline):
        yield "That is not clearly better than ignoring the predictors."
    yield from _in_plain_words(crossval)
    yield from _against_the_others(crossval)
    yield from map(str, provenance(crossval))
    if outcome.earlier is not None and outcome.earlier.value is not None:
        yield f"In the earlier periods it was {Figure(outcome.earlier, metric.style)}."
    own = winner.estimates[0].value
    if metric.text(own) != metric.text(estimate.value):
        yield (
            f"The estimate above allows for picking the best of {len(outcome.models)} models, so it differs from that "
            f"model’s own {metric.text(own)}."
        )


def _beats(metric: Metric, one: float | None, other: float | None) -> bool:
    if one is None or other is None:
        return False
    return (one - other if metric.better == "higher" else other - one) > 1e-9


def _in_plain_words(crossval: CrossValidation) -> Iterator[str]:
    figures = {key: each.value for key, each in zip(crossval.outcome.metrics, crossval.estimates, strict=True)}
    auc, found, cleared = (figures.get(key) for key in ("roc_auc", "sensitivity", "specificity"))
    positive, cutoff = crossval.setup.positive, crossval.winner.cutoff
    if auc is not None:
        pair = "a case of some class and a case of another"
        if positive is not None:
            other = crossval.classes[1 - crossval.positive]
            pair = f"one {formats.quoted(positive)} case and one {formats.quoted(other)} case"
        yield (
            f"Given {pair}, it puts them in the right order {round(100 * auc)} times in 100, where a coin would manage "
            "50: that is what the ROC AUC means."
        )
    if positive is not None and cutoff is not None and found is not None and cleared is not None:
        where = f"At its cut-off of {formats.exact(cutoff)}"
        if not crossval.gives_its_classes(crossval.winner, cutoff):
            where = f"At a cut-off learnt in training ({formats.exact(cutoff)} for the final model)"
        yield (
            f"{where} it flags {formats.percent(found, 0)} of the {formats.quoted(positive)} cases and clears "
            f"{formats.percent(cleared, 0)} of the others."
        )


def _against_the_others(crossval: CrossValidation) -> Iterator[str]:
    outcome, winner = crossval.outcome, crossval.winner
    beaten, level = [], []
    for pair, p, better in verdicts(outcome):
        if p is None or winner.name not in (pair.a, pair.b) or pair.b == outcome.baseline.name:
            continue
        other = pair.b if pair.a == winner.name else pair.a
        if better == winner.name:
            beaten.append(other)
        elif better is None:
            level.append(other)
    if beaten:
        yield f"Its lead over {formats.listed(beaten)} is more than luck."
    if level:
        yield f"Its difference from {formats.listed(level)} could be luck."
    metric, own = METRICS[outcome.metrics[0]], winner.estimates[0].value
    if len(outcome.models) > 1 and outcome.source == sources.RESAMPLING:
        yield "The best model is picked on these same splits, which flatters it a little."
    elif ahead := [model for model in outcome.fitted if _beats(metric, model.estimates[0].value, own)]:
        yield f"{ahead[0].name} has a better figure here, but choosing by these figures would make them optimistic."


def grid_edges(outcome: Outcome, model: ModelOutcome) -> Iterator[Finding]:
    """Where the chosen value is the last one tried, the figure was still improving, and one beyond it is possible."""
    grid = model.grid
    for key in grid.varied if model.estimates else ():
        line, value = grid.along(key, model.best), dict(grid.candidates[model.best])[key]
        if model.best not in (line[0], line[-1]) or value in grid.learner.parameter(key).range:
            continue
        neighbour = line[1] if model.best == line[0] else line[-2]
        gain = model.means[model.best, 0] - model.means[neighbour, 0]
        if (gain if METRICS[outcome.metrics[0]].better == "higher" else -gain) >= _WORTH_GOING_ON:
            yield findings.grid_edge(model.name, key, value, value == min(grid.tried(key)))


def cutoff_method(setup: Setup) -> str:
    if setup.plan.cutoff is not None:
        return f"The cut-off was fixed at {formats.exact(setup.plan.cutoff)}."
    if setup.plan.metric == "accuracy":
        return f"The cut-off was {formats.exact(sources.EVEN)}, which gives the best accuracy."
    if setup.plan.metric in sources.SEARCHED:
        return f"Each cut-off was the one with the best {lower(METRICS[setup.plan.metric].name)} in its training part."
    return (
        "Each cut-off was learnt in its training part so that both classes count alike (Youden’s index): for "
        "probabilities, it is that part’s share of positives."
    )


def methods(crossval: CrossValidation) -> Iterator[str]:
    setup, outcome = crossval.setup, crossval.outcome
    metric = lower(METRICS[setup.plan.metric].name)
    yield (
        f"{formats.quoted(setup.target)} was predicted from {formats.counted(len(setup.features), 'predictor')} in "
        f"{formats.counted(crossval.case_count, 'case')}, with models from scikit-learn (seed {setup.plan.seed})."
    )
    for model in outcome.models:
        grid = "; ".join(f"{key} = {', '.join(map(formats.exact, values))}" for key, values in model.grid.values)
        yield f"{model.name} was fitted with {grid}."
    rule = f"the simplest within one standard error of the best {metric}" if setup.plan.one_se else f"the best {metric}"
    yield (
        f"Candidates were judged on {formats.counted(outcome.tuning_count, 'case')} by "
        f"{scheme_phrase(setup, outcome.split_count)}, taking {rule}."
    )
    yield "Imputation, scaling and the coding of categories were learnt within each training part."
    if setup.weight:
        yield f"Fitting and figures were weighted by {formats.quoted(setup.weight)}."
    if setup.positive is not None:
        yield cutoff_method(setup)
    yield from map(str, provenance(crossval))
    if outcome.pooled:
        yield (
            "Predictions were pooled over splits; scores that follow the training part’s class shares were first "
            "moved to the overall shares."
        )
    if outcome.paired_on_cases:
        yield "Models were compared on the same held-out cases by DeLong’s paired test."
    elif outcome.comparisons:
        yield "Models were compared on the same splits by Nadeau and Bengio’s corrected resampled t-test."
