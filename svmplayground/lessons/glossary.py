"""Finds the terms of the glossary in a step's text, so that pointing at one explains it."""

import re
import tomllib
from functools import cache

from svmplayground.assets import resource
from svmplayground.lessons.wording import Piece, as_text, worded
from svmplayground.svm.formulations.notation import Notation


@cache
def glossary() -> dict[str, str]:
    """Return each term's meaning, which is written as a step's text is."""
    return tomllib.loads(resource("glossary.toml").read_text(encoding="utf-8"))


@cache
def _terms() -> re.Pattern[str]:
    longest_first = sorted(glossary(), key=len, reverse=True)
    return re.compile(rf"\b({'|'.join(map(re.escape, longest_first))})s?\b", re.IGNORECASE)


def explained_terms(pieces: list[Piece], notation: Notation, seen: set[str] | None = None) -> list[Piece]:
    """Return the pieces with the first use of each term as a piece of its own. `seen` gains those terms."""
    meanings = {term.lower(): meaning for term, meaning in glossary().items()}
    seen, split = set() if seen is None else seen, []
    for piece in pieces:
        start = 0
        for found in () if piece.is_maths else _terms().finditer(piece.text):
            if (term := found[1].lower()) in meanings.keys() - seen:
                seen.add(term)
                meaning = as_text(worded(meanings[term], {}, notation))
                split += [Piece(piece.text[start : found.start()]), Piece(found[0], meaning=meaning)]
                start = found.end()
        split.append(piece._replace(text=piece.text[start:]))
    return split
