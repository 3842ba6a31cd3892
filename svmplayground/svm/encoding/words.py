"""Splits a text into words. Generated Python carries this source."""

import re
import unicodedata

# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no space between words.
_SPACELESS = (
    r"\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\u3041-\u309a\u30a1-\u30fa\u30fc\u3400-\u9fff"
)
# Python's \w leaves out accents and vowel signs that are written as marks.
_MARKS = r"\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTERS = rf"(?:[^\W_{_SPACELESS}]|[{_MARKS}])+"
WORD = re.compile(rf"([{_SPACELESS}]+)|({_LETTERS}(?:'{_LETTERS})*|[\U0001f300-\U0001faff])")


def words_of(text: str) -> list[str]:
    """Return its words in lower case. In a script without spaces, each pair of characters is a word."""
    words = []
    for run, word in WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'")):
        if word:
            words.append(word)
        else:
            words += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
    return words
