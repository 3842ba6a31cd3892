"""The kernels, one class each. Importing them loads no numpy, so that `--help` can name them at once."""

from pkgutil import resolve_name

from svmplayground.svm.kernels.base import Kernel

__all__ = ["KERNELS", "Kernel"]

# In the order in which they are offered.
_OFFERED = ("standard:Linear", "standard:Poly", "standard:RBF", "standard:Sigmoid")

KERNELS: dict[str, type[Kernel]] = {
    kind.name: kind for kind in (resolve_name(f"{__name__}.{place}") for place in _OFFERED)
}
