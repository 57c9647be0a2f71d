"""What reading and joining files has to say."""

from cutline.text import formats
from cutline.text.findings import Finding, Gravity, finding

_LONGEST_QUOTE = 40


def _within(column: str) -> str:
    return f"In {formats.quoted(column)}" if column else "In a column without a name"


# ---- Why a line is not in the table. Each completes "3 lines ...".

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac-roman": "Western (old Mac)",
    "cp850": "Western (DOS)",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}


@finding("line_above_table")
def above_table() -> str:
    return "above the table"


@finding("line_below_table")
def below_table() -> str:
    return "below the table"


@finding("line_repeats_header")
def repeats_header() -> str:
    return "repeating the header"


@finding("line_of_totals")
def with_totals() -> str:
    return "with totals"


@finding("line_of_comment")
def with_comment() -> str:
    return "with a comment"


@finding("line_uneven")
def with_uneven_cells() -> str:
    return "with uneven cells"


# ---- Why a row is no case. Each completes "3 rows were left out because ...".


@finding("uneven_row")
def uneven_row() -> str:
    return "the line has too many or too few cells"


@finding("no_partner")
def no_partner(file: str) -> str:
    return f"the id has no partner in {formats.quoted(file)}"


# ---- The file


@finding("lines_passed_over", quotes=("example",))
def lines_passed_over(lines: int, line_kind: str, example: str | None) -> str:
    """`line_kind` is the kind of one of the reasons above."""
    shown = f": {formats.quoted(example, _LONGEST_QUOTE)}" if example else ""
    return f"Passed over {formats.counted(lines, 'line')} {Finding(line_kind)}{shown}."


@finding("uneven_lines")
def uneven_lines(lines: int, first: int, found: int, expected: int) -> str:
    return (
        f"Left out {formats.counted(lines, 'line')} with uneven cells: "
        f"line {first} has {formats.counted(found, 'cell')} where {expected} were expected."
    )


@finding("no_header")
def no_header() -> str:
    return "There is no header, so the first line counts as a case."


@finding("row_names")
def row_names() -> str:
    return "The header is one name short, so the first column was taken as row names."


@finding("text_encoding")
def text_encoding(encoding: str) -> str:
    name = f"{ENCODINGS[encoding]} ({encoding})" if encoding in ENCODINGS else encoding
    return f"The text was read as {name}. If letters look wrong, choose another encoding."


@finding("garbled_text", Gravity.CAUTION)
def garbled_text(encoding: str) -> str:
    return f"Some characters are not valid {encoding} and show as “\ufffd”."


@finding("rows_inside_quotes", Gravity.GRAVE)
def rows_inside_quotes(first: int, last: int) -> str:
    return (
        f"A quotation mark opens on line {first} and closes on line {last}, so what lies between is one cell, "
        "though it looks like rows. If they are cases, remove the mark from the file."
    )


@finding("sheet_read")
def sheet_read(sheet: str, others: tuple[str, ...]) -> str:
    return f"The sheet {formats.quoted(sheet)} was read; the workbook also has {formats.listed(others)}."


@finding("merged_cells")
def merged_cells() -> str:
    return "A merged cell’s value was used for every row that it spans."


@finding("stray_cells")
def stray_cells(cells: tuple[str, ...]) -> str:
    return f"Passed over {formats.counted(len(cells), 'cell')} far from the table: {formats.joined(list(cells))}."


@finding("uncalculated_formulas", Gravity.GRAVE)
def uncalculated_formulas(columns: tuple[str, ...]) -> str:
    return f"The formulas in {formats.listed(columns)} were never calculated, so they have no values."


@finding("parts_read")
def parts_read(parts: int) -> str:
    return f"The folder’s {formats.count(parts)} files were read as one table."


@finding("odd_cells")
def odd_cells(columns: tuple[str, ...]) -> str:
    return f"Because of an impossible date or character, the cells of {formats.listed(columns)} are shown as stored."


@finding("unreadable_columns", Gravity.CAUTION)
def unreadable_columns(columns: tuple[str, ...]) -> str:
    return f"{formats.listed(columns)} could not be read; the other columns were."


@finding("joined_by_id")
def joined_by_id(files: tuple[str, ...], column: str) -> str:
    return f"{formats.listed(files)} were joined by {formats.quoted(column)}."


@finding("joined_by_position")
def joined_by_position(files: tuple[str, ...]) -> str:
    return f"{formats.listed(files)} were matched line by line."


# ---- A column


@finding("comma_assumed", quotes=("example",))
def comma_assumed(column: str, is_decimal: bool, example: str | None) -> str:
    comma = f"the comma in {formats.quoted(example)}" if example else "the comma"
    return f"{_within(column)}, {comma} was read as a {'decimal' if is_decimal else 'thousands'} mark."


@finding("both_decimal_marks")
def both_decimal_marks(column: str) -> str:
    return f"{formats.quoted(column)} has both decimal points and decimal commas; both were read as such."


@finding("beyond_limit", quotes=("example", "number"))
def beyond_limit(column: str, values: int, example: str | None, number: float | None) -> str:
    counted = f"{_within(column)}, {formats.counted(values, 'value')}"
    if example is None or number is None:
        return f"{counted} written with a limit counted as just beyond it."
    return (
        f"{counted} written like {formats.quoted(example)} counted as just beyond that limit "
        f"({formats.brief(number, 6)})."
    )


@finding("words_among_numbers", quotes=("words",))
def words_among_numbers(column: str, rows: int, words: tuple[str, ...] | None, kinds: int) -> str:
    """`words` are the first few of so many `kinds`."""
    shown = [formats.quoted(word) for word in words or ()]
    if shown and kinds > len(shown):
        shown.append(f"{formats.count(kinds - len(shown))} more")
    listed = f": {formats.joined(shown)}" if shown else ""
    return f"{_within(column)}, text that is no number counted as missing in {formats.counted(rows, 'row')}{listed}."


@finding("percent_signs")
def percent_signs(column: str) -> str:
    return f"{_within(column)}, percentages were read as shares: 50% is {formats.exact(0.5)}."


@finding("infinite_values")
def infinite_values(column: str, values: int, reach: float) -> str:
    return (
        f"{_within(column)}, {formats.counted(values, 'infinite value')} "
        f"counted as beyond all others (±{formats.brief(reach)})."
    )


@finding("lists_of_probabilities")
def lists_of_probabilities(column: str) -> str:
    return f"The lists in {formats.quoted(column)} were read as one probability for each class."
