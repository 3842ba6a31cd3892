"""Collects the nodes and constants of an ONNX graph."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper


class Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, output: str | None = None, **attributes: Any) -> str:
        """An input is the name of an earlier result, or a constant. Returns the name of this result."""
        output = output or f"{operator}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def split(self, matrix: str, widths: list[int]) -> list[str]:
        """Into runs of columns."""
        outputs = [f"Split_{len(self.nodes)}_{part}" for part in range(len(widths))]
        inputs = [matrix, self._constant(np.array(widths, np.int64))]
        self.nodes.append(helper.make_node("Split", inputs, outputs, axis=1))
        return outputs

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant_{len(self.constants)}"))
        return self.constants[-1].name
