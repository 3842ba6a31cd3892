"""What the user is told about data or a model. A note names no option: each front end words its remedy."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

CONTRADICTION = "contradiction"  # a kind of note that is normal in a real table, and so no warning
ASK: Any = ...  # in a remedy: the user must supply the value

# How a front end writes one option with its value, such as --scale none. Empty where it has no such option.
Speller = Callable[[str, Any], str]


class Remedy(NamedTuple):
    label: str  # an order without a full stop, short enough for a button
    changes: dict[str, Any]  # to the recipe's options, by name

    def worded(self, spell: Speller | None = None) -> str:
        """Return it as a sentence, with the options as this front end writes them."""
        options = [spell(name, value) for name, value in self.changes.items()] if spell else []
        return (
            f"{self.label} ({' '.join(options).rstrip(',')})."
            if options and all(options)
            else f"{self.label}."
        )


@dataclass(frozen=True)
class Note:
    kind: str
    sentence: str
    remedy: Remedy | None = field(default=None, compare=False)
    rows: Any = field(default=(), compare=False)  # the training rows that it is about
    columns: tuple[str, ...] = ()  # and the columns

    def worded(self, spell: Speller | None = None) -> str:
        """Return the sentence and then the remedy."""
        return f"{self.sentence} {self.remedy.worded(spell)}" if self.remedy else self.sentence

    def after(self, start: str) -> "Note":
        return replace(self, sentence=f"{start} {self.sentence}")
