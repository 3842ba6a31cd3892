"""Bytes as lines of text."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import quoted
from svmplayground.tables.columns.table import Progress
from svmplayground.tables.refusals import MAX_LINE_LENGTH

BLOCK = 1 << 20

Line = tuple[int, str]

# Tables hold too few letters to tell other encodings apart, so those need the user's word.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]
_DOUBTFUL = {"cp1252": "Windows-1252 (cp1252)", "latin-1": "Latin-1"}
_CONTROLS = bytes([*range(1, 9), *range(14, 26), *range(28, 32)]).decode()


@dataclass(frozen=True)
class DecodedText:
    data: bytes  # in UTF-8
    encoding: str  # the file's own
    n_lines: int
    notes: tuple[Note, ...] = ()

    def lines(
        self, progress: Progress | None = None, skip: int = 0, start: int = 0, number: int = 1
    ) -> Iterator[Line]:
        """Yield each line with its number and its line end, from the byte `start`, where line `number` begins."""
        return islice(
            enumerate(chain.from_iterable(self._blocks(progress, start)), number),
            min(skip, len(self.data)),
            None,
        )

    def _blocks(self, progress: Progress | None, start: int) -> Iterator[list[str]]:
        raw = io.BytesIO(self.data)
        raw.seek(start)
        text = io.TextIOWrapper(raw, "utf-8", newline="")
        while lines := text.readlines(32_000):
            yield lines
            if progress:
                progress(raw.tell() / len(self.data))


def decode(data: bytes, encoding: str | None, progress: Progress) -> DecodedText:
    """Check the whole text against the given encoding, or the one that fits."""
    is_ascii = data.isascii() and b"\0" not in data[:2000]
    used = encoding or ("utf-8" if is_ascii else _guess_encoding(data))
    try:
        text = data if is_ascii and used == "utf-8" else data.decode(used).replace("\ufeff", "").encode()
    except LookupError:
        raise InputError(f"There is no text encoding called {used}.") from None
    except UnicodeError as error:
        raise InputError(f"The text is not valid {used}: {getattr(error, 'reason', error)}.") from None
    if _is_binary(text[:4000].decode(errors="ignore")):
        raise InputError("This is not a table: it holds binary data. Save it as CSV or xlsx.")
    lines = LineCount()
    for start in range(0, len(text), BLOCK):
        lines.add(text, start, start + BLOCK)
        progress(0.0)
    return DecodedText(
        text, used, lines.count, (_doubt(data, used),) if not encoding and used in _DOUBTFUL else ()
    )


class LineCount:
    """Counts the lines of a text that comes in blocks, and refuses one that is too long."""

    def __init__(self) -> None:
        self.count = self._unbroken = 0

    def add(self, data: bytes, start: int, end: int) -> None:
        """Count the block that lies between these places."""
        letters = np.frombuffer(data, np.uint8)[start:end]
        last_end = max(data.rfind(b"\n", start, end), last_return := data.rfind(b"\r", start, end))
        self._unbroken = (
            self._unbroken + len(letters) if last_end < 0 else start + len(letters) - last_end - 1
        )
        if self._unbroken > MAX_LINE_LENGTH:
            raise InputError(f"Line {self.count + 1} is longer than {MAX_LINE_LENGTH:,} characters.")
        self.count += int(np.count_nonzero(letters == 10))
        if last_return >= 0:  # alone, it ends a line too
            self.count += int(
                np.count_nonzero((letters[:-1] == 13) & (letters[1:] != 10)) + (letters[-1] == 13)
            )


def _guess_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library scores letters alone: it takes some short tables for UTF-16, and some UTF-8 for cp1252.
    wide = data.count(0, 0, 2000) > min(len(data), 2000) / 5
    matches = from_bytes(data, cp_isolation=_ENCODINGS + _UNMARKED_UTF16 * wide, threshold=100.0)
    found = min((match.encoding for match in matches), key="cp1252".__eq__, default="latin-1")
    return "utf-8" if found == "ascii" else found.replace("_", "-")


def _doubt(data: bytes, encoding: str) -> Note:
    word = re.search(rb"[A-Za-z]{0,12}[\x80-\xff][A-Za-z\x80-\xff]{0,20}", data[: BLOCK // 16])
    example = quoted(word[0].decode(encoding)) if word else "any name"
    sentence = (
        f"The text is not UTF-8, and was read as {_DOUBTFUL[encoding]}. Check that {example} looks right."
    )
    return Note(
        "encoding",
        sentence,
        Remedy("If not, name another encoding, such as cp1251 for Cyrillic", {"encoding": ASK}),
    )


def _is_binary(text: str) -> bool:
    return sum(map(text.count, _CONTROLS)) > 2 + len(text) / 50 or text.count("\0") > len(text) / 3
