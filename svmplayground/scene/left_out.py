"""What the rows that a gap keeps out cost each class, and how to keep them."""

import numpy as np

from svmplayground.arrays import Bools
from svmplayground.scene.cells import Cells
from svmplayground.svm.encoding.preparation import GAP

HOW_TO_KEEP = "fill the gaps (--missing fill)"
_MOST_NAMED = 8


def losses(label: Cells | None, dropped: Bools, fillable: Bools) -> list[str]:
    """Sentences. `fillable` are the dropped rows that lack nothing but features."""
    sentences = _by_class(label, dropped) if label else []
    if count := int(fillable.sum()):
        which = f"{count:,} of them" if count < dropped.sum() else "it" if count == 1 else "them"
        sentences.append(f"To keep {which}, {HOW_TO_KEEP}.")
    return sentences


def _by_class(label: Cells, dropped: Bools) -> list[str]:
    label = label.as_text()
    names, codes = label.levels or (), label.values.astype(np.int64)
    had, lost = (np.bincount(own, minlength=len(names)) for own in (codes, codes[dropped]))
    worst_first = [k for k in np.argsort(-lost / had, kind="stable") if lost[k] and names[k] != GAP]
    sentences = []
    if worst_first:
        shares = [f'{lost[k]:,} of {had[k]:,} "{names[k]}"' for k in worst_first]
        more = f" and {len(shares) - _MOST_NAMED} more" * (len(shares) > _MOST_NAMED)
        sentences.append(f"By class: {', '.join(shares[:_MOST_NAMED])}{more}.")
    if gone := [f'"{names[k]}"' for k in worst_first if lost[k] == had[k]]:
        sentences.append(
            f"No row is left of the {'class' if len(gone) == 1 else 'classes'} {', '.join(gone)}."
        )
    return sentences
