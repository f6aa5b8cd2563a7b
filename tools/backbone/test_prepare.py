"""Tests of the preparation, on made-up weights: nothing is downloaded."""

import math
import tempfile
import unittest
from pathlib import Path

import numpy as np
from dinov2 import HEAD_WIDTH, LAYERS, PATCH_SIDE, WIDTH, Dinov2
from graph import Floats
from onnx.reference import ReferenceEvaluator
from prepare import write

GRID = 2
SIDE = GRID * PATCH_SIDE
RANDOM = np.random.default_rng(1)


def noise(deviation: float, *shape: int) -> Floats:
    return RANDOM.standard_normal(shape, np.float32) * np.float32(deviation)


def made_up_weights() -> dict[str, Floats]:
    weights = {
        "embeddings.cls_token": noise(1, 1, 1, WIDTH),
        "embeddings.position_embeddings": noise(1, 1, 1 + GRID**2, WIDTH),
    }
    shapes: dict[str, tuple[int, ...]] = {
        "embeddings.patch_embeddings.projection": (WIDTH, 3, PATCH_SIDE, PATCH_SIDE),
        "layernorm": (WIDTH,),
    }
    for name in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
        for part in ("attention.query", "attention.key", "attention.value", "output.dense"):
            shapes[f"{name}.attention.{part}"] = (WIDTH, WIDTH)
        shapes |= {f"{name}.mlp.fc1": (64, WIDTH), f"{name}.mlp.fc2": (WIDTH, 64)}
        shapes |= {f"{name}.norm{i}": (WIDTH,) for i in (1, 2)}
        weights |= {f"{name}.layer_scale{i}.lambda1": noise(0.5, WIDTH) for i in (1, 2)}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = noise(math.prod(shape[1:]) ** -0.5, *shape)
        weights[f"{name}.bias"] = noise(0.1, shape[0])
    return weights


def transformer(weights: dict[str, Floats], image: Floats) -> Floats:
    """The network in its textbook form, with nothing merged or moved."""

    def linear(rows: Floats, name: str) -> Floats:
        weight = weights[f"{name}.weight"]
        return rows @ weight.reshape(len(weight), -1).T + weights[f"{name}.bias"]

    def normalise(rows: Floats, name: str) -> Floats:
        standard: Floats = ((rows.T - rows.mean(1)) / np.sqrt(rows.var(1) + 1e-6)).T
        return standard * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def attend(query: Floats, key: Floats, value: Floats) -> Floats:
        odds = np.exp(query @ key.T / math.sqrt(HEAD_WIDTH))
        return np.asarray(odds / odds.sum(1, keepdims=True) @ value)

    patches = image.reshape(3, GRID, PATCH_SIDE, GRID, PATCH_SIDE).transpose(1, 3, 0, 2, 4)
    tokens = linear(patches.reshape(GRID**2, -1), "embeddings.patch_embeddings.projection")
    tokens = np.vstack([weights["embeddings.cls_token"][0], tokens])
    tokens += weights["embeddings.position_embeddings"][0]
    for name in (f"encoder.layer.{layer}" for layer in range(LAYERS)):
        rows = normalise(tokens, f"{name}.norm1")
        parts = [linear(rows, f"{name}.attention.attention.{p}") for p in ("query", "key", "value")]
        heads = zip(*(np.hsplit(part, WIDTH // HEAD_WIDTH) for part in parts), strict=True)
        rows = linear(
            np.hstack([attend(*head) for head in heads]), f"{name}.attention.output.dense"
        )
        tokens += rows * weights[f"{name}.layer_scale1.lambda1"]
        rows = linear(normalise(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        rows *= (1 + np.vectorize(math.erf)(rows / math.sqrt(2))) / 2
        tokens += linear(rows, f"{name}.mlp.fc2") * weights[f"{name}.layer_scale2.lambda1"]
    return normalise(tokens, "layernorm")


class ExportTest(unittest.TestCase):
    weights = made_up_weights()

    def relative_error(self, int8: bool) -> float:
        image = noise(1, 1, 3, SIDE, SIDE)
        network = ReferenceEvaluator(Dinov2(self.weights, SIDE, int8).to_onnx())
        tokens = np.asarray(network.run(None, {"image": image})).squeeze()
        expected = transformer(self.weights, image)
        return float(np.linalg.norm(tokens - expected) / np.linalg.norm(expected))

    def test_floats_compute_the_transformer(self) -> None:
        self.assertLess(self.relative_error(int8=False), 1e-4)

    def test_bytes_stay_close_to_it(self) -> None:
        self.assertLess(self.relative_error(int8=True), 0.05)

    def test_the_same_weights_give_the_same_file(self) -> None:
        first, second = (Dinov2(self.weights, SIDE, int8=True).to_onnx() for _ in range(2))
        self.assertTrue(first == second)


class FolderTest(unittest.TestCase):
    def test_another_backbone_is_left_whole(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "new"
        files = {"network": b"1", "description": b"2"}
        write(folder, files)
        write(folder, files)
        with self.assertRaisesRegex(SystemExit, "another backbone"):
            write(folder, {"network": b"1", "description": b"3"})
        self.assertEqual({path.name: path.read_bytes() for path in folder.iterdir()}, files)
