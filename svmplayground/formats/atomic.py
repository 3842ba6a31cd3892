"""Writes that either happen whole or leave the old file as it was."""

import contextlib
import errno
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from svmplayground.errors import InputError


def write_atomically(path: Path | str, data: bytes) -> None:
    write_all({Path(path): data})


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write files that belong together. None is replaced until all of them are safely on disk."""
    # Replacing a link's target keeps the link.
    targets = {path: Path(os.path.realpath(path)) for path in files}
    drafts = {path: target.parent / f".{secrets.token_hex(8)}.tmp" for path, target in targets.items()}
    try:
        for path, data in files.items():
            with _explained(path):
                _stage(drafts[path], data, _mode_to_keep(targets[path]))
        for path in files:
            with _explained(path):
                drafts[path].replace(targets[path])
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"Cannot write {path}: its folder does not exist.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _mode_to_keep(target: Path) -> int | None:
    """The old file's permissions. A rename ignores them, so they are checked here."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is a folder" if stat.S_ISDIR(mode) else "it is not an ordinary file")
    if not mode & 0o222 or not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    return stat.S_IMODE(mode)


def _stage(draft: Path, data: bytes, mode: int | None) -> None:
    def create(name: str, flags: int) -> int:
        return os.open(name, flags, 0o666 if mode is None else mode)

    with open(draft, "xb", opener=create) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if mode is not None:
        with contextlib.suppress(OSError):  # some file systems have no permissions
            draft.chmod(mode)
