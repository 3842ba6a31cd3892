"""The words, or the columns of sparse rows, that pull f most each way."""

from typing import NamedTuple, cast

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.sparse import SparseRows, csr
from svmplayground.svm.encoding.sparse_columns import SparseColumn
from svmplayground.svm.insight.reasons import typical_row
from svmplayground.svm.models.model import Model

_SHORTLIST = 5  # times as many as are wanted, by the linear part of their pull


class Pull(NamedTuple):
    name: str
    amount: float


def telling_words(model: Model, machine: int, count: int) -> tuple[list[Pull], list[Pull]]:
    """Return the words that raise f most, and those that lower it most, the strongest first.

    A word's pull is how far f moves when an empty text becomes that word alone. Under the linear kernel it is its w.
    """
    encoder, own = model.encoder, model.machines[machine]
    is_word = np.repeat(
        [isinstance(column, SparseColumn) for column in encoder.columns], np.diff(encoder.starts)
    )
    linear = model.weights_of(own)
    ranked = np.flatnonzero(is_word)[np.argsort(linear[: len(is_word)][is_word], kind="stable")]
    places = np.union1d(ranked[: _SHORTLIST * count], ranked[-_SHORTLIST * count :])
    pulls = linear[places] if model.kernel.has_weights else _moves(model.alone(machine), places)
    found = [
        Pull(model.encoded_names[places[at]], float(pulls[at]))
        for at in np.argsort(-np.abs(pulls), kind="stable")
    ]
    up, down = [pull for pull in found if pull.amount > 0], [pull for pull in found if pull.amount < 0]
    return up[:count], down[
        : count * model.params.task.has_truth
    ]  # every rare word pulls alike towards outlier


def _moves(model: Model, places: np.ndarray) -> Floats:
    count = len(places)
    empty = cast(SparseRows, model.encoded(np.tile(typical_row(model), (count + 1, 1)))).matrix
    alone = csr((np.ones(count), (np.arange(count), places)), empty.shape)
    f = model.terms.values(cast(Floats, SparseRows(csr(empty + alone))))[0]
    return np.asarray(f[:-1] - f[-1])
