import re
import shlex

from tests.paths import ROOT

MANUAL = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def examples(language):
    found = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    assert found
    return found


def test_the_shell_examples_run(command):
    for line in "".join(examples("sh")).splitlines():
        if " render " not in line:  # it starts Qt, so it is tested in a process of its own
            assert command(shlex.split(line)[1:]).status == 0, line


def test_every_flag_is_described(command):
    helps = "".join(command(name, "--help").out for name in ("train", "tune", "predict", "render"))
    flags = set(re.findall(r"^  (--?[\w-]+)", helps, re.MULTILINE)) - {"-h"}
    assert len(flags) > 15
    assert {flag for flag in flags if f"`{flag}" not in MANUAL} == set()
