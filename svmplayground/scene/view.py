"""How a scene is looked at, and how its figure is marked up."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

COLUMNS, MODEL_VIEW, PRINCIPAL, DISCRIMINANT = PROJECTION_NAMES = (
    "columns",
    "model",
    "principal",
    "discriminant",
)


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True)
class View:
    """The choice of columns is kept while a projection that blends them all is shown."""

    axes: tuple[int, ...] = (0, 1)  # the columns shown: two, or one where there is only one
    train_on_all: bool = True  # or only on the columns shown
    slice_id: int | None = None  # the point that a slice goes through; None for the mean
    equal_aspect: bool = True
    bounds: Bounds | None = None  # None: fit to the data
    projection: str = COLUMNS
    blend_bounds: Bounds | None = None  # of any other projection. None: follow its places from fit to fit.

    @property
    def shows(self) -> tuple[str, tuple[int, ...]]:
        """A place in the picture means the same for as long as this is equal."""
        return self.projection, self.axes

    def changed(self, **changes: Any) -> "View":
        """Choosing columns shows them, and any other projection is of a model trained on all."""
        view = replace(self, **changes)
        if "projection" not in changes and (
            "axes" in changes or "slice_id" in changes or not view.train_on_all
        ):
            view = replace(view, projection=COLUMNS)
        if view.projection != COLUMNS:
            view = replace(view, train_on_all=True)
        is_refitted = "bounds" in changes and view.bounds is None
        return replace(view, blend_bounds=None) if is_refitted or view.projection != self.projection else view


@dataclass(frozen=True)
class Style:
    grid: bool = False
    snap: bool = False  # to the grid, while that is drawn
    origin_axes: bool = False
    numbered: bool = False
    named: bool = False  # by the first carried column, or else by letters
    solution: bool = True
    shading: bool = True
    black_and_white: bool = False

    def unusual(self) -> dict[str, bool]:
        """The settings that are not the default, as files hold them."""
        return {name: value for name, value in asdict(self).items() if value != getattr(Style, name)}


PENCIL_AND_PAPER = Style(
    grid=True, snap=True, origin_axes=True, numbered=True, shading=False, black_and_white=True
)
