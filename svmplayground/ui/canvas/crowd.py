"""Which markers are drawn where rows overlap, and in which order.

Rows on one spot get one marker, of the class that has most of them. Where markers overlap, those of the class that has
most rows around go on top. Anything else is settled by a scrambled code of the place, never by class or row order.
"""

import numpy as np
from PySide6.QtCore import QRectF

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.scene.dataset import Dataset

_SPOT = 3  # pixels: in a thinned crowd a square this wide is one spot. Otherwise a spot is exactly one place.
_TABLE_A_KEY = 40  # where keys are sparser than this, sorting them is quicker than a table
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9], dtype=np.uint64)
_HALF = np.uint64(32)
_ROW_BITS = 26


def place_codes(places: Floats) -> Ints:
    """The same for equal places, and otherwise as good as random. They have 62 bits."""
    x, y = (places + 0.0).view(np.uint64).T  # adding makes −0 and 0 one place
    code = (x ^ x >> _HALF) * _MIXERS[0]
    code = (code ^ code >> _HALF ^ y) * _MIXERS[1]
    return ((code ^ code >> _HALF) * _MIXERS[0] >> np.uint64(2)).view(np.int64)


class Crowd:
    """Its spots are numbered. A team is the rows of one class on one spot. `faded` classes give way to all others."""

    def __init__(
        self,
        pixels: Floats,
        codes: Ints,
        visible: Bools,
        area: QRectF,
        data: Dataset,
        radius: float,
        faded: tuple[int, ...],
        thinned: bool,
    ) -> None:
        self._area, self._classes = area, len(data.class_names)
        shown: Ints | slice = slice(None) if visible.all() else np.flatnonzero(visible)
        own_codes = codes[shown]
        keys, most_keys = self._squares(pixels[shown], _SPOT) if thinned else (own_codes >> 7, 1 << 55)
        keys *= self._classes
        keys += data.y[shown]
        teams, team = _numbered(keys, most_keys * self._classes)
        self._members = np.bincount(team)
        self._team_of = np.full(len(visible), -1)
        self._team_of[shown] = team
        # A training point stands for its team before a test point does. The row only rides along in the rank.
        rank = own_codes & -1 << _ROW_BITS
        rank |= np.arange(len(visible))[shown]
        rank[data.held_out[shown]] -= 1 << 62
        rows = _largest(team, len(teams), rank) & (1 << _ROW_BITS) - 1
        squares, self._y = teams // self._classes, data.y[rows]
        self._spot = spot = (np.diff(squares, prepend=squares[:1]) > 0).astype(np.int64).cumsum()
        count = int(spot.max(initial=-1)) + 1

        is_faded = np.zeros(self._classes, dtype=bool)
        is_faded[list(faded)] = True
        strength, leader = np.where(is_faded[self._y], 0, self._members), np.arange(count)
        if count < len(teams):  # where classes tie at one place, its code draws lots
            place = codes[rows] >> 33
            claim = strength << 36 | place << 7 | (place + self._y * (2 * (place >> 7) + 1)) & 127
            first = np.flatnonzero(claim == _largest(spot, count, claim)[spot])
            leader[spot[first]] = first
        self._leads = np.append(strength == strength[leader][spot], False)
        self.rows: Ints = rows[leader]  # the one that stands for each spot
        self.pixels: Floats = pixels.take(self.rows, 0)
        leading_codes = codes[self.rows]
        # The rows in each marker's very place.
        self.sizes: Ints = np.bincount(spot, self._members).astype(np.int64)
        if thinned:
            self.sizes[spot[team[own_codes != leading_codes[spot][team]]]] = 1
        self.has_piles = bool(self.sizes.max(initial=0) > 1)

        patch, patches = self._squares(self.pixels, 3 * radius)
        side = patch * self._classes + self._y[leader]
        if patches * self._classes > _TABLE_A_KEY * count:
            side = np.unique(side, return_inverse=True)[1]
        around = np.bincount(side, strength[leader]).astype(np.int64)[side]
        layer = (around == _largest(patch, patches, around)[patch]).astype(np.int64) + (around > 0)
        # So few bits sort in linear time, and leave the spots of each turn in the order of the screen's memory.
        turn = (layer << 2 | leading_codes >> 60).astype(np.uint8)
        self.order: Ints = np.argsort(turn, kind="stable")  # of the spots, the lowest first

    def spots_of(self, rows: Ints | slice) -> Ints:
        """−1 for a row out of view."""
        return np.append(self._spot, -1)[self._team_of[rows]]

    def leads(self, rows: Ints) -> Bools:
        """Whether no class outnumbers each row's own on its spot."""
        return self._leads[self._team_of[rows]]

    def lone_piles(self, room: float, most: int) -> Ints:
        """The largest piles of rows that have no other spot within `room` pixels, or pile within thrice that."""
        if not self.has_piles:
            return self.rows[:0]
        piles = np.flatnonzero(self.sizes > 1)
        square, squares = self._squares(self.pixels, room)
        across = int(self._area.width() / room) + 1
        steps = (np.arange(-1, 2)[:, None] * across + np.arange(-1, 2)).ravel()
        near = np.bincount(square, minlength=squares).take(square[piles, None] + steps, mode="wrap")
        piles = piles[near.sum(axis=1) == 1]
        piles = piles[np.lexsort((*self.pixels[piles].T, -self.sizes[piles]))[:most]]
        apart = np.abs(self.pixels[piles, None] - self.pixels[piles]).max(axis=2)
        return piles[(apart < 3 * room).sum(axis=1) == 1]

    def class_counts(self, spots: Ints) -> Ints:
        """Spots × class slots."""
        counts = np.zeros((len(spots), self._classes), dtype=np.int64)
        for own, low, high in zip(counts, *self._spot.searchsorted([spots, spots + 1]), strict=True):
            own[self._y[low:high]] = self._members[low:high]
        return counts

    def _squares(self, pixels: Floats, side: float) -> tuple[Ints, int]:
        """Each one's square in a grid over the area, and how many squares there are."""
        area = self._area
        across, down = int(area.width() / side) + 1, int(area.height() / side) + 1
        squares = ((pixels[:, 1] - area.top()) / side).astype(np.int64)
        squares *= across
        squares += ((pixels[:, 0] - area.left()) / side).astype(np.int64)
        return squares, across * down


def _numbered(keys: Ints, limit: int) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's position among them."""
    if limit > _TABLE_A_KEY * len(keys):
        return np.unique(keys, return_inverse=True)
    taken, number = np.zeros(limit, dtype=bool), np.empty(limit, dtype=np.int32)
    taken[keys] = True
    distinct = np.flatnonzero(taken)
    number[distinct] = np.arange(len(distinct))
    return distinct, number.take(keys).astype(np.int64)


def _largest(group: Ints, groups: int, values: Ints) -> Ints:
    largest = np.full(groups, np.iinfo(np.int64).min)
    np.maximum.at(largest, group, values)
    return largest
