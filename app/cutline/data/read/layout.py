"""Where the table lies among a file's rows: titles above, the header, totals and notes below."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cutline.data import numbers, vocabulary

Row = Sequence[str]

NO_HEADER = -1
_DEEPEST_HEADER = 100
_LONGEST_NAME = 80  # letters; a longer cell is a text that happens to have a role’s word in it
_LONGEST_FOOTER = 40
_MOST_WORDS_IN_A_TOTAL = 5
_MOST_COLUMNS_JUDGED = 200
_FEWEST_TO_JUDGE = 6  # rows; with fewer, nothing is usual
_MOST_LOOKALIKES = 8  # rows above a header that resemble cases
_ROWS_ABOVE_A_SUM = 20
ROLE_KINDS = ("truth", "outcome", "predicted", "probability", "score", "confidence", "count", "id")
_ROLE_FLAGS = {"class", "meta", "ignore", "weight", ""}  # the third header row of Orange's files
_RULE = re.compile(r"[-=+:_|─━ ]*[-=_─━]{3}[-=+:_|─━ ]*|```\w*")
_RULE_PIECE = re.compile(r"[-=+:_|─━ ]*|```\w*")
_FRACTION = re.compile(r"\d*[.,]\d*[1-9]")


def is_blank(row: Row) -> bool:
    """Empty, or only a line drawn across the table."""
    text = "".join(row).strip()
    return not text or _RULE.fullmatch(text) is not None


def blank_cells(cells: Iterable[str]) -> list[str]:
    """Those that a blank row could hold: nothing, or a piece of a drawn line."""
    return [cell for cell in cells if not cell[:1].isalnum() and _RULE_PIECE.fullmatch(cell.strip())]


class UsualRows:
    """What ordinary rows look like, so that the others stand out."""

    def __init__(self, rows: Sequence[Row]) -> None:
        filled = [sum(map(bool, row)) for row in rows]
        weights = Counter(size for size in filled if size)
        self.filled = max(weights, key=lambda size: (weights[size] * min(size, 3), size), default=0)
        full = [row for row, size in zip(rows, filled, strict=True) if size >= self.filled > 0]
        self.size = len(full)
        self.width = max(map(len, rows), default=0)
        self._rows_with = Counter(cell for row in rows for cell in {cell.casefold() for cell in row})
        sample = full[len(full) // 4 or 1 :][-40:] or full
        self.numeric, self.repetitive, self._fractional = [], [], []
        for place in range(self.width):
            cells = [row[place] for row in sample if place < len(row) and not numbers.is_missing(row[place])]
            self.numeric.append(numbers.are_mostly_numbers(cells))
            self._fractional.append(sum(bool(_FRACTION.search(cell)) for cell in cells) > 0.9 * len(cells) > 4)
            self.repetitive.append(4 * sum(map(self.recurs, cells)) >= 3 * len(cells) > 0)

    def recurs(self, cell: str) -> bool:
        return self._rows_with[cell.casefold()] > 1

    def usual_cells(self, row: Row) -> int:
        """Numbers under numbers, and labels that other rows have too."""
        return sum(
            numbers.is_reading(cell) if self.numeric[place] else self.repetitive[place] and self.recurs(cell)
            for place, cell in enumerate(row)
            if cell
        )

    def words_among_numbers(self, row: Row) -> int:
        return sum(
            self.numeric[place] and not numbers.is_reading(cell) and not numbers.is_missing(cell)
            for place, cell in enumerate(row)
        )

    def strangers(self, row: Row) -> list[str]:
        """Labels that no other row has, in columns whose labels otherwise repeat."""
        return [
            cell
            for place, cell in enumerate(row)
            if self.repetitive[place] and not self.recurs(cell) and not numbers.is_missing(cell)
        ]

    def has_every_label(self, row: Row) -> bool:
        """Whether it has a known word in each column of classes, as no total does."""
        places = [
            place
            for place in range(min(self.width, _MOST_COLUMNS_JUDGED // 2))
            if self.repetitive[place] and not self.numeric[place]
        ]
        return bool(places) and all(place < len(row) and row[place] and self.recurs(row[place]) for place in places)

    def is_full_and_labelled(self, row: Row) -> bool:
        """Where rows are too few to show what is usual, further words mark a case: a total has numbers."""
        is_full = sum(map(bool, row)) >= self.filled and self.size <= 2 * _FEWEST_TO_JUDGE
        words = [cell for cell in row[1:] if not numbers.is_reading(cell) and not numbers.is_missing(cell)]
        sums_up = vocabulary.is_word(row[0], "total", "summary") and any(cell[:1].isdigit() for cell in row[1:])
        return is_full and bool(words) and (not sums_up or any(map(self.recurs, words)))

    def could_be_case(self, row: Row) -> bool:
        filled = [(place, cell) for place, cell in enumerate(row) if cell]
        if 2 * len(filled) <= self.filled:
            return False
        strangers = set(self.strangers(row))
        misfits = self.words_among_numbers(row) + sum(
            cell in strangers and not self.numeric[place] and numbers.is_number(cell) for place, cell in filled
        )
        if misfits:
            return self.usual_cells(row) >= 3 * misfits
        # 'Threshold, 0.5' is no case, but a full row of a rare class is.
        has_label = any(self.repetitive[place] and self.recurs(cell) for place, cell in filled)
        return has_label or not strangers or len(filled) >= max(3, self.filled)

    def role_words(self, row: Row) -> int:
        names = {
            cell
            for place, cell in enumerate(row[:50])
            if 0 < len(cell) <= _LONGEST_NAME and not any(map(str.isdigit, cell[-3:-1]))
            if vocabulary.mentions(cell, *ROLE_KINDS)
            if self.numeric[place] or self._rows_with[cell.casefold()] <= max(1, self.size // 10)
        }
        return len(names)

    def could_be_header(self, row: Row) -> bool:
        filled = sum(map(bool, row))
        if filled < min(2, self.filled) or 3 * filled < self.filled or is_blank(row):
            return False
        if any(map(_FRACTION.fullmatch, row)) and self.usual_cells(row) and self.role_words(row) < 2:
            return False
        if self.words_among_numbers(row) or not self.usual_cells(row):
            return True
        # Classes such as 0, 1 and 2 head their columns of probabilities.
        whole = {cell for place, cell in enumerate(row) if self._fractional[place] and cell.isdecimal()}
        return self.role_words(row) + bool(self.strangers(row)) + (len(whole) > 1) + (len(whole) > 2) >= 2


@dataclass(frozen=True)
class Layout:
    header: int | None  # index among the rows
    names: Sequence[str]
    first_case: int
    usual: UsualRows


def find_layout(whole_rows: Sequence[Row], header_row: int | None) -> Layout:
    """`header_row` is an index among the rows, NO_HEADER, or None to work it out."""
    rows = _narrowed(whole_rows)
    usual = UsualRows(rows)
    header = _find_header(rows, usual) if header_row is None else header_row
    if header is None or header == NO_HEADER:
        first = next((index for index, row in enumerate(rows) if not _is_title(row, usual)), 0)
        return Layout(None, (), first, usual)
    first = header + 1 + _rows_about_columns(rows[header + 1 : header + 3], usual)
    while first < len(rows) and is_blank(rows[first]):
        first += 1
    return Layout(header, _names(whole_rows, header), first, usual)


def _narrowed(rows: Sequence[Row]) -> list[Row]:
    """A very wide table's first and last columns tell as much as all of them."""
    width, half = max(map(len, rows), default=0), _MOST_COLUMNS_JUDGED // 2
    return [[*row[:half], *row[max(half, width - half) :]] for row in rows]


def _is_title(row: Row, usual: UsualRows) -> bool:
    return is_blank(row) or (2 * sum(map(bool, row)) <= usual.filled and not usual.usual_cells(row))


def _rows_about_columns(below: Sequence[Row], usual: UsualRows) -> int:
    """How many of the rows below the header give units or types."""
    if len(below) == 2 and "class" in below[1] and set(below[1]) <= _ROLE_FLAGS:
        return 2
    if not below or usual.size <= _FEWEST_TO_JUDGE or usual.usual_cells(below[0]):
        return 0
    return 1 if usual.words_among_numbers(below[0]) or "-" in below[0] else 0


def _find_header(rows: Sequence[Row], usual: UsualRows) -> int | None:
    candidates: list[int] = []
    cases = 0
    for index, row in enumerate(rows[:_DEEPEST_HEADER]):
        if is_blank(row) or (candidates and index == len(rows) - 1):  # a header has cases under it
            continue
        if usual.could_be_header(row) and (cases == 0 or _outranks_cases(rows, index, cases, usual)):
            candidates.append(index)
            cases = 0
        elif 2 * sum(map(bool, row)) > usual.filled and usual.usual_cells(row):
            cases += 1
            if cases > _MOST_LOOKALIKES:
                break
    is_even = usual.size == len(rows) <= 2 * _FEWEST_TO_JUDGE
    if is_even and candidates[:1] == [0] and _role_names(rows[0]) and not any(map(numbers.is_reading, rows[0])):
        return 0  # in a small table without a title, a case may happen to look like a header
    if usual.size < _FEWEST_TO_JUDGE:  # too few rows to know what is usual, so any of them can look like a header
        return max(
            candidates,
            key=lambda index: (_role_names(rows[index]), usual.role_words(rows[index]), -index),
            default=None,
        )

    def merit(index: int) -> tuple[int, int, bool, int]:
        row = rows[index]
        cells = {cell for cell in row if cell and not cell.endswith(":")}
        named = bool(usual.role_words(row)) + bool(_role_names(row))
        return min(len(cells), usual.filled), named, not usual.usual_cells(row), index

    return max(candidates, key=merit, default=None)


def _role_names(row: Row) -> int:
    """Cells that are wholly a name such as 'actual', which a text that merely has the word is not."""
    return sum(vocabulary.is_word(cell, "truth", "predicted", "probability", "score") for cell in row)


def _outranks_cases(rows: Sequence[Row], index: int, cases: int, usual: UsualRows) -> bool:
    """Lines such as 'Threshold, 0.5' above a header look like cases; a header repeated further down is no new one."""
    row = rows[index]
    if any(tuple(row) == tuple(earlier) for earlier in rows[:index]) or usual.usual_cells(row):
        return False
    return usual.role_words(row) >= 2 or (is_blank(rows[index - 1]) and usual.size > 3 * cases and all(row[:2]))


def _names(rows: Sequence[Row], header: int) -> list[str]:
    """The header's cells; where they repeat or are missing, with the merged heading above them."""
    names = list(rows[header])
    above = rows[header - 1] if header else ()
    repeats = Counter(names)
    if sum(map(bool, above)) < 2 or len(above) > len(names) or all(repeats[name] == 1 for name in names if name):
        over = dict(enumerate(above)) if sum(map(bool, above)) >= 2 and len(above) == len(names) else {}
        return [name or over.get(place, "") for place, name in enumerate(names)]
    headings = [next(filter(None, reversed(above[: place + 1])), "") for place in range(len(names))]
    return [
        f"{heading} {name}".strip() if not name or repeats[name] > 1 else name
        for heading, name in zip(headings, names, strict=True)
    ]


def footer_start(rows: Sequence[Row]) -> int:
    """The index, among the table's last rows, at which totals and notes begin."""
    rows = _narrowed(rows)
    usual = UsualRows(rows)
    start = len(rows)
    first = max(1, len(rows) - _LONGEST_FOOTER)
    # Below an empty row or a total, whatever is no case belongs to the footer.
    breaks = (
        index for index in range(first, len(rows)) if is_blank(rows[index]) or _is_grand_total(rows[index], usual)
    )
    apart_from = next(breaks, len(rows))
    for index in reversed(range(first, len(rows))):
        row = rows[index]
        if index < apart_from and usual.is_full_and_labelled(row):
            break
        if is_blank(row) or _is_summary(row, usual) or _is_remark(row, usual) or _is_sum(rows, index):
            start = index
        elif index < apart_from or usual.could_be_case(row):
            break
    return start


def _is_grand_total(row: Row, usual: UsualRows) -> bool:
    return is_total(row) and _is_summary(row, usual) and not usual.is_full_and_labelled(row)


def is_total(row: Row) -> bool:
    first = next(filter(None, row), "")
    return first[:1].isalpha() and vocabulary.is_word(first, "total")


def _is_summary(row: Row, usual: UsualRows) -> bool:
    place, first = next((place, cell) for place, cell in enumerate(row) if cell)
    has_the_word = vocabulary.starts_with(first, "total", "summary") or vocabulary.mentions(first, "total")
    if not has_the_word or (usual.repetitive[place] and usual.recurs(first)):
        return False
    is_whole_word = vocabulary.is_word(first, "total", "summary")
    if usual.numeric[place] or (usual.repetitive[place] and is_whole_word):
        return True
    is_sentence = len(vocabulary.words(first)) > _MOST_WORDS_IN_A_TOTAL and sum(map(bool, row)) >= usual.filled
    if usual.has_every_label(row) or is_sentence:
        return False
    predictable = sum(map(max, usual.numeric, usual.repetitive))
    is_case = usual.usual_cells(row) >= max(1, predictable) and not usual.strangers(row)
    return is_whole_word or not is_case


def _is_remark(row: Row, usual: UsualRows) -> bool:
    """A sentence on its own, or a footnote."""
    cells = [cell for cell in row if cell]
    if usual.filled < 2 or usual.usual_cells(row):
        return False
    return cells[0][0] in "#*" or (len(cells) == 1 and (" " in cells[0] or cells[0][0] in "(\x1a"))


def _is_sum(rows: Sequence[Row], index: int) -> bool:
    """A total without the word: a number that towers over a column of noughts and ones, in a row with gaps."""
    row = rows[index]
    above = [other for other in rows[1:index] if not is_blank(other)][-_ROWS_ABOVE_A_SUM:]
    if len(above) < _ROWS_ABOVE_A_SUM:
        return False
    towers = 0
    for place, cell in enumerate(row):
        if cell.isdecimal() and not numbers.is_code(cell) and int(cell) > 3:
            towers += all(other[place] in ("0", "1", "") for other in above if place < len(other))
    return towers >= 2 or (towers == 1 and not all(row[: len(above[-1])]))
