"""How far a search has got, by the solver's pauses, which count work."""

from typing import NamedTuple

import numpy as np


class Progress(NamedTuple):
    share: float = 0.0  # from 0 to 1; it never falls
    seconds_left: float | None = None  # None until there is enough to go by


class Workload:
    """The folds of one γ cost about the same, so the first to end tells what the others will take."""

    def __init__(self, gammas: int, folds: int, first_guess: float) -> None:
        # Each entry is written by its own path's thread alone.
        self.spent = [[0] * folds for _ in range(gammas)]
        self.ended = [[False] * folds for _ in range(gammas)]
        self._first_guess = first_guess
        self._share = self._done = 0.0

    def progress(self, seconds: float) -> Progress:
        """After so many seconds of work. A new estimate changes the share's pace, so it never jumps back."""
        ended, spent = np.array(self.ended), np.array(self.spent)
        finished = (spent * ended).max(axis=1)
        known = ended.any(axis=1)
        usual = (finished.sum() + self._first_guess) / (known.sum() + 1)
        expected = np.where(known, finished, np.maximum(usual, 1.5 * spent.max(axis=1)))
        left = float(np.maximum(expected[:, None] - spent, 1 + spent / 10)[~ended].sum())
        done = float(spent.sum())
        step, self._done = done - self._done, done
        self._share = self._share + (1 - self._share) * step / (step + left) if left else 1.0
        return Progress(self._share, seconds * left / done if done and seconds > 1 else None)
