import json
from pathlib import Path
from typing import NamedTuple

import pytest

from svmplayground.cli import main
from tests.browser import chromium


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder. Only a bare text is split into words."""
    monkeypatch.chdir(tmp_path)

    def run(*parts):
        groups = [[str(part)] if isinstance(part, Path) else part for part in parts]
        status = main([word for group in groups for word in (group.split() if type(group) is str else group)])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def browser():
    with chromium() as own:
        yield own
