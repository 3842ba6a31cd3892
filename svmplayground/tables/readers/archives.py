"""A table inside a gzip file or a zip archive, and what is said where a file holds several tables."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import IO

from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import listed
from svmplayground.tables.readers.text import BLOCK
from svmplayground.tables.refusals import check_bytes, damage_explained

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"

_NO_TABLE = re.compile(
    r"(^|/)(\.|__MACOSX/|~\$)|(^|/)(readme|licen[cs]e|index)(\.txt)?$"
    r"|\.(names|info|md|pdf|docx?|html?|xml|json|png|jpe?g|py|ipynb|r|m)$",
    re.IGNORECASE,
)


def gunzipped(data: bytes) -> Iterator[bytes]:
    with damage_explained("compressed file"), gzip.open(io.BytesIO(data)) as stream:
        while block := stream.read(BLOCK):
            yield block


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


def choice_note(noun: str, chosen: str, others: Sequence[str]) -> tuple[Note, ...]:
    sentence = f"Read only the {noun} {_whole([chosen])}, and not {_whole(others)}."
    return (
        (Note("other_tables", sentence, Remedy("You can choose another", {"sheet": ASK})),) if others else ()
    )


def no_such(noun: str, wanted: str, names: Sequence[str]) -> InputError:
    return InputError(f"There is no {noun} {_whole([wanted])}, only {_whole(names)}.")


def _whole(names: Sequence[str]) -> str:
    """Long enough to be typed back."""
    return listed(['"' + "".join(filter(str.isprintable, name[:200])) + '"' for name in names], 20)
