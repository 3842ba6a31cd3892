from pathlib import Path

import pytest


def test_a_formula_may_start_with_a_minus_sign(command):
    params = command("train sample:moons --json --formula -dist").report["params"]
    assert (params["kernel"], params["formula"]) == ("formula", "-dist")


def test_a_map_shows_its_terms_and_their_weights(command):
    Path("xor.csv").write_text("a,b,c\n1,1,yes\n-1,-1,yes\n1,-1,no\n-1,1,no\n")
    words = ["--map", "x1, 2*x1*x2"]
    assert command("train xor.csv --json", words).report["machines"][0]["w"] == pytest.approx(
        [0, 0.5], abs=1e-3
    )
    assert "Map                x1, 2*x1*x2\n" in command("train xor.csv", words).out


def test_each_kernel_overrides_a_scenes(command):
    command("train sample:moons --formula exp(-l1) -o a.svmplay")
    for option, kernel in [("", "formula"), ("--map x1,x2^3", "map"), ("--kernel poly", "poly")]:
        params = command("train a.svmplay --json", option).report["params"]
        assert (params["kernel"], "formula" in params) == (kernel, kernel == "formula")


@pytest.mark.parametrize("verb", ["train", "tune"])
@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ("--formula exp(-gama*dist)", "Did you mean gamma?\n  exp(-gama*dist)\n       ^^^^\n"),
        ("--map=x1,x7", "It has x1 to x2.\n  x1,x7\n     ^^\n"),
        ("--map x1,log(x2)", "must be finite.\n  x1,log(x2)\n     ^^^^^^^\n"),
        ("--map x1 --formula dot", "not both.\n"),
        ("--map x1 --kernel rbf", "not both.\n"),
        ("--formula --json", "expected one argument\n"),
    ],
)
def test_a_mistake_is_shown_at_its_place(command, verb, options, ending):
    done = command(verb, "sample:moons", options)
    assert done.status == 2
    assert done.err.endswith(ending)


def test_a_row_at_which_the_kernel_is_undefined_gets_no_class(command):
    Path("a.csv").write_text("a,c\n1,no\n2,no\n30,yes\n40,yes\n")
    Path("b.csv").write_text("a\n-1\n35\n")
    command("train a.csv --map log(x1) -o m.json")
    done = command("predict m.json b.csv")
    assert [line.strip('"') for line in done.out.splitlines()] == ["", "yes"]
    assert "1 row at which a term of the map is undefined or infinite (line 2)" in done.err
