"""How a scene's figure is marked up, and what it leaves out."""

from dataclasses import asdict, dataclass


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
