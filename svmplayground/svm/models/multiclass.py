"""The ways of making one classifier out of machines. Importing this loads no numpy."""

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svmplayground.svm.models.outputs import Output

Pair = tuple[int, int | None]  # a machine's positive and negative class; None is the rest


class Scheme:
    name: str  # in options and files
    title: str
    is_single = False  # one machine is the whole model
    by_duels = False  # each machine knows two classes only, and has a vote; else each scores one class
    is_joint = False  # the machines share one objective, so none has a margin or a dual of its own
    contested: tuple[str, ...] = ()  # the kinds of region where its machines do not agree on one class
    by_claims = False  # each machine says yes or no to its own class

    # Its words. Those with braces are for `str.format`.
    summary: str
    about_machines: str  # all of them
    about_machine: str  # one alone
    about_tally: str  # how to read what the machines say at one place
    clear_win: str
    margin_title = "y·f(x)"  # what stands in for a point's margin
    about_margin = (
        "Each point's f(x), times its label y = ±1. Below 0 it is on the wrong side; 1 is the margin."
    )

    @property
    def by_votes(self) -> bool:
        return self.by_duels and not self.is_single

    def pairs(self, classes: int) -> list[Pair]:
        """Return each machine's classes, in the order in which machines are reported."""
        if self.by_duels:
            return [(later, earlier) for earlier, later in combinations(range(classes), 2)]
        return [(own, None) for own in range(classes)]

    def machine_title(self, classes: Sequence[str], positive: int, negative: int | None) -> str:
        if negative is None:
            return f"{classes[positive]} vs the rest"
        return f"{classes[negative]} vs {classes[positive]}"

    def output(self, classes: int, threshold: float = 0.0) -> "Output":
        from svmplayground.svm.models.outputs import Largest, Sign, Vote

        return Sign(classes, threshold) if self.is_single else (Vote if self.by_duels else Largest)(classes)


class Binary(Scheme):
    """What every scheme comes to with two classes."""

    name, title = "binary", "Two classes"
    is_single = by_duels = True


class Value(Scheme):
    """Regression has one machine, whose f is the answer."""

    name, title = "value", "Regression"
    is_single = True

    def pairs(self, classes: int) -> list[Pair]:
        return [(0, None)]

    def machine_title(self, classes: Sequence[str], positive: int, negative: int | None) -> str:
        return self.title

    def output(self, classes: int, threshold: float = 0.0) -> "Output":
        from svmplayground.svm.models.outputs import Identity

        return Identity(classes)


class OneVsOne(Scheme):
    name, title = "ovo", "One vs one"
    contested = ("tie",)
    by_duels = True
    summary = "a machine for each pair of classes, and they vote."
    about_machines = "{count} machines, one for each pair of classes, and each has a vote."
    about_machine = "{negatives} against {positive:,}; {vectors}. It never sees the faded points."
    about_tally = "Each cell is one duel at the cross, coloured where its row wins."
    clear_win = "{winner} wins, with {votes}."
    margin_title = "smallest y·f(x) in a point's duels"
    about_margin = (
        "Each point counts with its worst duel. Below 0 it loses that duel, but may still win the vote."
    )


class OneVsRest(Scheme):
    name, title = "ovr", "One vs rest"
    contested = ("several", "none")
    by_claims = True
    summary = "a machine for each class, and the largest f wins."
    about_machines = "{count} machines, each for one class against all the rest."
    about_machine = "{positives} against {negative:,}; {vectors}."
    about_tally = "Each bar is one machine's f at the cross."
    clear_win = "Only {winner} claims this place."
    margin_title = "smallest y·f(x) of all machines"
    about_margin = (
        "Each point counts with its worst machine. "
        "Below 0 that one is wrong, but the largest f may still be right."
    )


class Joint(Scheme):
    name, title = "joint", "Joint"
    is_joint = True
    summary = "one objective for all classes."
    about_machines = (
        "All the scores are trained together and only their order counts, so nothing is contested."
    )
    about_machine = "trained with the other scores on all {total:,} points; {vectors}."
    about_tally = "Each bar is one class's score at the cross."
    clear_win = "{winner} has the highest score."
    margin_title = "own score − best other score"
    about_margin = (
        "The joint model wants each point's own class to lead by 1. Below 0 the point is misclassified."
    )

    def machine_title(self, classes: Sequence[str], positive: int, negative: int | None) -> str:
        return f"Score of {classes[positive]}"


BINARY, VALUE = Binary(), Value()
SCHEMES = {scheme.name: scheme for scheme in (OneVsOne(), OneVsRest(), Joint())}
