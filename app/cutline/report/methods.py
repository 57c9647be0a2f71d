"""The methods paragraph, put together from what a report really shows."""

from collections.abc import Collection, Iterable, Iterator

from cutline.data.cases.ratings import cutoff_text
from cutline.stats import optimism, rules
from cutline.stats.estimate import Estimate
from cutline.study.evaluation import Evaluation
from cutline.text.formats import count, counted, exact, joined, quoted, share_text
from cutline.version import __version__


class Methods:
    def __init__(self, opening: Iterable[str] = ()) -> None:
        self._opening = tuple(opening)
        self._sentences: dict[str, None] = {}
        self._intervals: dict[str, dict[str, None]] = {}  # what each method was used for

    def add(self, sentences: Iterable[str]) -> None:
        self._sentences |= dict.fromkeys(each for each in sentences if each not in self._opening)

    def used_for(self, estimate: Estimate, metric: str) -> None:
        if estimate.low is not None and estimate.method:
            self._intervals.setdefault(estimate.method, {})[metric] = None

    def used_in(self, estimate: Estimate, table: str) -> None:
        """A mere place is named only for a method that nothing before it has used."""
        if (estimate.moved_from or estimate.method) not in self._intervals:
            self.used_for(estimate, f"the values in {table}")

    def paragraph(self, evaluation: Evaluation, keys: Collection[str]) -> str:
        """`keys` are the report's. What the figures rest on is told even where its own chapter was left out."""
        sentences = [
            *self._opening,
            _cases(evaluation),
            *_design(evaluation),
            *_decision(evaluation, keys),
            *self._sentences,
            *self._interval_sentence(),
            *_closing(evaluation, keys),
        ]
        return " ".join(sentences)

    def _interval_sentence(self) -> Iterator[str]:
        if uses := [f"{method} for {joined(list(names))}" for method, names in self._intervals.items()]:
            yield f"Two-sided 95% confidence intervals were calculated by these methods: {'; '.join(uses)}."


def _cases(evaluation: Evaluation) -> str:
    matrix, predictions = evaluation.matrix, evaluation.predictions
    cases = counted(matrix.total, "case")
    if evaluation.is_binary:
        positives = count(matrix.outcomes(evaluation.positive).positives)
        cases += f", of which {positives} belonged to the positive class, {quoted(evaluation.positive)}"
    else:
        cases += f" in {count(len(matrix.classes))} classes"
    if predictions is None or evaluation.is_what_if:
        kind = "hypothetical confusion matrix" if evaluation.is_what_if else "confusion matrix"
        return f"Performance was calculated from a {kind} of {cases}."
    left_out = predictions.left_out_count
    excluded = f"; {counted(left_out, 'further row was', 'further rows were')} excluded" if left_out else ""
    whose = f" of {quoted(evaluation.name)}" if len(evaluation.models) > 1 else ""
    return f"The predictions{whose} were evaluated on {cases}{excluded}."


def _design(evaluation: Evaluation) -> Iterator[str]:
    dataset = evaluation.study.data
    if dataset is None or evaluation.is_what_if:
        return
    roles, cases = dataset.roles, dataset.predictions.cases
    if roles.weight:
        yield f"All figures were weighted by {quoted(roles.weight)}; intervals and tests rest on the real cases."
    if roles.cluster and cases.cluster_count:
        clusters = counted(cases.cluster_count, "cluster")
        yield f"Intervals and tests allow for the {clusters} given by {quoted(roles.cluster)}."


def _decision(evaluation: Evaluation, keys: Collection[str]) -> Iterator[str]:
    if evaluation.model is not None and not evaluation.is_what_if:
        yield _classification(evaluation)
        if evaluation.rule is not None and "check" not in keys:
            where = "the same cases" if evaluation.study.holdout is None else "separate validation cases"
            yield f"That cut-off was the one with {rules.described(evaluation.rule)} on {where}."
            if evaluation.is_flattered:
                yield f"Figures expected on new cases come from a {optimism.METHOD}."
    if (share := evaluation.evidence.prevalence) is not None and "prevalence" not in keys:
        yield f"Figures were re-weighted to a prevalence of {share_text(share)}."
    if not evaluation.is_binary:
        yield "Figures for one class set it against all the others; a macro average gives each class the same weight."


def _classification(evaluation: Evaluation) -> str:
    scores, threshold = evaluation.scores, evaluation.threshold
    if threshold is None or scores is None:
        if evaluation.start_name == "largest":
            return "Each case was assigned to the class with the largest score."
        return "The predicted classes were taken as given."
    reached = f"when its score was at least {exact(threshold)}"
    if evaluation.levels:
        reached = f"when it was rated {cutoff_text(evaluation.levels, threshold)}"
    if scores.per_class:
        others = "otherwise as the other class with the largest score"
        return f"A case was classified as {quoted(evaluation.cut_class)} {reached}, and {others}."
    return f"A case was classified as {quoted(evaluation.high_class)} {reached}."


def _closing(evaluation: Evaluation, keys: Collection[str]) -> Iterator[str]:
    if "curves" in keys and evaluation.has_curve:
        yield "Average precision (AP) is the step-wise sum, without interpolation."
    if "all-metrics" in keys:
        yield "The table of all metrics names the method of each further interval and test."
    yield f"The analysis was made with Cutline {__version__}."
