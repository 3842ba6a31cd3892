"""Reads a block of ordinary lines with pyarrow, once our guesses have fixed the dialect."""

import re
from collections import Counter, deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from svmplayground.svm.base.parallel import usable_cores
from svmplayground.tables.cells.words import is_placeholder
from svmplayground.tables.columns.decimal_mark import Marks
from svmplayground.tables.columns.table import Parsed
from svmplayground.tables.readers.layout import Layout
from svmplayground.tables.readers.splitting import Dialect

_FEW_TEXTS = 30
_MAY_BE_NO_DATA = r"^\s*(#|%|//|```|[|:+]*[-=]{3})"  # in a first cell, as `data_rows` has it


def as_numpy(array: Any, dtype: Any) -> np.ndarray:
    """Return an array's numbers, whatever its nulls hold. pyarrow's own way imports pandas."""
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)


def as_flags(array: Any) -> np.ndarray:
    return as_numpy(compute.cast(array, pa.uint8()), np.bool_)


class BulkReader:
    def __init__(self, dialect: Dialect, layout: Layout, marks: Marks) -> None:
        self._dialect, self._layout = dialect, layout
        self._names = [str(at) for at in range(layout.width)]
        self._marks = [marks.by_column.get(at, marks.usual) for at in range(layout.width)]
        self._usual_mark = marks.usual
        # Those whose cells have so far been plain numbers or the one mark for a gap, and so are converted.
        self._gap = ""
        self._plain = {at for at in layout.numeric if at < layout.width and self._marks[at] == marks.usual}

    def blocks(
        self, data: bytes, start: int, until: int, size: int
    ) -> Generator[tuple[int, list[Parsed] | None], None, None]:
        """Yield each block's end and its columns, in order. The next few are read meanwhile, on other cores."""
        waiting: deque[tuple[int, Future[list[Parsed] | None]]] = deque()
        with ThreadPoolExecutor(cores := min(usable_cores(), 4), "reading") as pool:
            while start < until or waiting:
                while start < until and len(waiting) <= cores:
                    end = data.find(b"\n", start + size, until) + 1 or until
                    waiting.append((end, pool.submit(self._read, data, start, end)))
                    start = end
                end, columns = waiting.popleft()
                yield end, columns.result()

    def _read(self, data: bytes, start: int, end: int) -> list[Parsed] | None:
        """None unless each line is one ordinary row."""
        block, (separator, quote, *_) = memoryview(data)[start:end], self._dialect
        letters = np.frombuffer(block, np.uint8)
        if data.find(quote.encode(), start, end) >= 0:
            last_line = data[max(data.rfind(b"\n", start, end - 1), start) : end]
            quotes = np.flatnonzero(letters[2:] == ord(quote))
            is_spaced = ((letters[quotes + 1] == ord(" ")) & (letters[quotes] == ord(separator))).any()
            if last_line.count(quote.encode()) % 2 or is_spaced or block[:2] == f" {quote}".encode():
                return None
        plain, gap = self._plain, self._gap
        columns = self._parsed(block, dict.fromkeys(plain, pa.float64()), gap)
        # The parser takes nan and inf for numbers, and we do not.
        if columns is None or not all(np.isfinite(as_numpy(columns[at], np.float64)).all() for at in plain):
            plain, columns = set(), self._parsed(block, {})
        count = np.count_nonzero(letters == 10) + (block[-1] != 10)
        if columns is None or len(columns[0]) != count or self._has_odd_row(columns[0]):
            return None
        found = [
            Parsed(
                *(_numbers(cells, gap) if at in plain else _texts(cells, self._marks[at])),
                partial(self._spelt, block, at),
            )
            for at, cells in enumerate(columns)
        ]
        if not plain and (gaps := Counter(word for at in self._plain for word in found[at].others)):
            self._gap = gap = next((word for word, _ in gaps.most_common() if is_placeholder(word)), gap)
            self._plain = {at for at in self._plain if {*found[at].others} <= {gap}}
        return found

    def _parsed(
        self, block: memoryview, types: dict[int, Any], gap: str = "", only: int | None = None
    ) -> list[Any] | None:
        wanted = range(len(self._names)) if only is None else [only]
        converting = csv.ConvertOptions(
            column_types={self._names[at]: types.get(at, pa.string()) for at in wanted},
            include_columns=[] if only is None else [self._names[only]],
            null_values=[gap],
            decimal_point=self._usual_mark,
            check_utf8=False,
        )
        reading = csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=self._names)
        parsing = csv.ParseOptions(delimiter=self._dialect.separator, quote_char=self._dialect.quote)
        try:
            table = csv.read_csv(pa.BufferReader(pa.py_buffer(block)), reading, parsing, converting)
        except pa.ArrowInvalid:
            return None
        return [own.chunk(0) if own.num_chunks == 1 else own.combine_chunks() for own in table.columns]

    def _has_odd_row(self, first_cells: Any) -> bool:
        if first_cells.type != pa.string():
            return False
        odd = [_MAY_BE_NO_DATA, *[r":.*[A-Za-z]{3}|[A-Za-z].*:|\S \S+ \S"] * self._layout.numbers_first]
        odd += [f"^{re.escape(name)}$" for name in (self._layout.header or ())[:1] if name]
        return bool(as_flags(compute.match_substring_regex(first_cells, "|".join(odd))).any())

    def _spelt(self, block: memoryview, at: int) -> list[str]:
        columns = self._parsed(block, {}, only=at)
        assert columns is not None
        return list(columns[0].to_pylist())


def _numbers(cells: Any, gap: str) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    if not cells.null_count:
        return as_numpy(cells, np.float64), None, []
    is_there = np.unpackbits(np.frombuffer(cells.buffers()[0], np.uint8), count=len(cells), bitorder="little")
    return as_numpy(cells, np.float64), -is_there.astype(np.int32), [gap]


def _texts(cells: Any, mark: str) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    """Each distinct cell is looked at once."""
    coded = compute.dictionary_encode(cells)
    distinct, which = coded.dictionary, as_numpy(coded.indices, np.int32)
    if len(distinct) < _FEW_TEXTS:
        return np.empty(len(which)), which, distinct.to_pylist()
    is_plain = compute.match_substring_regex(
        distinct, rf"^ *-?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][+-]?\d\d?)? *$"
    )
    numbers = compute.replace_substring(compute.ascii_trim_whitespace(distinct.filter(is_plain)), mark, ".")
    values, is_other = np.full(len(distinct), np.nan), ~as_flags(is_plain)
    values[~is_other] = as_numpy(compute.cast(numbers, pa.float64()), np.float64)
    places = np.where(is_other, np.cumsum(is_other) - 1, -1).astype(np.int32)
    return values[which], places[which], distinct.filter(compute.invert(is_plain)).to_pylist()
