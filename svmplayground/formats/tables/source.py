"""Bytes as lines of text."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass

from svmplayground.errors import InputError
from svmplayground.formats.tables.limits import MAX_LINE_LENGTH
from svmplayground.formats.tables.table import Progress

BLOCK = 1 << 20

Line = tuple[int, str]

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = bytes([*range(1, 9), *range(14, 26), *range(28, 32)]).decode()


@dataclass(frozen=True)
class DecodedText:
    data: bytes
    encoding: str
    n_lines: int
    notes: tuple[str, ...] = ()

    def lines(self, progress: Progress | None = None, skip: int = 0) -> Iterator[Line]:
        """Each line with its number from 1 and its line end."""
        raw = io.BytesIO(self.data)
        text = io.TextIOWrapper(raw, self.encoding, newline="")
        number = unreported = 0
        while line := text.readline(MAX_LINE_LENGTH):
            number += 1
            unreported += len(line)
            if unreported > 32_000:
                if len(line) == MAX_LINE_LENGTH:
                    raise InputError(f"Line {number} is longer than {MAX_LINE_LENGTH:,} characters.")
                unreported = 0
                if progress:
                    progress(raw.tell() / len(self.data))
            if number > skip:
                yield number, line.lstrip("\ufeff")


def decode(data: bytes, encoding: str | None, progress: Progress) -> DecodedText:
    """Check the whole text against the given encoding, or find one that fits."""
    declared = encoding or _evident_encoding(data)
    problem = ""
    for candidate in [declared] if declared else ["utf-8", "cp1252", "latin-1"]:
        try:
            n_lines = _count_lines(data, candidate, progress)
        except LookupError:
            raise InputError(f"There is no text encoding called {candidate}.") from None
        except UnicodeError as error:
            problem = f"The text is not valid {candidate}: {getattr(error, 'reason', error)}."
            continue
        notes = ("The encoding is not UTF-8 or Windows-1252, so letters may show wrongly.",)
        return DecodedText(data, candidate, n_lines, notes if candidate == "latin-1" and not declared else ())
    raise InputError(problem)


def _evident_encoding(data: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return encoding
    start = data[:2000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8" if data.startswith(codecs.BOM_UTF8) else None


def _count_lines(data: bytes, encoding: str, progress: Progress) -> int:
    io.TextIOWrapper(io.BytesIO(), encoding)  # refuses codecs that do not make text
    decoder = codecs.getincrementaldecoder(encoding)()
    feeds = returns = 0
    for start in range(0, len(data), BLOCK):
        text = decoder.decode(data[start : start + BLOCK], final=start + BLOCK >= len(data))
        if start == 0 and _is_binary(text[:4000]):
            raise InputError("This is not a table: it holds binary data. Save it as CSV or xlsx.")
        feeds += text.count("\n")
        returns += 0 if feeds else text.count("\r")
        progress(0.0)
    return feeds or returns


def _is_binary(text: str) -> bool:
    return sum(map(text.count, _CONTROLS)) > 2 + len(text) / 50 or text.count("\0") > len(text) / 3
