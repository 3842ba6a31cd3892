"""The ways of making one classifier out of machines. Importing this loads no numpy."""

from collections.abc import Sequence
from itertools import combinations
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svmplayground.svm.outputs import Output

Pair = tuple[int, int | None]  # a machine's positive and negative class; None is the rest


class Scheme:
    name: str  # in options and files
    title: str
    is_single = False  # one machine is the whole model
    by_duels = False  # each machine knows two classes only, and has a vote; else each scores one class
    is_joint = False  # the machines share one objective, so none has a margin or a dual of its own
    contested: tuple[str, ...] = ()  # the kinds of region where its machines do not agree on one class

    def pairs(self, classes: int) -> list[Pair]:
        """In the order in which machines are reported."""
        if self.by_duels:
            return [(later, earlier) for earlier, later in combinations(range(classes), 2)]
        return [(own, None) for own in range(classes)]

    def machine_title(self, classes: Sequence[str], positive: int, negative: int | None) -> str:
        if negative is None:
            return f"{classes[positive]} vs the rest"
        return f"{classes[negative]} vs {classes[positive]}"

    def output(self, classes: int) -> "Output":
        from svmplayground.svm.outputs import Largest, Sign, Vote

        return (Sign if self.is_single else Vote if self.by_duels else Largest)(classes)


class Binary(Scheme):
    """What every scheme comes to with two classes."""

    name, title = "binary", "Two classes"
    is_single = by_duels = True


class OneVsOne(Scheme):
    name, title = "ovo", "One vs one"
    contested = ("tie",)
    by_duels = True


class OneVsRest(Scheme):
    name, title = "ovr", "One vs rest"
    contested = ("several", "none")


class Joint(Scheme):
    name, title = "joint", "Joint"
    is_joint = True

    def machine_title(self, classes: Sequence[str], positive: int, negative: int | None) -> str:
        return f"Score of {classes[positive]}"


BINARY = Binary()
SCHEMES = {scheme.name: scheme for scheme in (OneVsOne(), OneVsRest(), Joint())}
