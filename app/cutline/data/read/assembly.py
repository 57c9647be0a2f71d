"""From a file's rows to a Table, with every line accounted for."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from cutline.data import limits, numbers
from cutline.data.read import findings, layout
from cutline.data.read.column_builder import ColumnBuilder, cell_text, finish_columns
from cutline.data.read.splitting import BLANKS
from cutline.data.read.stored import empty_file
from cutline.data.table import LeftOut, SkippedLine, Source, Table, UnreadableText
from cutline.text import formats
from cutline.text.findings import Finding
from cutline.text.problems import Problem

Cells = Sequence[Any]  # text, or what a workbook or JSON holds

_MOST_LISTED = 1_000
_LONGEST_LISTED = 300
_ROWS_JUDGED = (20, 300)  # at least and at most, at either end of the table
_CELLS_JUDGED = 30_000
_LONGEST_TOTAL = 30  # letters
_FEW_WORDS = re.compile(r"\0(?![^0-9\0]*+[0-9])(\s*+(?:[^\s\0]++\s*+){1,3}+)(?=\0)")  # and no digit, between NULs


def texts_of(rows: Iterable[Cells]) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in rows]


class TableAssembler:
    """Takes the rows of a text file or a sheet in order, each with its line number."""

    def __init__(self, source: Source, rows: Sequence[Cells], lines: Sequence[int]) -> None:
        """`rows` are the file's first, and show its layout."""
        self._source = source
        self._notes: list[Finding] = []
        self._skipped: list[SkippedLine] = []
        self._skip_counts: Counter[Finding] = Counter()
        self._uneven: list[int] = []
        self._first_uneven = (0, 0)  # its line, and its number of cells
        self._held: list[Cells] = []  # the latest rows, which may turn out to be a footer
        self._held_lines: list[int] = []
        self.length = 0

        head = texts_of(rows[: self._head_size(rows, lines)])
        limits.check_shape(source.name, 0, max(map(len, head), default=0))
        if all(map(layout.is_blank, head)):
            raise empty_file(source.name)
        found = layout.find_layout(head, self._given_header(lines[: len(head)]))
        self._usual = found.usual
        self.header_line = 0 if found.header is None else lines[found.header]
        self._header = None if found.header is None else list(rows[found.header])
        for index, row in enumerate(head[: found.first_case]):
            if index != found.header:
                self._skip(lines[index], row, findings.above_table())

        cases = [row for row in head[found.first_case :] if not layout.is_blank(row)]
        self.names = self._names_for(list(found.names), cases)
        self.builders = [ColumnBuilder() for _ in self.names]
        self._may_have_subtotals = _first_column_names_cases(cases)
        if source.options.separator == BLANKS:  # there, an empty cell leaves no trace
            self._fewest_cells = len(self.names)
            self._flag_place = _flag_place([row for row in cases if len(row) == len(self.names)])
        else:
            self._fewest_cells = min(_short_row(cases), len(self.names))
            self._flag_place = None
        self.add(rows[found.first_case :], lines[found.first_case :])

    def add(self, rows: Sequence[Cells], lines: Sequence[int]) -> None:
        self._held += rows
        self._held_lines += lines
        end = self._end_of_content()
        del self._held[end + 1 :], self._held_lines[end + 1 :]  # one empty row marks a gap as well as many
        self._release(max(0, end - _rows_to_judge(len(self.names))))

    def flush(self) -> None:
        """More cases follow, so no row so far belongs to a footer."""
        self._release(len(self._held))

    def count(self, rows: int) -> None:
        self.length += rows
        limits.check_shape(self._source.name, self.length, len(self.names))

    def needs_a_look(self, place: int, texts: Sequence[str]) -> bool:
        """Whether a row with one of these texts in this column may be the header again, or a subtotal."""
        if self._header and place < len(self._header) and self._header[place] and self._header[place] in texts:
            return True
        return place == 0 and bool(self._subtotal_names(texts))

    def finish(self, likely_mark: str | None = None, notes: Sequence[Finding] = ()) -> Table:
        self._release(layout.footer_start(texts_of(self._held[: self._end_of_content()])))
        for row, line in zip(texts_of(self._held), self._held_lines, strict=True):
            self._skip(line, row, findings.below_table())
        self._check_rows()
        options = self._source.options
        columns, mark = finish_columns(self.names, self.builders, options.decimal, likely_mark)
        source = replace(self._source, options=replace(options, header_row=self.header_line, decimal=mark))
        unusable = (LeftOut(findings.uneven_row(), np.array(self._uneven, dtype=np.int64)),) if self._uneven else ()
        return Table(
            columns, (source,), (*notes, *self._notes, *self._notes_on_lines()), unusable, tuple(self._skipped)
        )

    # ---- The head

    def _head_size(self, rows: Sequence[Cells], lines: Sequence[int]) -> int:
        wanted = self._source.options.header_row or 0
        start = next((index for index, row in enumerate(rows) if lines[index] >= wanted and any(row)), 0)
        return start + _rows_to_judge(max(map(len, rows[start : start + _ROWS_JUDGED[0]]), default=1))

    def _given_header(self, lines: Sequence[int]) -> int | None:
        wanted = self._source.options.header_row
        if wanted is None:
            return None
        if not wanted:
            return layout.NO_HEADER
        if wanted > lines[-1]:
            raise Problem(f"There is no row {wanted} to take the column names from.", "Choose an earlier row.")
        return next(index for index, line in enumerate(lines) if line >= wanted)

    def _names_for(self, names: list[str], cases: Sequence[Sequence[str]]) -> list[str]:
        """As many names as the cases have cells."""
        width = Counter(map(len, cases)).most_common(1)[0][0] if cases else len(names)
        names = _uncommented(names, width)
        full = [row for row in cases if len(row) == width]
        if names and width > len(names) and any(row[-1] for row in full):
            if self._source.options.separator == "," and _has_split_decimals(full):
                raise self._refusal(
                    f"In {formats.quoted(self._source.name)}, commas both separate the cells and mark decimals, "
                    f"so the lines have {width} cells under {len(names)} names.",
                    "Save it with semicolons between the cells, or as a workbook.",
                )
            if width == len(names) + 1 and _starts_with_row_names(full):
                self._notes.append(findings.row_names())
                return ["", *names]
        return names + [""] * (width - len(names))

    # ---- The rows

    def _end_of_content(self) -> int:
        end = len(self._held)
        while end and not any(cell_text(cell) for cell in self._held[end - 1] if cell != ""):
            end -= 1
        return end

    def _release(self, count: int) -> None:
        rows, lines = self._held[:count], self._held_lines[:count]
        del self._held[:count], self._held_lines[:count]
        cases = self._cases_among(rows, lines)
        if cases:
            for place, builder in enumerate(self.builders):
                builder.add_cells(list(map(itemgetter(place), cases)))
            self.count(len(cases))

    def _cases_among(self, rows: list[Cells], lines: list[int]) -> list[Cells]:
        """Each at the table's width."""
        width, header = len(self.names), self._header
        firsts = set(map(itemgetter(0), filter(None, rows)))
        texts = [cell for cell in firsts if type(cell) is str]
        doubtful = self._subtotal_names(texts) | set(layout.blank_cells(texts))
        if header:
            doubtful |= firsts & {header[0]}
        if set(map(len, rows)) == {width} and not doubtful:
            return rows
        cases: list[Cells] = []
        for row, line in zip(rows, lines, strict=True):
            if len(row) == width and (row[0] not in doubtful or (row[0] == "" and _has_content(row))):
                cases.append(row)
            elif not self._is_passed_over(row, line):
                cases.append(self._at_full_width(row, line, self.length + len(cases)))
        return cases

    def _subtotal_names(self, firsts: Sequence[str]) -> set[str]:
        """Those of these first cells that may start a subtotal."""
        if not self._may_have_subtotals:
            return set()
        short = [text for text in firsts if len(text) <= _LONGEST_TOTAL or text[-1] == " "]
        worded = _FEW_WORDS.findall("\0".join(["", *short, ""]))
        return {text for text in worded if layout.is_total([text.strip()])}

    def _is_passed_over(self, row: Cells, line: int) -> bool:
        cells = [cell_text(cell) for cell in row]
        if layout.is_blank(cells):
            return True
        if list(row) == self._header:
            reason = findings.repeats_header()
        elif self._may_have_subtotals and layout.is_total(cells[:1]) and not self._usual.has_every_label(cells):
            reason = findings.with_totals()
        elif len(cells) != len(self.names) and cells[0].startswith("#"):
            reason = findings.with_comment()
        else:
            return False
        self._skip(line, cells, reason)
        return True

    def _at_full_width(self, row: Cells, line: int, index: int) -> Cells:
        """Empty if its cells cannot be trusted to lie under their names."""
        width, cells = len(self.names), [cell_text(cell) for cell in row]
        if self._flag_place is not None and len(cells) == width - 1:
            return [*row[: self._flag_place], "", *row[self._flag_place :]]
        if len(cells) >= self._fewest_cells and not any(cells[width:]):
            return [*row[:width], *[""] * (width - len(row))]
        if not self._uneven:
            self._first_uneven = (line, len(cells))
        self._uneven.append(index)
        self._skip(line, cells, findings.with_uneven_cells())
        return [""] * width

    def _skip(self, line: int, cells: Sequence[str], reason: Finding) -> None:
        if not layout.is_blank(cells):
            self._skip_counts[reason] += 1
            if self._skip_counts[reason] <= _MOST_LISTED:
                self._skipped.append(SkippedLine(line, "  ".join(filter(None, cells))[:_LONGEST_LISTED], reason))

    # ---- The end

    def _check_rows(self) -> None:
        name = formats.quoted(self._source.name)
        if not self.length:
            raise self._refusal(
                f"{name} has column names ({formats.listed(filter(None, self.names))}) but no rows under them.",
                "Save it again with one row for each case.",
            )
        if 2 * len(self._uneven) > self.length:
            line, found = self._first_uneven
            raise self._refusal(
                f"The lines of {name} do not form a table: "
                f"line {line} has {formats.counted(found, 'cell')} where {len(self.names)} were expected.",
                "Save it as CSV again, with one row for each case.",
            )

    def _refusal(self, what: str, advice: str) -> Problem:
        options = self._source.options
        return UnreadableText(what, advice, options) if options.separator else Problem(what, advice)

    def _notes_on_lines(self) -> list[Finding]:
        notes = []
        for reason, total in self._skip_counts.items():
            if reason == findings.with_uneven_cells():
                notes.append(findings.uneven_lines(total, *self._first_uneven, len(self.names)))
            else:
                example = next(line.text for line in self._skipped if line.reason == reason)
                notes.append(findings.lines_passed_over(total, reason.kind, example))
        if self._header is None:
            notes.append(findings.no_header())
        return notes


def _has_content(row: Cells) -> bool:
    return not layout.is_blank([cell if type(cell) is str else "0" for cell in row])


def _uncommented(names: list[str], width: int) -> list[str]:
    """NumPy and MATLAB write the header as a comment."""
    if not names or not names[0].startswith(("#", "%")):
        return names
    if first := names[0][1:].strip():
        return [first, *names[1:]]
    return names[1:] if len(names) > width else names


def _short_row(cases: Sequence[Sequence[str]]) -> int:
    """How few cells an ordinary row has: some programs leave off the last ones when they are empty."""
    ends = sorted(max(place for place, cell in enumerate(row, 1) if cell) for row in cases)
    return ends[len(ends) // 4] if ends else 0


def _starts_with_row_names(rows: Sequence[Sequence[str]]) -> bool:
    starts_with_fraction = rows[0][0][1:2] == "."
    return len({row[0] for row in rows}) == len(rows) and not starts_with_fraction


def _has_split_decimals(rows: Sequence[Sequence[str]]) -> bool:
    """Whether some '0' is always followed by a cell of digits, as when 0,43 is cut in two."""
    columns = list(zip(*rows, strict=True))
    for wholes, fractions in pairwise(columns):
        are_digits = all(cell.lstrip("-").isdecimal() for cell in wholes) and all(map(str.isdecimal, fractions))
        if are_digits and len(set(fractions)) > max(len(set(wholes)), min(9, len(rows) // 2)):
            return True
    return False


def _first_column_names_cases(cases: Sequence[Sequence[str]]) -> bool:
    """If so, 'Total' there is a subtotal and no class."""
    firsts = [row[0] for row in cases]
    return 2 * len(set(firsts)) > len(firsts) > 10 or numbers.are_mostly_numbers(firsts)


def _flag_place(rows: Sequence[Sequence[str]]) -> int | None:
    """A column that only ever holds one sign, such as the + beside an error."""
    columns = (set(cells) for cells in zip(*rows, strict=True))
    return next((place for place, cells in enumerate(columns) if cells in ({"+"}, {"*"})), None)


def _rows_to_judge(width: int) -> int:
    fewest, most = _ROWS_JUDGED
    return max(fewest, min(most, _CELLS_JUDGED // max(1, width)))
