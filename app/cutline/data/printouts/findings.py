"""What is said about how a printout was read."""

from cutline.text import formats
from cutline.text.findings import Gravity, finding


@finding("rows_overruled")
def rows_overruled(stated: str, chosen: str) -> str:
    return f"The text has the {stated} classes in rows, but they were read as {chosen}."


@finding("unnamed_totals")
def unnamed_totals() -> str:
    return "The last row and column are totals, and were not read as a class."


@finding("named_sums")
def named_sums(name: str) -> str:
    return f"{formats.quoted(name)} holds the sums of the other counts, so it was read as totals and not as a class."


@finding("classes_numbered")
def classes_numbered() -> str:
    return "The classes have no names, so they are numbered from 0."


@finding("axes_matched")
def axes_matched(rows: tuple[str, ...], columns: tuple[str, ...]) -> str:
    pairs = (f"{formats.quoted(row)} with {formats.quoted(column)}" for row, column in zip(rows, columns, strict=True))
    return f"The rows and columns have different names, and were matched thus: {', '.join(pairs)}."


@finding("training_matrix", Gravity.GRAVE)
def training_matrix() -> str:
    return "This matrix counts the cases that the model learnt from, which flatters it."


@finding("training_matrix_passed_over")
def training_matrix_passed_over() -> str:
    return "The text also has a matrix of the cases that the model learnt from. The one of held-out cases was read."


@finding("counts_from_report")
def counts_from_report() -> str:
    return "These are the only counts that give the report’s precision, recall and support."
