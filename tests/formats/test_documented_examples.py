import re
import shutil
import sys

from tests.formats.consumers import require, run_shell_lines
from tests.paths import ROOT

PAGE = (ROOT / "docs" / "file-formats.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_each_example_prints_what_it_says(tmp_path, monkeypatch, capsys):
    require("onnxruntime")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copy(ROOT / "tests" / "released" / "scene-1.svmplay", "work.svmplay")
    assert len(blocks("python")) == 5
    for code in blocks("python"):
        sys.path_importer_cache.pop(str(tmp_path), None)
        exec(code, {})
        assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*  # (.*)", code, re.MULTILINE)
    del sys.modules["sizes"]

    (data,), (commands,) = blocks("text"), blocks("sh")
    (tmp_path / "data.txt").write_text(data)
    run_shell_lines(commands, tmp_path)
    assert (tmp_path / "predictions.txt").read_text().split() == ["1", "0"]
    assert (tmp_path / "sizes.model.labels").read_text().split() == ["0,large", "1,small"]
