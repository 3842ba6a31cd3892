"""When a larger C at one γ is not worth its cost, judged by one fold's scores so far."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from svmplayground.arrays import Ints

_FEWEST_ROWS = 200  # held out; a score on fewer says too little
_LEAST_GAP = 0.05


def is_hopeless(scores: Sequence[float], truth: Ints, training_score: Callable[[], float]) -> bool:
    """`scores` are the accuracies on `truth` at each C so far.

    A model that is merely too smooth scores badly on its training rows too, and a larger C may cure it.
    """
    if len(scores) < 3 or len(truth) < _FEWEST_ROWS:
        return False
    score = scores[-1]
    error = math.sqrt(max(score * (1 - score), 0.01) / len(truth))
    rising = score > min(scores[-3:-1]) + 2 * error
    at_chance = score < np.bincount(truth).max() / len(truth) + 2 * error
    past_its_peak = score < max(scores) - 3 * error
    if rising or not (at_chance or past_its_peak):
        return False
    return training_score() - score > max(_LEAST_GAP, 4 * error)
