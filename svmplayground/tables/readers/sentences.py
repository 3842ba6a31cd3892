"""A file of one text a line, for a model that takes nothing else. Its commas and spaces separate nothing."""

import csv
from dataclasses import replace

import numpy as np

from svmplayground.errors import InputError
from svmplayground.tables.cells.words import folded
from svmplayground.tables.columns.stored import stored_table
from svmplayground.tables.columns.table import Progress, ReadOptions, Table
from svmplayground.tables.readers.text import DecodedText, Line
from svmplayground.tables.refusals import check_size

_FEWEST_EVEN = 8  # lines, for the same count of commas in each to be no chance

_USUAL_NAMES = frozenset(
    ("text", "texts", "review", "reviews", "message", "sentence", "comment", "tweet", "id", "label")
)


def is_one_text_a_line(sample: list[Line], options: ReadOptions) -> bool:
    lines, names = [line.strip() for _, line in sample], _names(options)
    if folded(lines[0].strip('"')) in names:
        return True
    for separator in "\t,;|":
        rows = list(csv.reader((line[:100_000].replace("\r", " ") for line in lines), delimiter=separator))
        is_even = len({*map(len, rows)}) == 1 and len(rows) >= _FEWEST_EVEN
        has_columns = is_even or (separator == "\t" and all("\t" in line for line in lines))
        if len(rows[0]) > 1 and (has_columns or names.intersection(map(folded, rows[0]))):
            return False
    return options.header is not True


def _names(options: ReadOptions) -> set[str]:
    """Return the words that make a first line a header."""
    return {*map(folded, options.expected_names), *_USUAL_NAMES}


def read_sentences(name: str, source: DecodedText, options: ReadOptions, progress: Progress) -> Table:
    """Under a header it is CSV of one column, whose cells may be quoted."""
    check_size(source.n_lines, 1)
    numbered = list(source.lines(progress, options.skip_lines or 0))
    rows = [(number, line.strip()) for number, line in numbered if line.strip()]
    header = [rows[0][1].strip('"')] if folded(rows[0][1].strip('"')) in _names(options) else None
    if header:
        reader, rows = csv.reader((line for _, line in numbered), delimiter="\x1f"), []
        try:
            rows = [(numbered[reader.line_num - 1][0], " ".join(cells)) for cells in reader if cells][1:]
        except csv.Error as error:
            raise InputError(f"Line {numbered[reader.line_num - 1][0]} cannot be read: {error}.") from None
    texts = np.array([text for _, text in rows], dtype=object)
    table = stored_table(name, "text", header, [texts], progress)
    return replace(
        table,
        lines=np.array([number for number, _ in rows]),
        options=replace(options, encoding=source.encoding),
    )
