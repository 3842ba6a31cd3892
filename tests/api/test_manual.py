import re

import pytest

from tests.paths import ROOT

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_examples_hold(tmp_path, monkeypatch, example):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
