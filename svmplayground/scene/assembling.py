"""Makes points of a table's rows, given the role of each column. A file and a change of roles both come this way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmplayground.arrays import Bools
from svmplayground.errors import InputError
from svmplayground.notes import Note, Remedy
from svmplayground.phrases import counted, listed, on_lines, quoted
from svmplayground.scene.cells import SPARE_ROLES, Cells, Role
from svmplayground.scene.dataset import FIRST_CLASSES, Dataset
from svmplayground.scene.origin import HELD_OUT, Origin, Rows
from svmplayground.svm.encoding.preparation import GAP, MOST_INDICATORS

FILL = Remedy("Fill the gaps to keep them", {"missing": "fill"})


def assembled(
    rows: Rows,
    origin: Origin,
    like: Dataset,
    missing: str,
    target: str | None,
    features: Sequence[str] = (),
    row_word: str = "line",
) -> tuple[Dataset, list[Note]]:
    """Return the complete rows as points, with the others set aside, and the notes on them.

    `like` gives the naming of the columns, and the classes' colours. `features` puts those first, in this order.
    """
    kept, notes = complete_rows(rows, missing, target, row_word)
    aside, rows = (None, rows) if kept.all() else (rows.taken(~kept), rows.taken(kept))

    def having(*roles: Role) -> list[Cells]:
        return [own for own in rows.columns if own.role in roles]

    place = {name: at for at, name in enumerate(features)}
    inputs = sorted(having(Role.FEATURE), key=lambda own: place.get(own.name, len(place)))
    inputs = [own if own.levels is None else own.as_text() for own in inputs]
    label, weights = (next(iter(having(role)), None) for role in (Role.LABEL, Role.WEIGHT))
    if weights and len(rows) and not weights.values[~rows.held_out].any():
        which = "complete row" if aside else "row"
        raise InputError(
            f"Every {which} has the weight 0 in column {quoted(weights.name)}, so there is nothing to train on."
        )
    label, label_name = label and label.as_text(), label.name if label else None
    if label and like.has_classes and label.name == like.label_column:
        label, label_name = (
            Cells("", Role.LABEL, np.empty(0), like.class_names).joined(label),
            like.label_name,
        )
    data = Dataset.of(
        np.column_stack([own.values for own in inputs]),
        label.values if label else np.zeros(len(rows)),
        (label.levels if label else None) or FIRST_CLASSES,
        [own.name for own in inputs],
        label_name,
        like.named_features,
        like.index_base,
        weights.values if weights else None,
        weights.name if weights else None,
        tuple(own.levels for own in inputs),
        tuple(own.reading for own in inputs),
    )
    notes += [
        Note(
            "many_values",
            f"Column {quoted(own.name)} has {len(own.levels):,} values, "
            f"so only its {MOST_INDICATORS} commonest get indicators.",
        )
        for own in inputs
        if own.kind == "text" and own.levels and len(own.levels) > MOST_INDICATORS
    ]
    origin = replace(
        origin, points=Rows(rows.numbers, rows.edits & ~HELD_OUT, tuple(having(*SPARE_ROLES))), aside=aside
    )
    at = None if target is None else data.feature_names.index(target)
    return replace(
        data, held_out=rows.held_out, origin=origin, has_classes=label is not None, target=at
    ), notes


def complete_rows(
    rows: Rows, missing: str, target: str | None, row_word: str, is_blank: Bools | None = None
) -> tuple[Bools, list[Note]]:
    """Return which rows can be points, and a note on the others. A gap in a text feature is one more value."""
    is_real = np.ones(len(rows), dtype=bool) if is_blank is None else ~is_blank
    lacking, unfillable, causes = ~is_real, ~is_real, []
    for own in sorted(rows.columns, key=lambda column: -column.gaps):
        is_needed = own.role in (Role.LABEL, Role.WEIGHT) or own.name == target
        is_dropped = missing == "drop" and own.role is Role.FEATURE and own.levels is None
        if (is_needed or is_dropped) and (numbers := np.abs(rows.numbers[own.is_gap & is_real]).tolist()):
            lacking, unfillable = lacking | own.is_gap, unfillable | (own.is_gap & is_needed)
            where = f" ({on_lines(numbers, row_word)})" if all(numbers) else ""
            causes.append(f"{len(numbers):,} in {quoted(own.name)}{where}")
    remedies = [FILL] if (lacking & ~unfillable).any() else []
    if lacking.all() and len(rows):
        raise InputError(f"No row is complete. Values are missing: {listed(causes) or 'all'}.", *remedies)
    if not causes:
        return ~lacking, []
    label = next((own.taken(is_real) for own in rows.columns if own.role is Role.LABEL), None)
    sentences = [
        f"Left out {counted(int((lacking & is_real).sum()), 'row')} with a missing value: {listed(causes)}.",
        *(_by_class(label, lacking[is_real]) if label else ()),
    ]
    return ~lacking, [Note("left_out_rows", " ".join(sentences), next(iter(remedies), None))]


def _by_class(label: Cells, dropped: Bools) -> list[str]:
    """Say what the dropped rows cost each class."""
    label = label.as_text()
    names, codes = label.levels or (), label.values.astype(np.int64)
    had, lost = (np.bincount(own, minlength=len(names)) for own in (codes, codes[dropped]))
    worst_first = [k for k in np.argsort(-lost / had, kind="stable") if lost[k] and names[k] != GAP]
    sentences = []
    if worst_first:
        shares = [f'{lost[k]:,} of {had[k]:,} "{names[k]}"' for k in worst_first]
        sentences.append(f"By class: {listed(shares)}.")
    if gone := [f'"{names[k]}"' for k in worst_first if lost[k] == had[k]]:
        sentences.append(
            f"No row is left of the {'class' if len(gone) == 1 else 'classes'} {', '.join(gone)}."
        )
    return sentences
