"""Finds a model's features in another file."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import cast

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import counted, listed, quoted
from svmplayground.svm.base.sparse import csr
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.encoding.readings import PLAIN
from svmplayground.svm.encoding.sparse_columns import Sparse, Words
from svmplayground.svm.encoding.sparse_levels import Pairs, Sentences, SparseLevels
from svmplayground.svm.models.model import Model
from svmplayground.tables.cells.reading import places_by_name
from svmplayground.tables.columns.sparse import sparse_column
from svmplayground.tables.columns.table import Column, Kind, ReadOptions, Table
from svmplayground.tables.matching.as_trained import all_as_trained, surprises
from svmplayground.tables.matching.by_position import Signature, places_by_position, positions_of
from svmplayground.tables.roles.as_cells import coded
from svmplayground.tables.roles.features import stray_text
from svmplayground.tables.roles.lookup import no_such_column


def options_for(wanted: Signature) -> ReadOptions:
    """Return how to read rows for a model, whose names may be years or other numbers that would pass for data."""
    marks = Counter(own.decimal for own in wanted.readings if own.decimal).most_common(1)
    shared_gaps = set.intersection(
        *(set(own.gaps) for own in wanted.readings or [PLAIN])
    )  # a label has them too
    return ReadOptions(
        expected_names=frozenset(wanted.names if wanted.named else ()),
        gaps=tuple(sorted(shared_gaps)),
        expected_decimal=marks[0][0] if marks else "",
        expects_one_text=[*map(type, wanted.levels)] == [Sentences],
        sparse=any(isinstance(own, Pairs) for own in wanted.levels),
        purpose="test",
    )


def feature_values(columns: list[Column], levels: Levels) -> tuple[list[Floats], Levels]:
    """Each column as a dataset holds it, and the levels with any new texts appended."""
    pairs = [
        (column.values, None) if known is None else coded(column, known)
        for column, known in zip_longest(columns, levels)
    ]
    return [values for values, _ in pairs], tuple(own for _, own in pairs) if levels else ()


def unseen_values(X: Floats, names: Sequence[str], levels: Levels, encoder: Encoder) -> list[Note]:
    """Return the warnings on what the rows hold and the training rows did not."""
    if not any(levels):
        return []
    notes = _unseen_categories(X, names, levels, encoder)
    for at, column in enumerate(encoder.reading(levels).columns):
        if isinstance(column, Words) and (count := int((np.diff(column.rows(X[:, at]).indptr) == 0).sum())):
            rows = counted(count, "row has", "rows have")
            notes.append(
                Note("unseen_values", f"{rows} no word in {quoted(names[at])} that the model knows.")
            )
        if isinstance(column, Sparse) and (
            extra := len(np.unique(column.levels.matrix[:, column.width :].indices))
        ):
            notes.append(
                Note(
                    "extra_features",
                    f"Ignored {counted(extra, 'feature')} that the training data does not have.",
                )
            )
    return notes


def _unseen_categories(X: Floats, names: Sequence[str], levels: Levels, encoder: Encoder) -> list[Note]:
    unseen, places = encoder.unseen(X), []
    for at in np.flatnonzero(unseen.any(axis=0) & np.array([own != () for own in levels])).tolist():
        texts = [(levels[at] or ())[int(code)] for code in np.unique(X[unseen[:, at], at])]
        shown = [quoted(text) if text else "a gap" for text in texts]
        places.append(f"{unseen[:, at].sum():,} in {quoted(names[at])} ({listed(shown, 3)})")
    if not places:
        return []
    rows = counted(int(unseen.any(axis=1).sum()), "row has", "rows have")
    sentence = (
        f"{rows} a value unseen in training, which sets none of its column's indicators: {listed(places)}."
    )
    return [Note("unseen_values", sentence)]


def matching_columns(table: Table, wanted: Signature, takes_days: bool = False) -> list[Column]:
    """Return the table's column for each feature: by name wherever both sides have names, and else by position."""
    names, present = wanted.names, {column.name for column in table.columns}
    if table.format == "libsvm" and table.columns[0].kind == Kind.SPARSE and len(names) == 1:
        return [_from_index(table, 1 if wanted.index_base is None else wanted.index_base)]
    if table.format == "libsvm":
        return _in_libsvm(table, len(names), [] if wanted.named else positions_of(names), wanted.index_base)
    # Our positions count from 1, so a header that counts from 0, as pandas writes it, does not hold them.
    if table.named and (wanted.named or (present.issuperset(names) and "0" not in present)):
        places = places_by_name([column.name for column in table.columns], names)
        if absent := [name for name, at in zip(names, places, strict=True) if at is None]:
            raise no_such_column(table, absent)
        columns = [table.columns[at] for at in places if at is not None]
    elif (
        [*map(type, wanted.levels)] == [Sentences] and (texts := _columns_of_text(table)) and len(texts) == 1
    ):
        columns = texts
    else:
        indices = places_by_position(table, wanted)
        columns = [table.columns[i] if i < len(table.columns) else _constant(table, np.nan) for i in indices]
    return all_as_trained(table, columns, wanted, takes_days)


def rows_for(model: Model, table: Table, takes_days: bool = False) -> tuple[Model, Floats, list[Note]]:
    """Return a model that knows the table's texts, the rows with NaN for an unfilled gap, and the warnings."""
    columns = matching_columns(table, Signature.of(model), takes_days)
    known = tuple(type(own)() if isinstance(own, SparseLevels) else own for own in model.encoder.levels)
    values, levels = feature_values(columns, known)
    model = model.reading(levels)
    X = model.filled(np.column_stack(values))
    notes = unseen_values(X[~table.blank], model.feature_names, levels, model.encoder) if any(levels) else []
    has_blanks = table.blank.any() and table.format != "frame"  # in a frame they too get an answer
    notes += surprises(model, [own[~table.blank] for own in values] if has_blanks else values)
    if table.named and not model.named_features:
        sentence = "The model's features have no names, so the columns were taken in their order."
        notes.insert(0, Note("by_position", sentence))
    for at, column in enumerate(columns):
        notes += [] if model.encoder.is_text(at) else stray_text(table, column, np.isnan(column.values))
    return model, X, notes


def _columns_of_text(table: Table) -> list[Column]:
    return [own for own in table.columns if not own.numeric and any(" " in word for word in own.words[:100])]


def _constant(table: Table, value: float) -> Column:
    return Column("", Kind.NUMBER, np.full(table.n_rows, value))


def _from_index(table: Table, base: int) -> Column:
    """Return a LIBSVM file's sparse rows, counted from the training file's first index."""
    column = table.columns[0]
    if base == table.options.index_base:
        return column
    if base:
        raise InputError(
            f"{table.source}: A feature has index 0, but the training data's indices start at 1."
        )
    rows = cast(Pairs, column.words).matrix[column.codes]
    return sparse_column(csr((rows.data, rows.indices + 1, rows.indptr), (rows.shape[0], rows.shape[1] + 1)))


def _in_libsvm(table: Table, count: int, positions: list[int], base: int | None) -> list[Column]:
    present = table.columns[: table.fixed_label]
    shift = 0 if base is None else base - (table.options.index_base or 0)
    if shift > 0 and present[0].values.any():
        raise InputError(
            f"{table.source}: A feature has index 0, but the training data's indices start at 1."
        )
    if base is None and len(present) > count:
        raise InputError(f"{table.source}: The rows have {len(present)} features, but the model has {count}.")
    wanted = [
        position + shift for position in (positions if positions and base is not None else range(count))
    ]
    zeros = _constant(table, 0.0)
    return [present[index] if 0 <= index < len(present) else zeros for index in wanted]
