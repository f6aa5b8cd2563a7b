"""DINOv2-small (Oquab et al. 2023) as an ONNX graph, straight from its published weights.

This needs no PyTorch. The weights are only rearranged, scaled and rounded, one number at a time, so
every machine writes the same bytes.
"""

import math

import numpy as np
from graph import Floats, Graph, integers
from onnx import TensorProto, helper

PATCH_SIDE = 14
WIDTH = 384
HEAD_WIDTH = 64
LAYERS = 12
# No result of GELU is further below zero.
GELU_DEPTH = np.array(0.17, np.float32)


class Dinov2:
    """From "image", of the shape [1, 3, side, side], to "tokens": the class, then the patches."""

    def __init__(self, weights: dict[str, Floats], side: int, int8: bool) -> None:
        self._weights = weights
        self._side = side
        self._int8 = int8
        self._graph = Graph()

    def to_onnx(self) -> bytes:
        tokens = self._embed("image")
        for layer in range(LAYERS):
            name = f"encoder.layer.{layer}"
            tokens = self._graph.add("Add", tokens, self._attend(tokens, name))
            tokens = self._graph.add("Add", tokens, self._feed_forward(tokens, name))
        self._normalise(tokens, "layernorm")
        count = 1 + (self._side // PATCH_SIDE) ** 2
        return self._graph.to_onnx(
            helper.make_tensor_value_info(
                "image", TensorProto.FLOAT, [1, 3, self._side, self._side]
            ),
            helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, count, WIDTH]),
        )

    def _embed(self, image: str) -> str:
        add = self._graph.add
        positions = self._weights["embeddings.position_embeddings"]
        stored = math.isqrt(positions.shape[1] - 1)
        planes = positions[:, 1:].reshape(1, stored, stored, WIDTH).transpose(0, 3, 1, 2)
        grid = self._side // PATCH_SIDE
        # The runtime does this once, as it loads the graph.
        resized = add("Resize", planes, "", "", integers(1, WIDTH, grid, grid), mode="cubic")
        projection = self._layer("embeddings.patch_embeddings.projection")
        patches = add("Conv", image, *projection, strides=[PATCH_SIDE, PATCH_SIDE])
        patches = add("Reshape", add("Add", patches, resized), integers(1, WIDTH, -1))
        class_token = self._weights["embeddings.cls_token"] + positions[:, :1]
        return add("Concat", class_token, add("Transpose", patches, perm=[0, 2, 1]), axis=1)

    def _attend(self, tokens: str, name: str) -> str:
        add = self._graph.add
        parts = [
            self._layer(f"{name}.attention.attention.query", np.float32(HEAD_WIDTH**-0.5)),
            self._layer(f"{name}.attention.attention.key"),
            self._layer(f"{name}.attention.attention.value"),
        ]
        weight, bias = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        heads = add("Add", self._multiply(self._normalise(tokens, f"{name}.norm1"), weight), bias)
        heads = add("Reshape", heads, integers(-1, 3 * WIDTH // HEAD_WIDTH, HEAD_WIDTH))
        heads = add("Transpose", heads, perm=[1, 0, 2])
        queries, keys, values = self._graph.add_many(3, "Split", heads, num_outputs=3)
        attention = add("Softmax", add("MatMul", queries, add("Transpose", keys, perm=[0, 2, 1])))
        mixed = add("Transpose", add("MatMul", attention, values), perm=[1, 0, 2])
        mixed = add("Reshape", mixed, integers(1, -1, WIDTH))
        gains = self._weights[f"{name}.layer_scale1.lambda1"]
        weight, bias = self._layer(f"{name}.attention.output.dense", gains)
        return add("Add", self._multiply(mixed, weight), bias)

    def _feed_forward(self, tokens: str, name: str) -> str:
        add = self._graph.add
        weight, bias = self._layer(f"{name}.mlp.fc1")
        hidden = add("Add", self._multiply(self._normalise(tokens, f"{name}.norm2"), weight), bias)
        hidden = add("Gelu", hidden)
        weight, bias = self._layer(f"{name}.mlp.fc2", self._weights[f"{name}.layer_scale2.lambda1"])
        if not self._int8:
            return add("Add", self._multiply(hidden, weight), bias)
        # A few tokens are far larger here than the rest, and would leave those few levels.
        peaks = add("Max", add("ReduceMax", hidden, integers(-1)), GELU_DEPTH)
        product = self._multiply(add("Div", hidden, peaks), weight)
        return add("Add", add("Mul", product, peaks), bias)

    def _normalise(self, tokens: str, name: str) -> str:
        return self._graph.add("LayerNormalization", tokens, *self._layer(name), epsilon=1e-6)

    def _multiply(self, rows: str, weight: Floats) -> str:
        if self._int8:
            return self._graph.multiply_in_bytes(rows, weight.T)
        return self._graph.add("MatMul", rows, weight.T)

    def _layer(self, name: str, gains: Floats | np.float32 | None = None) -> tuple[Floats, Floats]:
        """A layer's weight and bias, with its results multiplied by `gains`."""
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return (weight, bias) if gains is None else ((weight.T * gains).T, bias * gains)
