"""Pieces of generated Python. Names reach it only through `repr`, so they stay text."""

import ast
import inspect
import re
from collections.abc import Callable, Sequence
from functools import cache
from string import Template
from typing import Any

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.assets import resource
from svmplayground.svm.base.outcome import Pause, pausing
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import Levels, Number
from svmplayground.svm.encoding.readings import PLAIN, Readings
from svmplayground.svm.encoding.words import words_of
from svmplayground.tables.cells import reading as cells


def from_template(name: str, **pieces: object) -> str:
    return Template(resource("templates", name).read_text(encoding="utf-8")).substitute(pieces)


@cache
def standalone_source(*functions: Callable[..., Any]) -> str:
    """These functions with the functions, constants and modules that they use, so that no rule is written twice."""
    imports, constants, definitions = set(), {}, {}
    waiting = list(functions)
    for function in waiting:
        tree = ast.parse(inspect.getsource(function))
        for node in ast.walk(tree):  # annotations would need our own types
            if isinstance(node, ast.arg):
                node.annotation = None
            elif isinstance(node, ast.FunctionDef):
                node.returns = None
        definitions[function.__name__] = ast.unparse(tree)
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for name in sorted(used.intersection(function.__globals__) - {"np"}):
            value = function.__globals__[name]
            if inspect.ismodule(value):
                imports.add(name)
            elif inspect.isfunction(value):
                waiting += [value] * (value not in waiting)
            else:
                constants[name] = _constant_source(value)
    imports |= {"re" for value in constants.values() if "re.compile" in value}
    head = [f"import {name}" for name in sorted(imports)]
    head += ["", *(f"{name} = {value}" for name, value in constants.items())]
    return "\n\n\n".join(["\n".join(head), *definitions.values()]).lstrip()


def _constant_source(value: Any) -> str:
    if isinstance(value, re.Pattern):  # its repr is cut short
        return f"re.compile({value.pattern!r}, {value.flags})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_constant_source(own)}" for key, own in value.items()) + "}"
    return f"set({sorted(value)})" if isinstance(value, set | frozenset) else repr(value)


def table_source(rows: np.ndarray, pause: Pause = lambda: None) -> str:
    """An expression for a matrix. Python reads a block of text far faster than as many literals."""
    lines = "".join(" ".join(map(repr, row.tolist())) + "\n" for row in pausing(rows, pause))
    return f'np.array("""\n{lines}""".split(), dtype=float).reshape(-1, {rows.shape[1]})'


def needs_reader(encoder: Encoder, readings: Readings) -> bool:
    """Whether generated code must read cells one by one, and cannot take X as a matrix of numbers."""
    return bool(encoder.columns) or any(own.needs_reader for own in readings)


def encoder_source(
    encoder: Encoder,
    features: Sequence[str],
    by_name: bool,
    constant: str,
    readings: Readings,
    limits: tuple[Floats, Floats] | None,
    fills: Floats | None = None,
) -> str:
    """Return the source of `prepared(X)`. `constant` is what the code around it calls the list of features."""
    lines = []
    plain = [
        Number(None if fills is None or np.isnan(fills[at]) else float(fills[at]))
        for at in range(len(features))
    ]
    for at, (column, name) in enumerate(zip(encoder.columns or plain, features, strict=True)):
        if column.width:
            scaling = float(encoder.shift[at]), float(encoder.spread[at])
            read, *rest = column.python_source(
                f"columns[{at}]", name, *scaling, readings[at] if readings else PLAIN
            )
            if limits and np.isfinite(limits[0][at]):
                rest.insert(
                    0,
                    f"x = x.clip({float(limits[0][at])!r}, {float(limits[1][at])!r})  # the days trained on",
                )
            lines += [read, *rest]
    return from_template(
        "prepared_sparse.py.txt" if encoder.is_sparse else "prepared.py.txt",
        table=f"in_order(X, {constant})" if by_name else "X",
        features=constant,
        columns="\n    ".join(lines or ["made.append(np.zeros(len(columns[0])))"]),
        readers=standalone_source(
            cells.in_order,
            cells.columns_of,
            cells.numbers_in,
            cells.positions_in,
            *[words_of] * encoder.is_sparse,
        ),
    )


def as_cells(X: Floats, levels: Levels) -> list[list[Any]]:
    """Rows as a user would write them: with their texts, and None for a numeric gap."""

    def cell(value: float, own: tuple[str, ...] | None) -> Any:
        if own is None:
            return value if value == value else None
        return own[round(value)] if 0 <= round(value) < len(own) else ""

    return [list(map(cell, row, levels)) for row in X.tolist()]
