"""What there is to say about a file that a cut-off was applied to."""

from cutline.data.roles.findings import rules_text
from cutline.text.findings import Gravity, finding
from cutline.text.formats import counted, fixed, quoted


@finding("applied_rows_marked", Gravity.CAUTION)
def rows_marked(rows: int, why: str, is_decided: bool, column: str) -> str:
    marked = f"marked “{why}” in {quoted(column)}"
    if is_decided:
        return f"{counted(rows, 'row has', 'rows have')} a decision, but {'is' if rows == 1 else 'are'} {marked}."
    return f"{counted(rows, 'row has', 'rows have')} no decision, and {'is' if rows == 1 else 'are'} {marked}."


@finding("applied_column_renamed", Gravity.CAUTION)
def column_renamed(usual: str, name: str) -> str:
    return f"The file has a column {quoted(usual)} of its own, so the new one is {quoted(name)}."


@finding("applied_beyond_filter", Gravity.CAUTION)
def beyond_filter(rows: int | None, rules: tuple[tuple[str, ...], ...]) -> str:
    others = "The new rows may be" if rows is None else counted(rows, "new row is", "new rows are")
    return f"The study holds only rows where {rules_text(rules)}. {others} outside that, and decided all the same."


@finding("applied_without_amounts", Gravity.CAUTION)
def no_amounts(column: str) -> str:
    return f"The new file has no column {quoted(column)}, so no money is added up."


@finding("not_applied", Gravity.CAUTION, quotes=("reason",))
def not_applied(name: str, reason: str | None) -> str:
    return f"{quoted(name)} is not applied. {reason or ''}".strip()


@finding("applied_unweighted", Gravity.CAUTION, quotes=("reason",))
def taken_as_plain(reason: str | None) -> str:
    reason = reason or "The new file’s weights, counts or clusters cannot be used."
    return f"{reason} The shares therefore count every row once."


@finding("applied_reversed", Gravity.GRAVE)
def seems_reversed(model: str, auc: float) -> str:
    return (
        f"The AUC of {quoted(model)} is {fixed(auc, 2)}, so the score may point the other way, and the "
        "decisions with it. Check that first."
    )


@finding("applied_largest_score", Gravity.CAUTION)
def not_the_labels() -> str:
    return "The study shows its file’s own labels. The new rows get the class with the largest score."


@finding("applied_predictor_scale", Gravity.GRAVE)
def predictor_on_another_scale(column: str) -> str:
    return f"{quoted(column)} is unlike anything that the model learnt from. Check that its units are the same."
