"""The money in each cell. It is the same model with each case weighted by its amount, so a drag costs no more."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from cutline.analyses.needs import dataset_of
from cutline.analyses.subsets import on_cases
from cutline.data.dataset import Predictions
from cutline.stats.cases import Floats
from cutline.study.amounts import AmountColumn, CaseAmounts, money_column
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text.findings import Finding, Gravity, finding
from cutline.text.formats import counted, joined, quoted
from cutline.text.problems import Problem

_in_money: WeakKeyDictionary[Evaluation, Evaluation] = WeakKeyDictionary()  # one frame of a drag asks several times


def set_amount(study: Study, column: str | None) -> Study:
    if not column:
        return study.without_setting(AmountColumn)
    changed = study.with_setting(AmountColumn(money_column(dataset_of(study), column)))
    if not counted_amounts(Evaluation(changed)).any():
        raise Problem(f"No case has an amount above 0 in {quoted(column)}.", "Choose a column of amounts.")
    return changed


def amount_column(evaluation: Evaluation) -> str | None:
    chosen, data = evaluation.study.setting(AmountColumn), evaluation.study.data
    return chosen.column if chosen and data and chosen.column in data.table.names else None


def _as_read(evaluation: Evaluation) -> CaseAmounts:
    name = amount_column(evaluation)
    if name is None:
        raise Problem("See how much of the money it catches.", "Choose a column of amounts.", "--amount COLUMN")
    return evaluation.pricing.amounts(name)


def counted_amounts(evaluation: Evaluation) -> Floats:
    """For each case. A negative amount counts as 0, since a share of a sum with both signs means nothing."""
    return _as_read(evaluation).floored


def in_money(evaluation: Evaluation) -> Evaluation:
    """At the same cut-off. Its weighted counts are sums of money, and its sensitivity the share of money found."""
    _as_read(evaluation)

    def weighted() -> Predictions:
        own = dataset_of(evaluation.study).predictions.shared_by(evaluation.index)
        weights = counted_amounts(evaluation) * (1 if own.cases.weights is None else own.cases.weights)
        # A copy of the model has a memo of its own.
        return replace(own, cases=replace(own.cases, weights=weights), models=(replace(own.models[0]),))

    if evaluation not in _in_money:
        work = len(evaluation.own.truth) // 8
        part = evaluation.remembered("in money", amount_column(evaluation), weighted, work, keep=1)
        _in_money[evaluation] = on_cases(evaluation, part)
    return _in_money[evaluation]


def cell_amounts(evaluation: Evaluation) -> Floats | None:
    """Laid out as the matrix on show. None without amounts, and for typed counts, which have no cases behind them."""
    if amount_column(evaluation) is None or evaluation.is_what_if:
        return None
    return in_money(evaluation).matrix.arranged(evaluation.matrix.classes).weighted


def uncounted(evaluation: Evaluation) -> tuple[Finding, ...]:
    read, name = _as_read(evaluation), amount_column(evaluation) or ""
    return (_amounts_not_counted(name, read.missing, read.negative),) if read.missing or read.negative else ()


@finding("amounts_not_counted", Gravity.CAUTION)
def _amounts_not_counted(column: str, missing: int, negative: int) -> str:
    kinds = {"no amount": missing, "a negative amount": negative}
    parts = [f"{counted(cases, 'case')} with {kind}" for kind, cases in kinds.items() if cases]
    return f"In {quoted(column)}, {joined(parts)} {'counts' if missing + negative == 1 else 'count'} as 0."
