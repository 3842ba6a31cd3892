"""A Python caller's data frame or mixed rows as a table of numbers. No data frame library is imported."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.formats.cells import (
    column_names,
    columns_of,
    in_order,
    number_of,
    numbers_in,
    positions_in,
    text_of,
)
from svmplayground.svm.base.inputs import NotNumbersError, checked_points
from svmplayground.svm.encoding.preparation import GAP, MOST_INDICATORS, UNSEEN, Levels
from svmplayground.svm.models.model import Model

_CATEGORY_TYPES = ("category", "Categorical", "Enum")  # as pandas and polars call them


class Features(NamedTuple):
    X: Floats  # not shared with the caller
    names: tuple[str, ...] | None
    levels: Levels = ()
    notes: tuple[str, ...] = ()


def training_features(X: Any, text: str | None, missing: str | None) -> Features:
    """`text` and `missing` are `fit`'s. Numeric gaps that `missing` allows are left as NaN."""
    names = column_names(X)
    categories = _categories(X) if text == "encode" else set()
    if not categories:
        with suppress(NotNumbersError):
            return Features(checked_points(X, gaps=missing is not None).copy(), names)
    with _as_input_errors():
        return _mixed_features(columns_of(X), names, categories, text, missing)


def rows_to_predict(X: Any, model: Model) -> tuple[Floats, list[str]]:
    """In the model's columns, with what the caller should be told."""
    features, encoder, notes = model.feature_names, model.encoder, []
    with _as_input_errors():
        if model.named_features:
            X = in_order(X, features)
            if (names := column_names(X)) and names != features:
                lacking = next(name for name in features if name not in names)
                notes.append(f"X has no column {lacking!r}, so its columns were taken by position.")
        if all(levels is None for levels in encoder.levels):
            with suppress(NotNumbersError):
                return checked_points(X, len(features), encoder.fills_gaps), notes
        columns = columns_of(X, len(features))
        points = np.full((len(columns[0]), len(columns)), np.nan)
        for at, (cells, name) in enumerate(zip(columns, features, strict=True)):
            own = encoder.columns[at] if encoder.columns else None
            if own and own.levels is not None:
                points[:, at] = positions_in(cells, own.levels)
            elif not own or own.width:
                points[:, at] = numbers_in(cells, name, encoder.fills_gaps)
    for at, unseen in enumerate(encoder.unseen(points).T):
        if unseen.any() and encoder.columns[at].width:
            notes.append(_unseen_note(features[at], columns[at][unseen]))
    return points, notes


def _mixed_features(
    columns: list[np.ndarray],
    names: tuple[str, ...] | None,
    categories: set[int],
    text: str | None,
    missing: str | None,
) -> Features:
    kept: dict[str, tuple[np.ndarray, tuple[str, ...] | None]] = {}
    notes = []
    for at, cells in enumerate(columns):
        name = names[at] if names else str(at + 1)
        if at not in categories and (word := _first_word(cells)) is None:
            kept[name] = numbers_in(cells, name, missing is not None), None
            continue
        if text is None:
            raise InputError(
                f"X must hold real numbers, but column {name!r} has text such as {word!r}. "
                'Pass text="encode" to use such columns, or text="drop" to leave them out.'
            )
        words = [text_of(cell) for cell in cells]
        levels = tuple(sorted(set(words)))
        if text == "drop":
            notes.append(f'Left out column {name!r}, which is text; text="encode" keeps it.')
        elif len(levels) > MOST_INDICATORS and at not in categories:
            notes.append(
                f"Left out column {name!r}, which has {len(levels):,} values, over {MOST_INDICATORS}. "
                f"As a data frame's categorical column, its {MOST_INDICATORS} commonest are used."
            )
        else:
            codes = {level: code for code, level in enumerate(levels)}
            kept[name] = np.array([codes[word] for word in words]), levels
            continue
        if not names:  # it holds its place, so that rows of the same shape can be predicted
            kept[name] = np.full(len(cells), UNSEEN), ()
    values, by_column = [own[0] for own in kept.values()], tuple(own[1] for own in kept.values())
    if all(own == () for own in by_column):
        raise InputError(f"No column is left to train on. {notes[0]}")
    return Features(
        np.column_stack(values).astype(np.float64, order="C"),
        tuple(kept) if names else None,
        by_column if any(own is not None for own in by_column) else (),
        tuple(notes),
    )


def _first_word(cells: np.ndarray) -> str | None:
    """The first cell that is neither a number nor a gap."""
    if cells.dtype.kind in "biuf":
        return None
    return next((text_of(cell) for cell in cells if number_of(cell) is None), None)


def _categories(X: Any) -> set[int]:
    """The columns that a data frame declares to be categories, even if they hold numbers."""
    return {at for at, kind in enumerate(getattr(X, "dtypes", ())) if str(kind).startswith(_CATEGORY_TYPES)}


def _unseen_note(name: str, cells: np.ndarray) -> str:
    first = text_of(cells[0])
    return (
        f"Column {name!r} has a value not seen in training in {len(cells):,} row{'s' * (len(cells) > 1)}, such as "
        f"{'a gap' if first == GAP else repr(first)}. Its indicators are all 0 there."
    )


@contextmanager
def _as_input_errors() -> Iterator[None]:
    """The cell readers raise plain ValueError, as they must in an export."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None
