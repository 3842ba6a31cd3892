"""A table inside a gzip file or a zip archive."""

import gzip
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO

from svmplayground.errors import InputError
from svmplayground.tables.columns.table import Progress
from svmplayground.tables.readers.matlab import looks_like_matlab
from svmplayground.tables.readers.text import BLOCK, LineCount
from svmplayground.tables.refusals import check_bytes, check_size, damage_explained

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"

_KEPT_UNCHECKED, _LINES_WITHOUT_DATA = 150_000_000, 1000
_NO_TABLE = re.compile(
    r"(^|/)(\.|__MACOSX/|~\$)|(^|/)(readme|licen[cs]e|index)(\.txt)?$"
    r"|\.(names|info|md|pdf|docx?|html?|xml|json|png|jpe?g|py|ipynb|r|m)$",
    re.IGNORECASE,
)


def gunzipped(data: bytes) -> Iterator[bytes]:
    """The format does not state its size reliably, so a file that swells a hundredfold is judged by its start."""
    with damage_explained("compressed file"), gzip.open(packed := io.BytesIO(data)) as stream:
        while block := stream.read(BLOCK):
            if stream.tell() > max(_KEPT_UNCHECKED / 2, 100 * packed.tell()):
                check_bytes(int(0.9 * stream.tell() * len(data) / packed.tell()))
            yield block


def unpacked(blocks: Callable[[], Iterator[bytes]], progress: Progress) -> bytes:
    """Return what is packed. The limits are checked as it comes, and nothing large is kept until all have held."""
    kept, size, lines, width = io.BytesIO(), 0, LineCount(), 0
    for block in blocks():
        width = width if size else _least_width(block)
        check_bytes(size := size + len(block))
        if width:
            lines.add(block, 0, len(block))
            check_size(lines.count - _LINES_WITHOUT_DATA, width)
        if size <= _KEPT_UNCHECKED:
            kept.write(block)
        progress(0.0)
    if size > _KEPT_UNCHECKED:
        kept.seek(0)
        for block in blocks():
            kept.write(block)
            progress(0.0)
    return kept.getvalue()


def _least_width(start: bytes) -> int:
    """Return how many columns a text has at least, or 0 for a binary format."""
    if start.startswith((ZIP, GZIP, b"PAR1", b"\xd0\xcf")) or looks_like_matlab(start):
        return 0
    lines = [line for line in start.split(b"\n", 200)[1:-1] if b'"' not in line]
    counts = ({line.count(separator) for line in lines} for separator in b"\t;|,")
    return 1 + next((min(own) for own in counts if len(own) == 1 and 0 not in own), 0)


def files_in(archive: IO[bytes]) -> dict[str, int]:
    """The unpacked size of each."""
    with damage_explained("archive"), zipfile.ZipFile(archive) as opened:
        return {part.filename: part.file_size for part in opened.infolist() if not part.is_dir()}


def tables_among(files: dict[str, int], purpose: str = "train") -> list[str]:
    """The likeliest first: those with the purpose in their name, then the largest."""
    names = [name for name in files if files[name] and not _NO_TABLE.search(name)]
    if not names:
        raise InputError("There is no table in this archive.")
    return sorted(names, key=lambda name: (purpose not in PurePosixPath(name).name.lower(), -files[name]))


def unzipped(data: bytes, name: str) -> Iterator[bytes]:
    with damage_explained("archive"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(archive.getinfo(name).file_size)
        with archive.open(name) as stream:
            while block := stream.read(BLOCK // 8):
                yield block
