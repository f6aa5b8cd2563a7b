"""Writes an ONNX graph as a sequence of calls."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]
# The name of a value in the graph, or a constant.
Operand = str | NDArray[Any]


def integers(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """Adds a node with one result, and returns the name of that."""
        return self.add_many(1, operator, *operands, **attributes)[0]

    def add_many(
        self, count: int, operator: str, *operands: Operand, **attributes: Any
    ) -> list[str]:
        inputs = [self._name(operand) for operand in operands]
        results = [f"{operator}_{len(self._nodes)}_{i}" for i in range(count)]
        self._nodes.append(helper.make_node(operator, inputs, results, **attributes))
        return results

    def multiply_in_bytes(self, rows: str, matrix: Floats) -> str:
        """`rows @ matrix` in 8 bits, with a scale for each column and one for all of `rows`."""
        scales = np.abs(matrix).max(axis=0) / np.float32(127)
        weights = np.round(matrix / scales).astype(np.int8)
        # ONNX Runtime fuses exactly this pattern into one operator.
        levels, scale, zero = self.add_many(3, "DynamicQuantizeLinear", rows)
        sums = self.add("MatMulInteger", levels, weights, zero, np.zeros(len(scales), np.int8))
        floats = self.add("Cast", sums, to=TensorProto.FLOAT)
        return self.add("Mul", floats, self.add("Mul", scale, scales))

    def to_onnx(self, source: onnx.ValueInfoProto, result: onnx.ValueInfoProto) -> bytes:
        """The whole model. `result` names what the last node computes."""
        self._nodes[-1].output[0] = result.name
        graph = helper.make_graph(self._nodes, "backbone", [source], [result], self._constants)
        model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 20)])
        onnx.checker.check_model(model)
        return bytes(model.SerializeToString())

    def _name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(operand, name))
        return name
