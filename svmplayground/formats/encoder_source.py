"""An encoder that prepares columns, as generated Python that needs only numpy."""

from collections.abc import Sequence
from typing import Any

from svmplayground.arrays import Floats
from svmplayground.formats.source_code import from_template, standalone_source
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.tables.cells import reading as cells


def encoder_source(encoder: Encoder, features: Sequence[str], by_name: bool, constant: str) -> str:
    """Defines `prepared(X)`. `constant` is what the code around it calls the list of features."""
    lines = []
    for at, (column, name) in enumerate(zip(encoder.columns, features, strict=True)):
        if column.width:
            scaling = float(encoder.shift[at]), float(encoder.spread[at])
            lines += column.python_source(f"columns[{at}]", name, *scaling)
    return from_template(
        "prepared.py.txt",
        table=f"in_order(X, {constant})" if by_name else "X",
        features=constant,
        columns="\n    ".join(lines or ["made.append(np.zeros(len(columns[0])))"]),
        readers=standalone_source(cells.in_order, cells.columns_of, cells.numbers_in, cells.positions_in),
    )


def as_cells(X: Floats, levels: Levels) -> list[list[Any]]:
    """Rows as a user would write them: with their texts, and None for a numeric gap."""

    def cell(value: float, own: tuple[str, ...] | None) -> Any:
        if own is None:
            return value if value == value else None
        return own[round(value)] if 0 <= round(value) < len(own) else ""

    return [list(map(cell, row, levels)) for row in X.tolist()]
