"""Models as files. Importing this package loads neither numba nor onnx."""

from svmplayground.formats.models.catalogue import FORMATS, ModelFormat, model_format
from svmplayground.formats.models.json_model import read_model
from svmplayground.formats.models.saving import save_model

__all__ = ["FORMATS", "ModelFormat", "model_format", "read_model", "save_model"]
