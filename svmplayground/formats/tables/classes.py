"""Turns a label column into classes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Bools, Ints
from svmplayground.errors import InputError
from svmplayground.formats.tables.phrases import listed, quoted
from svmplayground.formats.tables.table import Column
from svmplayground.formats.tables.words import (
    LARGEST_EXACT,
    folded,
    guarded_classes,
    is_missing,
    is_placeholder,
)
from svmplayground.svm.labels import MAX_CLASSES, class_name, sorted_names


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    y: Ints  # −1 where the label is missing or the row is not usable
    unlabelled: Bools
    notes: list[str]


def read_classes(column: Column, usable: Bools, known: Sequence[str] = ()) -> Classes:
    """The classes of the usable rows. Known names come first, and other spellings join them."""
    spellings, codes = _spellings(column)
    counts = Counter(dict(zip(spellings, np.bincount(codes, minlength=len(spellings)).tolist(), strict=True)))
    guarded = guarded_classes([word for word in spellings if word.startswith("'") or not is_missing(word)])
    absent = _absent(column, counts, known) - guarded
    meaning = {word: word[1:] for word in guarded}
    notes = _merge([word for word in counts if word not in absent | guarded], counts, known, meaning)

    present = {meaning[spellings[code]] for code in np.unique(codes[usable]) if spellings[code] in meaning}
    names = (*known, *sorted_names(present.difference(known)))
    if len(names) > MAX_CLASSES:
        raise _too_many(column, len(names))
    position = {name: index for index, name in enumerate(names)}
    y = np.array([position.get(meaning[word], -1) if word in meaning else -1 for word in spellings])[codes]
    unlabelled = np.array([word not in meaning for word in spellings])[codes]
    return Classes(names, np.where(usable, y, -1), unlabelled, notes)


def _spellings(column: Column) -> tuple[list[str], Ints]:
    """The distinct cells, with 1 and 1.0 as one, and which of them each row holds."""
    codes = np.full(len(column.values), -1) if column.codes is None else column.codes.astype(np.int64)
    numbers, which = np.unique(column.values[codes < 0], return_inverse=True)
    if len(numbers) + len(column.words) > 10 * MAX_CLASSES:
        raise _too_many(column, len(numbers) + len(column.words))
    if (np.abs(numbers) >= LARGEST_EXACT).any():
        raise InputError(
            f"The numbers in column {quoted(column.name)} are too long to tell apart as classes."
        )
    codes[codes < 0] = which + len(column.words)
    return [*column.words, *map(class_name, numbers)], codes


def _absent(column: Column, counts: Counter[str], known: Sequence[str]) -> set[str]:
    """The words that stand for no class. Among numbers, that includes any rare word."""
    absent = set(filter(is_missing, column.words))
    if len(counts) > len(column.words):
        absent.update(filter(is_placeholder, column.words))
        others = set(column.words) - absent
        if sum(counts[word] for word in others) <= counts.total() / 20:
            absent |= others
    return absent.difference(filter(None, known), column.declared)


def _merge(
    words: list[str], counts: Counter[str], known: Sequence[str], meaning: dict[str, str]
) -> list[str]:
    """Gives each word its class in `meaning`, and says which were merged."""
    groups = defaultdict(list)
    for word in sorted(words, key=lambda word: (-counts[word], word)):
        groups[folded(word)].append(word)
    if len(groups) == 1 and len(words) > 1 and not known and not meaning:
        meaning.update(zip(words, words, strict=True))
        return [f"The labels {listed([*map(quoted, words)])} are spelled nearly alike, but were kept apart."]
    known_as = {folded(name): name for name in reversed(known)}
    notes = []
    for key, group in groups.items():
        name = known_as.get(key, group[0].strip())
        meaning.update({word: word if word in known else name for word in group})
        if others := [quoted(word) for word in group if meaning[word] != word.strip()]:
            notes.append(f"Counted {listed(others)} as the class {quoted(name)}.")
    return notes


def _too_many(column: Column, count: int) -> InputError:
    return InputError(
        f"Column {quoted(column.name)} has {count:,} different values, and the limit is "
        f"{MAX_CLASSES} classes. Is it really the label?"
    )
