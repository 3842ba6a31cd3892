"""Cells that are not numbers: marks for a missing value, and the apostrophe that keeps a name as it is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from svmplayground.formats.tables.foreign import describe_foreign
from svmplayground.formats.tables.numerals import is_number, looks_numeric, parse_dressed
from svmplayground.svm.base.labels import as_number, class_name

GUARD = "'"
COMMENT_MARKS = ("#", "%", "//", "```")
LARGEST_EXACT = 2.0**53

_MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "\\n"}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")
# These could be classes, so they mean "missing" only among numbers.
_PLACEHOLDERS = {
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "..",
    "*",
    "none",
    "nil",
    "missing",
    "unknown",
    "nd",
    "n.d.",
}
_SUMMARY = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\x1a\ufeff\u200b]")


def clean(cell: str) -> str:
    """Without stray spaces and invisible marks, unless the cell is guarded."""
    if cell.startswith(GUARD):
        return cell
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", cell).replace("\xa0", " ")).strip()


def is_missing(word: str) -> bool:
    if word.startswith("#"):
        return bool(_SPREADSHEET_ERROR.fullmatch(word))
    return word.lower() in _MISSING and word not in ("Na", "Nan")  # sodium, and a name


def could_be_class(word: str) -> bool:
    """A mark for a gap that is also a name: North America, Namibia, not applicable."""
    return word.upper() in ("NA", "N/A", "N.A.") and is_missing(word)


def is_placeholder(word: str) -> bool:
    return is_missing(word) or word.lower() in _PLACEHOLDERS


def is_truth(word: str) -> bool:
    return word.lower() in ("true", "false")


def is_summary(word: str) -> bool:
    return bool(_SUMMARY.fullmatch(word))


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run this cell."""
    starts = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return starts and text not in ("+", "-") and as_number(text) is None


def folded(name: str) -> str:
    """What is left of a class name without case, spacing and a final full stop."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("’", "'").replace("–", "-")
    return " ".join(plain.split()).removesuffix(".")


def name_words(name: str) -> list[str]:
    """The lower-case words of a column name: PassengerId and passenger_id give the same."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def guard_header(name: str) -> str:
    risky = _is_fragile(name) or looks_numeric(name) or name.startswith((*COMMENT_MARKS, "sep="))
    return GUARD + name if risky or describe_foreign(name.encode("utf-8", "replace")) else name


def unguard_header(word: str) -> str:
    return word[1:] if guard_header(word[1:]) == word and word else word.strip()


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
    return {word for word, again in zip(words, written, strict=True) if word == again and word[:1] == GUARD}


def _is_fragile(name: str) -> bool:
    return is_formula(name) or is_placeholder(name) or name.startswith(GUARD) or clean(name) != name


def _is_plain_number(name: str) -> bool:
    value = as_number(name)
    return value is not None and abs(value) < LARGEST_EXACT and class_name(value) == name
