"""Bytes as lines of text."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat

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
    data: bytes
    encoding: str
    n_lines: int
    notes: tuple[Note, ...] = ()

    def lines(self, progress: Progress | None = None, skip: int = 0) -> Iterator[Line]:
        """Each line with its number from 1 and its line end."""
        lines = map(str.lstrip, chain.from_iterable(self._blocks(progress)), repeat("\ufeff"))
        return islice(enumerate(lines, 1), min(skip, len(self.data)), None)

    def _blocks(self, progress: Progress | None) -> Iterator[list[str]]:
        raw = io.BytesIO(self.data)
        text = io.TextIOWrapper(raw, self.encoding, newline="")
        while lines := text.readlines(32_000):
            yield lines
            if progress:
                progress(raw.tell() / len(self.data))


def decode(data: bytes, encoding: str | None, progress: Progress) -> DecodedText:
    """Check the whole text against the given encoding, or the one that fits."""
    used = encoding or _guess_encoding(data)
    try:
        n_lines = _count_lines(data, used, progress)
    except LookupError:
        raise InputError(f"There is no text encoding called {used}.") from None
    except UnicodeError as error:
        raise InputError(f"The text is not valid {used}: {getattr(error, 'reason', error)}.") from None
    return DecodedText(
        data, used, n_lines, (_doubt(data, used),) if not encoding and used in _DOUBTFUL else ()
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


def _count_lines(data: bytes, encoding: str, progress: Progress) -> int:
    io.TextIOWrapper(io.BytesIO(), encoding)  # refuses codecs that do not make text
    decoder = codecs.getincrementaldecoder(encoding)()
    feeds = returns = unbroken = 0
    for start in range(0, len(data), BLOCK):
        text = decoder.decode(data[start : start + BLOCK], final=start + BLOCK >= len(data))
        if start == 0 and _is_binary(text[:4000]):
            raise InputError("This is not a table: it holds binary data. Save it as CSV or xlsx.")
        last_end = max(text.rfind("\n"), text.rfind("\r"))
        unbroken = unbroken + len(text) if last_end < 0 else len(text) - last_end - 1
        if unbroken > MAX_LINE_LENGTH:
            raise InputError(f"Line {(feeds or returns) + 1} is longer than {MAX_LINE_LENGTH:,} characters.")
        feeds += text.count("\n")
        returns += 0 if feeds else text.count("\r")
        progress(0.0)
    return feeds or returns


def _is_binary(text: str) -> bool:
    return sum(map(text.count, _CONTROLS)) > 2 + len(text) / 50 or text.count("\0") > len(text) / 3
