import errno
import os
import stat
import subprocess
import sys

import pytest

from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_all, write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "model.json"
    path.write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_replaces_and_creates_leaving_nothing_else(old):
    write_all({old: b"new", old.with_name("x" * 250): b"long"})
    assert contents(old.parent) == {"model.json": b"new", "x" * 250: b"long"}


def test_full_disk_keeps_the_old_file(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"model\.json: No space left"):
        write_atomically(old, b"new")
    assert contents(old.parent) == {"model.json": b"old"}


def test_one_bad_path_stops_the_whole_set(old):
    with pytest.raises(InputError, match="folder does not exist"):
        write_all({old: b"new", old.parent / "absent" / "range": b"new"})
    with pytest.raises(InputError, match="is a folder"):
        write_all({old: b"new", old.parent: b"new"})
    assert contents(old.parent) == {"model.json": b"old"}


def test_read_only_file_is_kept(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


@posix
def test_permissions_are_kept_or_are_those_of_any_new_file(old):
    fresh = old.with_name("fresh")
    write_atomically(fresh, b"")
    assert fresh.stat().st_mode == old.stat().st_mode
    old.chmod(0o660)
    write_atomically(old, b"new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o660


@posix
def test_link_stays_a_link(old):
    link = old.with_name("link")
    link.symlink_to(old.name)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


@posix
@pytest.mark.parametrize("sizes", [(2000, 3), (3, 2000)])
def test_a_disk_that_takes_only_one_of_a_set_keeps_the_old_files(old, sizes):
    code = (
        "import resource, pathlib; from svmplayground.formats.atomic import write_all;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000));"
        f"write_all(dict(zip(map(pathlib.Path, {[str(old), f'{old}.range']}), map(bytes, {sizes}))))"
    )
    assert (
        "InputError: Cannot write"
        in subprocess.run([sys.executable, "-Bc", code], capture_output=True, text=True).stderr
    )
    assert contents(old.parent) == {"model.json": b"old"}
