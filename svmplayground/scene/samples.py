"""The bundled data sets: seeded shapes, and two classic tables."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator

from svmplayground.arrays import Floats, Ints
from svmplayground.assets import resource
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import SampleSource, Scene
from svmplayground.scene.view import DISCRIMINANT
from svmplayground.svm.encoding.sparse_levels import Sentences
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import OUTLIERS, REGRESS

DEFAULT_SIZE = 200
PREFIX = "sample:"

# From each point's class and a number in [0, 1) to its place before noise.
Shape = Callable[[Ints, Floats], Floats]


def _on_circle(angle: Floats, radius: Floats | float) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _pair(distance: float) -> Shape:
    return lambda y, _: _on_circle(np.pi * (y + 1.15), distance / 2)


def _ring(classes: int) -> Shape:
    return lambda y, _: _on_circle(2 * np.pi * y / classes + np.pi / 2, 1.7 + classes / 4)


def _moons(y: Ints, t: Floats) -> Floats:
    return (1 - 2 * y)[:, None] * (_on_circle(np.pi * t, 3.0) - [1.5, 0.75])


def _circles(y: Ints, t: Floats) -> Floats:
    return _on_circle(2 * np.pi * t, 1.3 + 2.2 * y)


def _xor(y: Ints, t: Floats) -> Floats:
    return _on_circle(np.pi * (0.25 + y / 2 + (t < 0.5)), 2.8)


def _spirals(y: Ints, t: Floats) -> Floats:
    along = 0.12 + 0.88 * np.sqrt(t)
    return _on_circle(3.5 * np.pi * along + np.pi * y, 4.2 * along)


@dataclass(frozen=True)
class Generated:
    """Points in classes."""

    title: str
    shape: Shape
    noise: float  # the standard deviation added to each coordinate
    shares: tuple[float, ...] = (1, 1)
    params: Params = Params()  # noqa: RUF009 (it is frozen)

    def points(self, size: int, noise: float, places: Generator, scatter: Generator) -> Dataset:
        ends = np.cumsum(self.shares) / sum(self.shares) * size
        y = np.searchsorted(np.minimum(ends, size - np.arange(len(ends))[::-1]), np.arange(size) + 0.5)
        X = self.shape(y, places.random(size)) + noise * scatter.standard_normal((size, 2))
        return Dataset.of(X, y, ascii_uppercase[: len(self.shares)])


@dataclass(frozen=True)
class Measured:
    """A function of evenly scattered features, with noise in its value alone."""

    title: str
    function: Callable[..., Floats]
    features: tuple[str, ...]
    noise: float
    params: Params

    def points(self, size: int, noise: float, places: Generator, scatter: Generator) -> Dataset:
        X = places.uniform(-4.5, 4.5, (size, len(self.features)))
        y = self.function(*X.T) + noise * scatter.standard_normal(size)
        return Dataset.classless(np.c_[X, y], (*self.features, "y"), len(self.features))


@dataclass(frozen=True)
class Strayed:
    """Two clusters, and every twentieth point far from both."""

    title: str
    noise: float
    params: Params

    def points(self, size: int, noise: float, places: Generator, scatter: Generator) -> Dataset:
        number, (t, far) = np.arange(size), places.random((size, 2)).T
        X = _pair(2.6)(number % 2, t) + _on_circle(2 * np.pi * t, 0.6 * np.sqrt(far))
        strays = number % 20 == 19
        X[strays] = _on_circle(2 * np.pi * t, 3.8 + far)[strays] * (1.1, 0.8)
        return Dataset.classless(X + noise * scatter.standard_normal((size, 2)), ("x1", "x2"))


def _wave(x: Floats) -> Floats:
    return 1.8 * np.sin(1.2 * x) + 0.3 * x


def _hill_and_hollow(x1: Floats, x2: Floats) -> Floats:
    return 2.5 * x1 * np.exp(-(x1**2 + (x2 - 0.4 * x1) ** 2) / 9)


GENERATED: dict[str, Generated | Measured | Strayed] = {
    "blobs": Generated("Blobs", _pair(5.6), 0.7),
    "overlap": Generated("Overlapping blobs", _pair(3.0), 1.2),
    "moons": Generated("Moons", _moons, 0.45),
    "circles": Generated("Circles", _circles, 0.35),
    "xor": Generated("XOR", _xor, 0.85),
    "spirals": Generated("Spirals", _spirals, 0.15, params=Params(gamma=1.0)),
    "three-classes": Generated("Three classes", _ring(3), 0.95, (1,) * 3),
    "five-classes": Generated("Five classes", _ring(5), 0.8, (1,) * 5),
    "unbalanced": Generated("Unbalanced", _pair(2.8), 1.1, (9, 1)),
    "curve": Measured("Curve", _wave, ("x",), 0.35, Params(task=REGRESS, C=3.0, epsilon=0.5, gamma=0.3)),
    "surface": Measured(
        "Surface", _hill_and_hollow, ("x1", "x2"), 0.25, Params(task=REGRESS, C=3.0, epsilon=0.3)
    ),
    "cloud": Strayed("Cloud with outliers", 0.5, Params(task=OUTLIERS, gamma=0.1)),
}
TABLES = {
    "iris": ("Iris", "Measured by Edgar Anderson and published by R. A. Fisher (1936)."),
    "penguins": (
        "Palmer penguins",
        "Collected by Kristen Gorman and Palmer Station LTER; published by Horst, Hill and Gorman (2020), CC0.",
    ),
    "reviews": ("Café reviews", "Made-up reviews, model-written and model-labelled."),
}
TITLES = {name: sample.title for name, sample in GENERATED.items()} | {n: t[0] for n, t in TABLES.items()}


def sample_scene(name: str, seed: int = 0, size: int = DEFAULT_SIZE, noise: float | None = None) -> Scene:
    if name in TABLES:
        title, credit = TABLES[name]
        # This plane shows the three classes' regions, and misplaces hardly a point; a slice misplaces many.
        scene = Scene.of(_table(name), title=title, notes=(Note("saved", credit),))
        return scene.with_view(projection=DISCRIMINANT)
    if name not in GENERATED:
        raise InputError(f"There is no sample {name!r}. The samples are {', '.join([*GENERATED, *TABLES])}.")
    sample = GENERATED[name]
    source = SampleSource(name, seed, size, sample.noise if noise is None else noise)
    return replace(Scene.of(generate(*source), sample.params, sample.title), sample=source)


def sample_under(name: str, now: Params) -> Scene:
    """It keeps the kernel, and within a task its prices, so that one model can be tried on shape after shape."""
    scene, keys = sample_scene(name), ["kernel", "degree", "coef0", "multiclass", "formula", "map"]
    if scene.data.is_sparse:  # a typed kernel may not serve words
        return scene
    if now.task == scene.params.task and scene.target is None:  # a regression's C is in its target's units
        keys += ["C", "nu", "loss"]
    return scene.with_params(**{key: getattr(now, key) for key in keys})


def generate(name: str, seed: int = 0, size: int = DEFAULT_SIZE, noise: float | None = None) -> Dataset:
    sample = GENERATED[name]
    places, scatter = np.random.default_rng(seed % 2**64).spawn(2)
    return sample.points(size, sample.noise if noise is None else noise, places, scatter)


def _table(name: str) -> Dataset:
    with resource("samples", f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    classes, y = np.unique([row[-1] for row in rows], return_inverse=True)
    if len(header) == 2:  # sentences
        levels = (Sentences(row[0] for row in rows),)
        return Dataset.of(np.arange(len(rows)), y, classes.tolist(), header[:-1], header[-1], levels=levels)
    return Dataset.of(
        [[float(cell) for cell in row[:-1]] for row in rows], y, classes.tolist(), header[:-1], header[-1]
    )
