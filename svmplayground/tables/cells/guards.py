"""The apostrophe that keeps a written cell as it is, in a spreadsheet and when it is read back."""

import re
from collections import Counter
from collections.abc import Sequence

from svmplayground.svm.base.labels import as_number, class_name
from svmplayground.tables.cells.numbers import is_number, looks_numeric, parse_dressed
from svmplayground.tables.cells.words import (
    COMMENT_MARKS,
    GUARD,
    LARGEST_EXACT,
    clean,
    folded,
    is_placeholder,
    is_summary,
)
from svmplayground.tables.refusals import describe_foreign

_STARTS = ("=", "+", "-", "@")
# It calls or fetches something, or calculates. A bare +ve or -x7 does neither.
_RUNS = re.compile(r"\A\s*=|[(|!]|\A\s*[-+].*[-+*/^&]\s*\d")


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run this cell."""
    starts = text.lstrip().startswith(_STARTS) or text.startswith(("\t", "\r"))
    return starts and bool(_RUNS.search(text)) and not is_number(text)


def guarded(text: str) -> str:
    return GUARD + text if is_formula(text) else text


def unguarded(word: str) -> str:
    """Take off the apostrophe with which any program may have guarded a sign."""
    return word[1:] if word.startswith(GUARD) and word[1:].lstrip().startswith(_STARTS) else word


def guard_header(name: str) -> str:
    risky = _is_fragile(name) or looks_numeric(name) or name.startswith((*COMMENT_MARKS, "sep="))
    return GUARD + name if risky or describe_foreign(name.encode("utf-8", "replace")) else name


def unguard_header(word: str) -> str:
    return word[1:] if guard_header(word[1:]) == word and word else unguarded(word).strip()


def guard_classes(names: Sequence[str]) -> list[str]:
    """Each name, guarded if the reader would otherwise drop it, respell it or merge it with another."""
    spellings = Counter(map(folded, names))
    among_numbers = any(map(_is_plain_number, names))

    def risky(name: str) -> bool:
        if _is_plain_number(name):
            return False
        negative = (dressed := parse_dressed(name, ".")) is not None and not dressed[1]
        changed = _is_fragile(name) or is_number(name) or negative
        return changed or among_numbers or is_summary(name) or spellings[folded(name)] > 1

    return [GUARD + name if risky(name) else name for name in names]


def guarded_classes(words: Sequence[str]) -> set[str]:
    """The words whose apostrophe is a guard, unlike that of 's-Hertogenbosch."""
    written = guard_classes([word.removeprefix(GUARD) for word in words])
    return {
        word
        for word, again in zip(words, written, strict=True)
        if word[:1] == GUARD and (word == again or word != unguarded(word))
    }


def _is_fragile(name: str) -> bool:
    return is_formula(name) or is_placeholder(name) or name.startswith(GUARD) or clean(name) != name


def _is_plain_number(name: str) -> bool:
    value = as_number(name)
    return value is not None and abs(value) < LARGEST_EXACT and class_name(value) == name
