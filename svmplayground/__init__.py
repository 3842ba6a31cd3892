"""Train a support vector machine, look at it, and take it away.

The public Python interface is `fit`, `tune`, `show`, `widget`, `load_model` and `svmplayground.estimator`. Every
other module is internal and may change.
"""

from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"
__all__ = ["fit", "load_model", "show", "tune", "widget"]

if TYPE_CHECKING:
    from svmplayground.api import fit, load_model, show, tune, widget


def __getattr__(name: str) -> Any:
    # numba takes a while to import, and `--help` should not wait for it.
    if name in __all__:
        from svmplayground import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
