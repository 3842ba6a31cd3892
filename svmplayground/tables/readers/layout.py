"""Finds the header and the data among titles, comments and footers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import counted, on_lines, quoted
from svmplayground.tables.cells.numbers import is_number, looks_numeric, parse_number
from svmplayground.tables.cells.words import COMMENT_MARKS, clean, is_label_name, is_missing, is_placeholder
from svmplayground.tables.columns.table import ReadOptions, Row
from svmplayground.tables.readers.splitting import usual_width

_RULE = re.compile(r"[\s|:+]*[-=]{3}[-=\s|:+]*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[^\W\d]{1,2}[23]?|\w+/\w{2,}|m/s|.?[%°$€£].?|years?|days?|units?|count|USD|EUR"
)
_ABOUT_TEXT = re.compile(
    r"[(\[].*[)\]]|text|str|string|class|label|name|category|code|units?|id", re.IGNORECASE
)
ODD_STARTS = {mark[0] for mark in COMMENT_MARKS} | {"", " ", ":", "="}


@dataclass(frozen=True)
class Layout:
    width: int
    header: list[str] | None
    top: int  # the line of the header, or else of the first row
    start: int  # data rows lie on this line or later
    numeric: Sequence[int]  # the columns in which ordinary rows have numbers or dates
    notes: tuple[Note, ...] = ()

    @property
    def numbers_first(self) -> bool:
        return 0 in self.numeric


@dataclass
class Irregular:
    """The lines that `data_rows` had to skip or mend."""

    skipped: list[int] = field(default_factory=list)
    short: list[int] = field(default_factory=list)

    def notes(self) -> list[Note]:
        kinds = (
            (self.skipped, "Skipped {} without data ({})."),
            (self.short, "Found too few cells in {} ({}); the last cells count as missing."),
        )
        return [
            Note("odd_lines", text.format(counted(len(lines), "line"), on_lines(lines)))
            for lines, text in kinds
            if lines
        ]


class _Body:
    """What ordinary rows look like, learnt from the later half of the sample."""

    def __init__(self, rows: list[list[str]]) -> None:
        later = rows[len(rows) // 2 :]
        self.width = usual_width(later if len(rows) > 8 else rows[1:] or rows)
        self.rows = [cells for cells in later if len(cells) == self.width][
            -min(30, 2 + 3000 // max(self.width, 1)) :
        ] or rows[-1:]
        self.used = max(len(_filled(cells)) for cells in self.rows)
        self.numeric = []
        for index, column in enumerate(zip(*self.rows, strict=True)):
            present = [cell for cell in column if not is_placeholder(cell)]
            if present and 2 * sum(map(looks_numeric, present)) >= len(present):
                self.numeric.append(index)

    def tally(self, cells: list[str]) -> tuple[int, int]:
        """How many numbers and how many words a row has where numbers belong."""
        present = [cells[i] for i in self.numeric if i < len(cells) and not is_placeholder(cells[i])]
        numbers = sum(map(looks_numeric, present))
        return numbers, len(present) - numbers

    def is_data(self, cells: list[str]) -> bool:
        numbers, words = self.tally(cells)
        if numbers and words and len(_filled(cells)) < self.used:
            return False  # such as "Rows,150"
        return numbers >= max(words, 1) and 2 * len(_filled(cells)) > self.used

    def is_header(self, cells: list[str]) -> bool:
        numbers, words = self.tally(cells)
        wide = 2 * len(_filled(cells)) > self.used or (len(cells) == 2 and not cells[0])
        return wide and len(cells) >= self.width - 1 and (words > numbers or not (self.numeric or numbers))

    def is_numbered_header(self, cells: list[str], below: list[list[str]]) -> bool:
        """Such as 0,1,2,3 or 400,410,class."""
        for index, cell in enumerate(cells):
            if is_label_name(cell) and all(row[index : index + 1] != [cell] for row in below):
                return bool(below)
        names = [cell for cell in cells if is_number(cell)]
        if _is_series(names) and _names_a_column_of_classes(cells, below):
            return True
        if not below or names not in ([str(i + base) for i in range(len(names))] for base in (0, 1)):
            return False
        fractions = any((parse_number(cell) or 0) % 1 for row in self.rows for cell in row)
        return len(names) >= 6 or (len(names) >= 3 and len(names) + (not cells[0]) >= self.used and fractions)


def _is_series(cells: list[str]) -> bool:
    """Years, or wavelengths and the like: evenly spaced, or too many to be in order by chance."""
    values = [parse_number(cell) or parse_number(cell, ",") or 0.0 for cell in cells]
    steps = {later - earlier for earlier, later in pairwise(values)}
    if not steps or min(steps) <= 0 <= max(steps):
        return False
    years = all(value % 1 == 0 and 1800 < value < 2200 for value in values)
    return years or len(values) >= (3 if len(steps) == 1 else 6)


def _names_a_column_of_classes(cells: list[str], below: list[list[str]]) -> bool:
    """A word stands over a column that repeats its values, but never that word."""
    for index, cell in enumerate(cells):
        if not (looks_numeric(cell) or is_placeholder(cell)):
            values = {row[index] for row in below if index < len(row)}
            if cell not in values and 5 * len(values) <= len(below):
                return True
    return False


def find_layout(sample: list[Row], options: ReadOptions) -> Layout:
    filled = [(line, [*map(clean, cells)]) for line, cells in sample if "".join(cells).strip()]
    rows = [row for row in filled if not _is_comment(row[1], numbers_first=False)]
    if not rows:
        rows = filled if len(filled) > 1 and len({len(cells) for _, cells in filled}) == 1 else []
    if not rows:
        if bare := [row for row in sample if row[1] and not "".join(row[1]).strip()]:
            return Layout(len(bare[0][1]), None, bare[0][0], bare[0][0], [0])
        raise InputError("There are no rows of data.")
    body = _Body([cells for _, cells in rows])
    first = next((i for i, (_, cells) in enumerate(rows) if body.is_data(cells)), len(rows))
    header = _find_header(rows, first, body, options)
    if options.header and (commented := _commented_header(filled, rows[0][0], body, options)) and first == 0:
        header = commented
    if header is None and options.header is None:
        header = _commented_header(filled, rows[0][0], body, options)
    if header is None:
        if options.header is None:
            _refuse_misfit_header(rows, first, body, options.separator)
        titles = [line for line, cells in rows[:first] if _is_title(cells, body)]
        after = titles[-1] if titles and options.skip_lines is None else 0
        top = start = next(
            (line for line, cells in sample if line > after and len(cells) >= min(body.width, 2)), rows[0][0]
        )
        names, width, units = None, body.width, []
    else:
        top, names = header
        below = [row for row in rows if row[0] > top]
        units = [line for line, cells in below[:1] if len(below) > 1 and _is_units(cells, body)]
        start = max([top, *units]) + 1
        if len(names) == body.width - 1 and _has_row_names([cells for _, cells in below], body.width):
            names = ["", *names]
        elif any(_filled(cells[len(names) :]) for cells in body.rows):
            raise _misfit(top, len(names), body.width)
        width = len(names)
    skipped = [line for line, _ in filled if line < top] + units
    return Layout(width, names, top, start, body.numeric, skipped_above(skipped))


def skipped_above(lines: list[int]) -> tuple[Note, ...]:
    sentence = f"Skipped {counted(len(lines), 'line')} above the data ({on_lines(lines)})."
    return (Note("skipped_lines", sentence),) if lines else ()


def _find_header(rows: list[Row], first: int, body: _Body, options: ReadOptions) -> Row | None:
    if options.header is False:
        return None
    if options.header and options.skip_lines is not None:
        return rows[0]
    if options.expected_names:
        for row in rows[: first + 1]:
            if options.expected_names.issubset(row[1]):
                return row
    above = [row for row in rows[:first] if body.is_header(row[1])]
    if first < len(rows) and body.is_numbered_header(
        rows[first][1], [cells for _, cells in rows[first + 1 :]]
    ):
        return rows[first] if len(_filled(rows[first][1])) >= body.used - 1 and not above else _best(above)
    if not body.numeric:
        is_data = options.header is None and _is_labelled_text(rows[0][1], [cells for _, cells in rows[1:]])
        return next((row for row in above[:1] if not (is_data or all(map(is_placeholder, row[1])))), None)
    return _best(above) or (rows[min(first, len(rows) - 1)] if options.header else None)


def _is_labelled_text(top: list[str], below: list[list[str]]) -> bool:
    """Whether the top row has a sentence, and a class that the rows below have too."""
    recurs = (
        any(row[at : at + 1] == [cell] for row in below if row != top) for at, cell in enumerate(top) if cell
    )
    return any(len(cell.split()) > 1 or not cell.isascii() for cell in top) and any(recurs)


def _best(candidates: list[Row]) -> Row | None:
    """Names are more varied than the groups above them or the units below; titles stand further up."""

    def merit(row: Row) -> tuple[int, bool]:
        return len(set(_filled(row[1]))), row[0] >= candidates[-1][0] - 1

    return max(candidates, key=merit, default=None)


def _commented_header(filled: list[Row], first_line: int, body: _Body, options: ReadOptions) -> Row | None:
    """As numpy writes it: # x,y,label."""
    for line, cells in filled:
        if line == first_line - 1:
            names = [cells[0].lstrip("#%/ "), *cells[1:]]
            names = names[1:] if not names[0] and len(names) > body.width else names
            if len(names) == body.width > 1 and body.is_header(names) and not any(map(is_number, names)):
                is_name = _is_name(cells, options) or _is_count_or_share(cells[0], body)
                return line, cells if len(cells) == len(names) and is_name else names
    return None


def _is_name(cells: list[str], options: ReadOptions) -> bool:
    """Whether a leading # or % belongs to the first name: "# of rooms", one of several, or in a worksheet."""
    alike = any(cell.startswith(cells[0][:1]) for cell in cells[1:])
    return (
        alike or options.separator is None or bool(re.match(r"[#%] (of|in|per) \w", cells[0], re.IGNORECASE))
    )


def _is_count_or_share(name: str, body: _Body) -> bool:
    """As in "# rooms" and "% fat". A table of numbers alone may be numpy's, whose mark starts a comment."""
    values = [row[0] for row in body.rows if not is_placeholder(row[0])]
    fitting = {"# ": r"\d+", "% ": r"(100|\d\d?)([.,]\d+)?"}.get(name[:2])
    has_text = len(body.numeric) < body.used
    is_word = re.match(r"[^\W\d]{3}", name[2:])
    return bool(fitting and has_text and is_word and all(re.fullmatch(fitting, cell) for cell in values))


def _refuse_misfit_header(rows: list[Row], first: int, body: _Body, separator: str | None) -> None:
    """Three names over five cells is how unquoted decimal commas look."""
    if 0 < first < len(rows) and separator == ",":
        line, cells = rows[first - 1]
        if line == rows[first][0] - 1 and 1 < len(cells) < body.width and not any(map(is_number, cells)):
            raise _misfit(line, len(cells), body.width)


def _misfit(line: int, names: int, width: int) -> InputError:
    return InputError(
        f"Line {line} has {counted(names, 'column name')}, but the rows below have {width} cells. "
        "A cell that holds the separator, such as a number with a decimal comma, needs quotes."
    )


def _is_title(cells: list[str], body: _Body) -> bool:
    return len(cells) != body.width or body.tally(cells)[1] > 0 or (not body.tally(cells)[0] and _lone(cells))


def _lone(cells: list[str]) -> bool:
    return not _filled(cells[1:]) and not is_placeholder(cells[0]) and not looks_numeric(cells[0])


def _is_units(cells: list[str], body: _Body) -> bool:
    """Whether it has units where numbers belong, and nothing that could be a value where text does."""
    numbers, words = body.tally(cells)
    numeric = set(body.numeric)
    units = [cell for at, cell in enumerate(cells) if at in numeric and _UNIT.fullmatch(cell)]
    texts = [cell for at, cell in enumerate(cells) if at not in numeric and not is_placeholder(cell)]
    return not numbers and 2 * len(units) > words and all(map(_ABOUT_TEXT.fullmatch, texts))


def _has_row_names(rows: list[list[str]], width: int) -> bool:
    """R writes no name over its first column."""
    full = [cells for cells in rows if len(cells) == width]
    names = [cells[0] for cells in full]
    plain = all(name.isdigit() for name in names) or not any(map(is_number, names))
    return plain and len(set(names)) == len(names) and any(cells[-1] for cells in full)


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _is_comment(cells: list[str], numbers_first: bool) -> bool:
    first = cells[0].strip()
    if first.startswith(COMMENT_MARKS) and not is_missing(first):
        # A colour or a rank may start with # too, and "#" is a usual name for a column of ids.
        remark = first.lstrip("#%/")
        return numbers_first or len(cells) == 1 or remark.startswith(" ") or "." in remark
    return all(_RULE.fullmatch(cell) for cell in _filled(cells)) and len(_filled(cells)) > 1


def data_rows(rows: Iterable[Row], layout: Layout, irregular: Irregular) -> Iterator[Row]:
    """The rows of data, each exactly as wide as the table."""
    width, header = layout.width, layout.header
    gaps: list[Row] = []
    for line, cells in rows:
        if line < layout.start:
            continue
        if not cells:
            if width == 1:  # in a single column, a blank line is an empty cell
                gaps.append((line, [""]))
            continue
        if len(cells) != width or cells[0][:1] in ODD_STARTS or cells == header or not cells[-1]:
            prose = layout.numbers_first and (":" in cells[0] or len(cells[0].split()) > 2)
            lone = width > 1 and _lone(cells) and (prose or len(cells) == 1)
            remark = len(cells) != width and cells[0].lstrip().startswith(COMMENT_MARKS)
            has_numbers = not layout.numbers_first and any(
                is_number(cells[at]) for at in layout.numeric if at < len(cells)
            )
            if (
                lone
                or remark
                or cells == header
                or (_is_comment(cells, layout.numbers_first) and not has_numbers)
            ):
                irregular.skipped.append(line)
                continue
            if extra := _filled(cells[width:]):
                raise InputError(
                    f"Line {line} has {len(cells)} cells where the table has {width}; {quoted(extra[0])} is "
                    "left over. A cell that holds the separator needs quotes."
                )
            if len(cells) < width and _filled(cells) and (header is None or _filled(header[len(cells) :])):
                irregular.short.append(line)
            cells = cells[:width] + [""] * (width - len(cells))
        if gaps:
            yield from gaps
            gaps = []
        yield line, cells
