"""What a machine minimises, and the dual that follows. Importing this loads no numpy."""

from svmplayground.svm.formulations.base import Formulation, Posed
from svmplayground.svm.formulations.losses import LOSSES

__all__ = ["LOSSES", "Formulation", "Posed"]
