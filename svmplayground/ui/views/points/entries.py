"""What typed text means as a coordinate or a class."""

import math
from collections.abc import Mapping
from dataclasses import replace
from string import ascii_uppercase

from svmplayground.errors import InputError
from svmplayground.phrases import listed, number, quoted
from svmplayground.scene import edits
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.labels import as_number
from svmplayground.svm.encoding.sparse_levels import Sentences, SparseLevels
from svmplayground.tables.cells.dates import parse_moment
from svmplayground.ui.text import LARGEST_TYPED, parse_number


def coordinate(text: str, feature: str) -> float:
    value = parse_number(text)
    if value is None:
        raise InputError(f"{feature} needs a number, not “{text}”." if text else f"{feature} needs a number.")
    if abs(value) > LARGEST_TYPED:
        raise InputError(f"“{text}” is too large for {feature}.")
    return value


def cell_value(scene: Scene, feature: int, text: str) -> float:
    """The number that stands for a typed cell. Nothing is a gap, where the model takes gaps."""
    levels, name, text = scene.data.levels_of(feature), scene.data.feature_names[feature], text.strip()
    if levels is None:
        is_gap = not text and scene.encoder.fills_gaps and feature != scene.target
        if not is_gap and (reading := scene.data.reading_of(feature)).is_moment:
            if not (moment := parse_moment(text, reading.order)) or moment[1] != reading.kind:
                example = reading.moment_text(0.5 if reading.kind == "time" else 18_992)
                raise InputError(f"{name} needs a {reading.kind}, such as {example}.")
            return moment[0]
        return math.nan if is_gap else coordinate(text, name)
    if isinstance(levels, Sentences):  # `with_texts` appends a new one
        return levels.index(text) if text in levels else len(levels)
    if isinstance(levels, SparseLevels):
        raise InputError("A sparse row cannot be changed here. Change it in its file.")
    alike = [level for level in levels if level.casefold() == text.casefold()]
    if not alike:
        raise InputError(
            f"{name} has no value “{text}”. It has {listed([*map(quoted, filter(None, levels))], 8)}."
        )
    return levels.index(text if text in alike else alike[0])


def with_texts(data: Dataset, typed: Mapping[int, str]) -> Dataset:
    """Return the data with any new sentences among its levels. `typed` is by feature."""
    levels = list(data.levels)
    for at, own in enumerate(levels):
        if isinstance(own, Sentences) and at in typed and typed[at].strip() not in own:
            levels[at] = Sentences((*own, typed[at].strip()))
    return data if levels == list(data.levels) else replace(data, levels=tuple(levels))


def exactly(value: float) -> str:
    """The shortest text that reads back as this value."""
    return repr(value + 0.0).removesuffix(".0")


def brief(value: float) -> str:
    """In full if that is short; else rounded, though never in its whole digits."""
    text = exactly(value)
    whole = len(text.lstrip("-").partition(".")[0])
    return text.replace("-", "−") if len(text) <= 7 and "e" not in text else number(value, max(4, whole + 1))


def with_named_class(data: Dataset, text: str) -> tuple[Dataset, int]:
    """The class that the text names, made if need be. `a` finds A, and `+1` finds 1."""
    names = data.class_names
    if text in names:
        return data, names.index(text)
    name = text.strip().replace("−", "-")
    if not name:
        raise InputError("A point needs a class.")
    for slot, known in enumerate(names):
        same_number = as_number(name) is not None and as_number(name) == as_number(known)
        if same_number or known.casefold() == name.casefold():
            return data, slot
    # The unused A and B of a new canvas give way, so that the first typed classes get the first colours.
    unused = zip(names, ascii_uppercase, data.class_counts(), strict=False)
    slot = next((i for i, (known, letter, n) in enumerate(unused) if known == letter and not n), len(names))
    grown = edits.with_class(data, slot)
    return replace(grown, class_names=(*names[:slot], name, *names[slot + 1 :])), slot
