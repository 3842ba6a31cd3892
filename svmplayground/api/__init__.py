"""The public functions, and the model that they return."""

from svmplayground.api.notebook import widget
from svmplayground.api.trained import TrainedModel, load_model
from svmplayground.api.training import fit, tune
from svmplayground.api.window import show

__all__ = ["TrainedModel", "fit", "load_model", "show", "tune", "widget"]
