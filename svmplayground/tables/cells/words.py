"""Cells and names that are words: marks for a missing value, truth values, totals and the names of labels."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from svmplayground.svm.base.labels import TRUTHS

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
    """Return the cell without stray spaces and invisible marks, unless the cell is guarded."""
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
    return word.lower() in TRUTHS


def is_summary(word: str) -> bool:
    return bool(_SUMMARY.fullmatch(word))


def folded(name: str) -> str:
    """What is left of a class name without case, spacing and a final full stop."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("’", "'").replace("–", "-")
    return " ".join(plain.split()).removesuffix(".")


def name_words(name: str) -> list[str]:
    """The lower-case words of a column name: PassengerId and passenger_id give the same."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


LABEL_NAMES = {
    *("label", "labels", "class", "classes", "classification", "target", "outcome", "species", "diagnosis"),
    *("survived", "variety", "cultivar", "klasse", "classe", "clase"),
}


def is_label_name(name: str) -> bool:
    return name.lower() in LABEL_NAMES


_SHORT_WORDS = {"y", "n", "m", "f", "t", "no", "ja", "si", "ok"}


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Return the commonest spelling of each word. Short codes that are common in each case, as a and A, stay apart."""
    commonest: dict[str, str] = {}
    usual = {}
    for word in sorted(counts, key=lambda word: (-counts[word], word)):
        first = commonest.setdefault(key := folded(word), word)
        is_code = (
            len(key) == len(word) <= 2
            and key not in _SHORT_WORDS
            and counts[word] >= max(3, counts[first] / 5)
        )
        usual[word] = word if is_code else first
    return usual


def is_among_codes(words: Collection[str]) -> bool:
    """Whether NA stands beside the likes of EU and APAC, and so is one more code."""
    others = {word for word in words if not is_missing(word)}
    codes = {word for word in others if re.fullmatch("[A-Z]{2}|EMEA|APAC|LATAM", word)} - {"NO", "OK"}
    return "NA" in words and bool(codes) and 2 * len(codes) >= len(others) and "YES" not in others
