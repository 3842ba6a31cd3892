"""Writes that either happen whole or leave the old file as it was."""

import contextlib
import errno
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from svmplayground.errors import InputError


def is_same_file(one: Path, other: Path) -> bool:
    """False if either cannot be looked at. What `Path.exists` does then depends on Python's version."""
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def write_atomically(path: Path | str, data: bytes, is_private: bool = False) -> None:
    write_all({Path(path): data}, is_private)


def make_private_folder(folder: Path) -> None:
    """Make it, if need be, so that only its owner can look inside."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with contextlib.suppress(OSError):  # some disks have no permissions
        folder.chmod(0o700)


def write_all(files: Mapping[Path, bytes], is_private: bool = False) -> None:
    """Write files that belong together. None is replaced until all of them are safely on disk."""
    with contextlib.ExitStack() as clean_up:
        drafts = {}
        for path, data in files.items():
            with _explained(path):
                target = Path(os.path.realpath(path))  # replacing a link's target keeps the link
                mode = _replaceable_mode(target)
                draft = target.parent / f".{secrets.token_hex(8)}.tmp"  # short, and no other window's
                clean_up.callback(draft.unlink, missing_ok=True)
                draft.touch(0o600 if is_private else mode or 0o666, exist_ok=False)
                with draft.open("wb") as file:
                    file.write(data)
                    file.flush()  # a full disk must show before any of the files is replaced
                    os.fsync(file.fileno())
                if mode and not is_private:
                    with contextlib.suppress(OSError):  # some disks have no permissions
                        draft.chmod(mode)
                drafts[path] = draft, target
        for path, (draft, target) in drafts.items():
            with _explained(path):
                draft.replace(
                    target
                )  # Windows' ReplaceFile can remove the old file and then fail; this cannot


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"Cannot write {path}: its folder does not exist.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _replaceable_mode(target: Path) -> int | None:
    """Return the old file's permissions, if there is one. A rename ignores those and its kind, so they are checked."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is a folder" if stat.S_ISDIR(mode) else "it is not an ordinary file")
    if not mode & 0o222 or not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    return stat.S_IMODE(mode)
