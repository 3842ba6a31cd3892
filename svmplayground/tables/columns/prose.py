"""Tells sentences from names, addresses and codes."""

import numpy as np

from svmplayground.svm.encoding.words import WORD, words_of
from svmplayground.tables.columns.table import Column, Kind

_FEWEST_TEXTS, _MOST_LOOKED_AT = 10, 300
_SENTENCE, _LONG_SENTENCE = 3.5, 8.0  # words, on average
_NOT_PROSE = ("name", "address", "street", "url", "link", "path", "mail")


def is_prose(column: Column) -> bool:
    """Whether its cells are sentences, and too varied to be categories."""
    if column.kind not in (Kind.TEXT, Kind.ID) or column.numeric or column.is_category:
        return False
    if len(column.words) < max(_FEWEST_TEXTS, min(len(column.values) / 2, 50)):
        return False
    texts = [text for text in column.words[:: len(column.words) // _MOST_LOOKED_AT + 1] if text]
    length = np.mean([*map(_length_in_words, texts)])
    if length < _SENTENCE:
        return False
    tokens = [token for text in texts for token in text.split()]
    if length > 2 * _LONG_SENTENCE:
        return bool(np.mean([any(map(str.isalpha, token)) for token in tokens]) > 0.5)
    with_digits = np.mean([any(map(str.isdigit, text)) for text in texts])  # as nearly every address is
    if with_digits > 0.8 and np.mean([any(map(str.isdigit, token)) for token in tokens]) > 0.12:
        return False
    # Names have capitals, or are all in one case. So are headlines, but those are longer.
    could_be_names = np.mean([token[0].isupper() for token in tokens]) > 0.6
    is_called_otherwise = any(word.endswith(_NOT_PROSE) for word in words_of(column.name))
    return bool(length >= _LONG_SENTENCE or not (could_be_names or is_called_otherwise))


def _length_in_words(text: str) -> float:
    """Parts joined by signs, as in a path or a code, are one word. Two characters are one where there are no spaces."""
    return len(text.split()) + sum(len(run) - 1 for run, _ in WORD.findall(text[:200]) if run) / 2
