"""What can go wrong, in words meant for the user."""

from svmplayground.notes import Remedy, Speller


class InputError(ValueError):
    """Bad data, a bad file or a bad setting. The message names the cause and the place."""

    def __init__(self, sentence: str, *remedies: Remedy) -> None:
        super().__init__(sentence)
        self.sentence, self.remedies = sentence, remedies

    def __str__(self) -> str:
        return self.worded()

    def worded(self, spell: Speller | None = None) -> str:
        return " ".join([self.sentence, *(remedy.worded(spell) for remedy in self.remedies)])

    def at(self, place: str) -> "InputError":
        """Return the same error, with the file or the part that it is about in front."""
        return InputError(f"{place}: {self.sentence}", *self.remedies)


class NotSeparableError(ValueError):
    """No hard margin separates the classes."""


class ConvergenceWarning(UserWarning):
    """The solver stopped before the optimality conditions held."""
