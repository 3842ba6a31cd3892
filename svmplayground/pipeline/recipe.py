"""What the user asks for. Whatever it leaves out is guessed, or has its default. Importing this loads no numpy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from svmplayground.errors import InputError
from svmplayground.svm.base.labels import class_name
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
    gaps: tuple[str, ...] = ()  # more spellings of a missing value
    date_order: str | None = None
    metric: str | None = None
    seed: int = 0
    max_seconds: float | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Recipe":
        """Sort a front end's options by name. None means not given, and a bad setting is refused at once."""
        given = {name: value for name, value in options.items() if value is not None}
        settings = with_typed_kernel({name: value for name, value in given.items() if name in SETTINGS})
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
