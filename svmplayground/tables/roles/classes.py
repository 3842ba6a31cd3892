"""Turns a label column into classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import listed, quoted
from svmplayground.svm.base.labels import MAX_CLASSES, as_number, class_name, sorted_names
from svmplayground.tables.cells.guards import guarded_classes
from svmplayground.tables.cells.words import (
    LARGEST_EXACT,
    could_be_class,
    folded,
    is_missing,
    is_placeholder,
    usual_spellings,
)
from svmplayground.tables.columns.table import Column, Kind

_FEWEST_IN_A_CLASS = 5
_ZERO_PADDED = re.compile(r"-?0[0-9]+")


AS_NUMBER = Remedy("You can predict it as a number", {"task": "regress"})


@dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    y: Ints  # −1 where the label is missing
    notes: list[Note]


def read_classes(column: Column, known: Sequence[str] = ()) -> Classes:
    """Return each row's class. Known names come first, and other spellings join them."""
    # A model's own classes decide what its test file's labels mean.
    exact = frozenset(known) or column.declared
    spellings, codes, values = _spellings(column)
    counts: Counter[str] = Counter()
    for word, count in zip(spellings, np.bincount(codes, minlength=len(spellings)).tolist(), strict=True):
        counts[word] += count
    numbers, notes = _name_numbers(values, counts, known, exact)
    words = [word for word in counts if word not in values]
    guarded = (
        guarded_classes(
            [*{*numbers.values()}, *(word for word in words if word.startswith("'") or not is_missing(word))]
        )
        - column.declared
    )
    absent = _absent(words, counts).difference(filter(None, exact), guarded)
    meaning = {word: word[1:] for word in guarded} | numbers
    if not known:
        meaning |= {word: word for word in words if word in exact}
    lost = [] if known or values else _lost_class(absent, counts)
    notes += _merge(
        [word for word in words if word not in absent and word not in meaning], counts, known, meaning
    )

    present = {meaning[spellings[code]] for code in np.unique(codes) if spellings[code] in meaning}
    names = (*known, *sorted_names(present.difference(known)))
    if len(names) > MAX_CLASSES:
        raise too_many_classes(column, len(names))
    position = {name: index for index, name in enumerate(names)}
    y = np.array([position.get(meaning[word], -1) if word in meaning else -1 for word in spellings])[codes]
    return Classes(names, y, [*(Note("class_spelling", sentence) for sentence in notes), *lost])


def respelt(classes: Sequence[str]) -> set[str]:
    """The names, and also as `Column.text` gives them: 7 beside 007."""
    return {*classes, *(class_name(value) for value in map(as_number, classes) if value is not None)}


def _spellings(column: Column) -> tuple[list[str], Ints, dict[str, float]]:
    """The distinct cells, which of them each row holds, and the values of those that are numbers."""
    codes = np.full(len(column.values), -1) if column.codes is None else column.codes.astype(np.int64)
    rows = np.flatnonzero(codes < 0)
    numbers, which = np.unique(column.values[rows], return_inverse=True)
    if len(numbers) + len(column.words) > 10 * MAX_CLASSES:
        raise too_many_classes(column, len(numbers) + len(column.words))
    if (np.abs(numbers) >= LARGEST_EXACT).any():
        raise InputError(
            f"The numbers in column {quoted(column.name)} are too long to tell apart as classes."
        )
    cells = [*map(class_name, numbers)]
    if column.kind == Kind.DATE and rows.size:  # stored as dates, which name classes as words do
        codes[rows] = which + len(column.words)
        return [*column.words, *map(column.reading.moment_text, numbers)], codes, {}
    if column.spelling is not None and rows.size:
        distinct, held = column.spelling.coded()
        used, first, which = np.unique(held[rows], return_index=True, return_inverse=True)
        cells, numbers = [distinct[code] for code in used], column.values[rows[first]]
    codes[rows] = which + len(column.words)
    return [*column.words, *cells], codes, dict(zip(cells, numbers.tolist(), strict=True))


def _name_numbers(
    values: dict[str, float], counts: Counter[str], known: Sequence[str], exact: frozenset[str]
) -> tuple[dict[str, str], list[str]]:
    """The class of each cell. Spellings of a whole number merge; a fraction is a code, such as 1.10."""
    known_as = {as_number(name): name for name in reversed(known)}
    groups = defaultdict(list)
    for cell in sorted(values, key=lambda cell: (-counts[cell], cell)):
        groups[values[cell]].append(cell)
    meaning, notes = {}, []
    for value, group in groups.items():
        padded = [*filter(_ZERO_PADDED.fullmatch, group)]
        for cell in group:
            pointed = cell.replace(",", ".")
            if as_number(pointed) != value:
                pointed = class_name(value)
            if cell in exact or (value % 1 and pointed in exact):
                meaning[cell] = cell if cell in exact else pointed
            elif value in known_as:
                meaning[cell] = known_as[value]
            elif value % 1:
                meaning[cell] = pointed
            else:
                meaning[cell] = group[0] if group[0] in padded else class_name(value)
        names = sorted({meaning[cell] for cell in group})
        if len(names) > 1 and not exact:
            notes.append(
                f"The labels {listed([*map(quoted, names)])} are equal as numbers, but were kept apart."
            )
        elif len(names) == 1 and len(group) > 1 and (padded or value % 1):
            others = [quoted(cell) for cell in group if cell != names[0]]
            notes.append(f"Counted {listed(others)} as the class {quoted(names[0])}.")
    return meaning, notes


def _absent(words: list[str], counts: Counter[str]) -> set[str]:
    """The words that stand for no class. Among numbers, that includes any rare word."""
    absent = set(filter(is_missing, words))
    if len(counts) > len(words):
        absent.update(filter(is_placeholder, words))
        others = set(words) - absent
        if sum(counts[word] for word in others) <= counts.total() / 20:
            absent |= {
                word for word in others if counts[word] < (2 if word.endswith("+") else _FEWEST_IN_A_CLASS)
            }
    return absent


def _lost_class(absent: set[str], counts: Counter[str]) -> list[Note]:
    return [
        Note(
            "na_label",
            f"{counts[word]:,} of the {counts.total():,} rows ({counts[word] / counts.total():.0%}) "
            f"{'has' if counts[word] == 1 else 'have'} the label {word}, which counts as missing.",
            Remedy("You can keep it as a class", {"na_is_class": True}),
        )
        for word in sorted(filter(could_be_class, absent))
    ]


def _merge(
    words: list[str], counts: Counter[str], known: Sequence[str], meaning: dict[str, str]
) -> list[str]:
    """Gives each word its class in `meaning`, and says which were merged."""
    groups = defaultdict(list)
    for word, usual in usual_spellings({word: counts[word] for word in words}).items():
        groups[usual].append(word)
    if len(groups) == 1 and len(words) > 1 and not known and not meaning:
        meaning.update(zip(words, words, strict=True))
        return [f"The labels {listed([*map(quoted, words)])} are spelled nearly alike, but were kept apart."]
    known_as = {folded(name): name for name in reversed(known)}
    notes = []
    for key, group in groups.items():
        name = known_as.get(folded(key), key.strip())
        meaning.update({word: word if word in known else name for word in group})
        if others := [quoted(word) for word in group if meaning[word] != word.strip()]:
            notes.append(f"Counted {listed(others)} as the class {quoted(name)}.")
    return notes


def too_many_classes(column: Column, count: int) -> InputError:
    sentence = f"Column {quoted(column.name)} has {count:,} different values, and the limit is {MAX_CLASSES} classes."
    return InputError(
        sentence, AS_NUMBER if column.numeric else Remedy("Choose another label", {"label": ASK})
    )
