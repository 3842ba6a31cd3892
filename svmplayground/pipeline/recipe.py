"""What the user asks for. Whatever it leaves out is guessed, or has its default. Importing this loads no numpy."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from svmplayground.errors import InputError
from svmplayground.svm.base.labels import as_number, class_name
from svmplayground.svm.models.class_weights import NamedWeights, checked_class_weight
from svmplayground.svm.models.params import SETTINGS, Params, with_typed_kernel
from svmplayground.svm.models.tasks import Task

if TYPE_CHECKING:
    from svmplayground.scene.cells import Role


@dataclass(frozen=True)
class Recipe:
    settings: Mapping[str, Any] = field(default_factory=dict)  # those of `Params` that were given
    label: int | str | None = None  # a column: its index, or as typed, its name or its number from 1
    features: Sequence[int | str] | str | None = None
    weights: int | str | None = None
    roles: Mapping[int, "Role"] = field(default_factory=dict)  # of single columns, by index
    words: Sequence[int | str] | str | None = None  # the columns that are prose, or "none"
    groups: int | str | None = None  # a column that the folds go by, or "none"
    time: int | str | None = None
    costs: NamedWeights | None = None  # of getting a row of each class wrong
    chance: float | None = None  # the threshold, as a probability
    compare: bool = False
    gaps: tuple[str, ...] = ()  # more spellings of a missing value
    date_order: str | None = None
    metric: str | None = None
    seed: int = 0
    max_seconds: float | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Recipe":
        """Sort a front end's options by name. None means not given, and a bad setting is refused at once."""
        given = {name: value for name, value in options.items() if value is not None}
        given |= _about_the_threshold(given)
        settings = with_typed_kernel(
            {name: value for name, value in given.items() if name in SETTINGS and value is not None}
        )
        if "gaps" in given:
            marks = given["gaps"]
            marks = (
                marks.split(",") if isinstance(marks, str) else [marks] if isinstance(marks, Real) else marks
            )
            given["gaps"] = tuple(class_name(mark).strip() for mark in marks)
        recipe = cls(settings, **{name: value for name, value in given.items() if name in OPTIONS})
        if not isinstance(recipe.seed, Integral):
            raise InputError(f"seed must be a whole number, not {recipe.seed!r}.")
        _ = recipe.params
        return recipe

    @cached_property
    def params(self) -> Params:
        """Its settings, with the defaults for the rest."""
        return Params(**self.settings)

    @property
    def task(self) -> Task | None:
        """None where it is left to the label."""
        return self.params.task if "task" in self.settings else None


OPTIONS = frozenset(own.name for own in fields(Recipe)) - {"settings", "roles"}


def _about_the_threshold(given: Mapping[str, Any]) -> dict[str, Any]:
    """A threshold with a percent sign is a probability. Like costs, it becomes a value of f once there is a model."""
    threshold, costs = given.get("threshold"), given.get("costs")
    if costs is not None:
        if threshold is not None:
            raise InputError("Give costs or a threshold, not both.")
        with suppress(InputError):
            if not isinstance(named := checked_class_weight(costs), str) and len(named) <= 2:
                return {"costs": named}
        raise InputError(
            f"costs must give two classes a positive number each, as in yes=5,no=1, not {costs!r}."
        )
    if not (isinstance(threshold, str) and threshold.strip().endswith("%")):
        return {}
    if not 0 < (percent := as_number(threshold.strip()[:-1].strip()) or 0) < 100:
        raise InputError(f"threshold must be over 0% and under 100%, not {threshold!r}.")
    return {"chance": percent / 100, "threshold": None, "probability": True}
