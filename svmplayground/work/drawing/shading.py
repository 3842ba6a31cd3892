"""Colours each grid point by its class, more strongly the surer the model is."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.model import Model
from svmplayground.work.drawing.frame import Colour

_LEVELS = 128
_FULL_CONFIDENCE = 2.5
_NEUTRAL = (128, 132, 140)


def shade_by_sign(f: Floats, negative: int, positive: int, ramps: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """One machine, whose sides have these slots."""
    both = np.concatenate([ramps[negative, ::-1], ramps[positive]])
    level = f * (_LEVELS / _FULL_CONFIDENCE)
    level += _LEVELS
    return both.take(np.clip(level, 0, 2 * _LEVELS - 1, out=level).astype(np.intp))


def shade_by_winner(
    model: Model, values: Floats, winner: Ints, slots: Ints, ramps: NDArray[np.uint32]
) -> NDArray[np.uint32]:
    """Confidence is the winner's narrowest duel, or its lead over the runner-up."""
    confidence = np.full(winner.shape, _FULL_CONFIDENCE)
    top = None if model.scheme.by_duels else values.max(axis=0)
    for machine, f in zip(model.machines, values, strict=True):
        if top is None:
            np.minimum(confidence, f, out=confidence, where=winner == machine.positive)
            np.minimum(confidence, -f, out=confidence, where=winner == machine.negative)
        else:
            np.minimum(confidence, top - f, out=confidence, where=winner != machine.positive)
    level = np.clip(confidence * (_LEVELS / _FULL_CONFIDENCE), 0, _LEVELS - 1).astype(np.intp)
    return ramps[slots].take(winner * _LEVELS + level)


@lru_cache(maxsize=8)
def colour_ramps(background: Colour, colours: tuple[Colour, ...], classes: int) -> NDArray[np.uint32]:
    """For each class slot, and last for “the rest”, its tints from doubtful to sure."""
    hues = np.array([colours[slot % len(colours)] for slot in range(classes)] + [_NEUTRAL], dtype=float)
    strength = 0.11 + 0.23 * np.sin(np.linspace(0, np.pi / 2, _LEVELS))
    strength *= 0.75 if sum(background) < 384 else 1.0  # on a dark ground a strong tint turns muddy
    mixed = np.rint(background + (hues[:, None, :] - background) * strength[:, None]).astype(np.uint32)
    return (0xFF000000 | mixed[..., 0] << 16 | mixed[..., 1] << 8 | mixed[..., 2]).astype(np.uint32)
