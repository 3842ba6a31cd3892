"""Writes that either happen whole or leave the old file as it was."""

import contextlib
import errno
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from boltons.fileutils import atomic_save

from svmplayground.errors import InputError


def is_same_file(one: Path, other: Path) -> bool:
    """False if either cannot be looked at. What `Path.exists` does then depends on Python's version."""
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def write_atomically(path: Path | str, data: bytes) -> None:
    write_all({Path(path): data})


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write files that belong together. None is replaced until all of them are safely on disk."""
    with contextlib.ExitStack() as staged:
        for path, data in files.items():
            staged.enter_context(_explained(path))
            target = Path(os.path.realpath(path))  # replacing a link's target keeps the link
            _require_replaceable(target)
            draft = target.parent / f".{secrets.token_hex(8)}.tmp"  # short, and no other window's
            staged.callback(draft.unlink, missing_ok=True)  # boltons leaves it if the disk is full
            file = staged.enter_context(atomic_save(str(target), part_file=draft.name))
            file.write(data)
            file.flush()  # a full disk must show before any of the files is replaced
            os.fsync(file.fileno())


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"Cannot write {path}: its folder does not exist.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _require_replaceable(target: Path) -> None:
    """A rename ignores the old file's kind and permissions, so they are checked here."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is a folder" if stat.S_ISDIR(mode) else "it is not an ordinary file")
    if not mode & 0o222 or not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
