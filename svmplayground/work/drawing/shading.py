"""Colours each grid point by its class, more strongly the surer the model is."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.outputs import duels_by_class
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


def shade_by_probability(
    P: Floats, negative: int, positive: int, ramps: NDArray[np.uint32]
) -> NDArray[np.uint32]:
    """Of one machine's positive side."""
    return shade_by_sign((2 * P - 1) * _FULL_CONFIDENCE, negative, positive, ramps)


def shade_by_likeliest(
    model: Model, values: Floats, slots: Ints, ramps: NDArray[np.uint32], pause: Pause
) -> NDArray[np.uint32]:
    """The likeliest class, from doubtful where all are as likely to sure at P = 1."""
    image, even = np.empty(values.shape[1:], dtype=np.uint32), 1 / len(slots)
    for row, colours in enumerate(image):
        pause()
        P = model.probabilities_at(values[:, row].T)
        level = ((P.max(axis=1) - even) / (1 - even) * _LEVELS).clip(0, _LEVELS - 1)
        colours[:] = ramps[slots[P.argmax(axis=1)], level.astype(np.intp)]
    return image


def shade_by_winner(
    model: Model, values: Floats, winner: Ints, slots: Ints, ramps: NDArray[np.uint32], pause: Pause
) -> NDArray[np.uint32]:
    """Confidence is the winner's narrowest duel, or its lead over the runner-up."""
    level = _narrowest_duel(model, values, winner, pause) if model.scheme.by_duels else _lead(values, pause)
    level *= _LEVELS / _FULL_CONFIDENCE
    tint = np.clip(level, 0, _LEVELS - 1, out=level).astype(np.intp)
    tint += winner * _LEVELS
    return ramps[slots].take(tint, mode="clip")


def _narrowest_duel(model: Model, values: Floats, winner: Ints, pause: Pause) -> Floats:
    narrowest, own = np.empty(winner.shape), np.empty(winner.shape)
    for index, duels in enumerate(duels_by_class(len(model.classes))):
        pause()
        # It is the positive side against the classes before it, and the negative side against the rest.
        own.fill(-_FULL_CONFIDENCE)
        for machine in duels[index:]:
            np.maximum(own, values[machine], out=own)
        np.negative(own, out=own)
        for machine in duels[:index]:
            np.minimum(own, values[machine], out=own)
        np.copyto(narrowest, own, where=winner == index)
    return narrowest


def _lead(values: Floats, pause: Pause) -> Floats:
    first, second = np.maximum(values[0], values[1]), np.minimum(values[0], values[1])
    for f in values[2:]:
        pause()
        np.maximum(second, np.minimum(first, f), out=second)
        np.maximum(first, f, out=first)
    return np.subtract(first, second, out=first)


def plain(colour: Colour) -> np.uint32:
    return np.uint32(0xFF000000 | colour[0] << 16 | colour[1] << 8 | colour[2])


@lru_cache(maxsize=8)
def colour_ramps(background: Colour, colours: tuple[Colour, ...], classes: int) -> NDArray[np.uint32]:
    """For each class slot, and last for “the rest”, its tints from doubtful to sure."""
    hues = np.array([colours[slot % len(colours)] for slot in range(classes)] + [_NEUTRAL], dtype=float)
    strength = 0.11 + 0.23 * np.sin(np.linspace(0, np.pi / 2, _LEVELS))
    strength *= 0.75 if sum(background) < 384 else 1.0  # on a dark ground a strong tint turns muddy
    mixed = np.rint(background + (hues[:, None, :] - background) * strength[:, None]).astype(np.uint32)
    return (0xFF000000 | mixed[..., 0] << 16 | mixed[..., 1] << 8 | mixed[..., 2]).astype(np.uint32)
