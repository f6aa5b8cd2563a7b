"""Fetches DINOv2-small from Hugging Face, and makes a folder for `whatsit-server --backbone`."""

import argparse
import hashlib
import json
import sys
from pathlib import Path

import safetensors.numpy
from dinov2 import PATCH_SIDE, Dinov2
from graph import Floats
from huggingface_hub import hf_hub_download

MODEL = "facebook/dinov2-small"
# A trained model is tied to these very weights, so a change on the hub must not pass unseen.
WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
# The size of the small crops that DINOv2 was trained on. It does as well there as at larger ones.
DEFAULT_SIDE = 98
MAX_SIDE = 518


def fetch_weights() -> dict[str, Floats]:
    try:
        path = Path(hf_hub_download(MODEL, "model.safetensors"))
    except Exception as error:  # The hub's client passes on those of its HTTP library too.
        sys.exit(f"Cannot fetch {MODEL} from Hugging Face: {error}")
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != WEIGHTS_SHA256:
        sys.exit(f"{path} does not hold the expected weights; delete it to fetch it again")
    return safetensors.numpy.load(content)


def describe(side: int) -> bytes:
    description = {
        "version": 1,
        "side": side,
        "mean": [0.485, 0.456, 0.406],
        "stddev": [0.229, 0.224, 0.225],
        "pooling": "class_token_and_patches",
    }
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in description.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def write(folder: Path, files: dict[str, bytes]) -> None:
    """Never replaces another backbone, which a database may depend on."""
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            sys.exit(f"{folder} holds another backbone; delete it, or choose another --folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        partial = folder / f"{name}.partial"
        partial.write_bytes(content)
        partial.replace(folder / name)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run backbone", description=__doc__)
    parser.add_argument(
        "--side", type=int, default=DEFAULT_SIDE, help="of the input (default: %(default)s pixels)"
    )
    parser.add_argument("--float", action="store_true", help="keep 32-bit weights, as for a GPU")
    parser.add_argument("--folder", type=Path, help="default: one in build/backbones")
    arguments = parser.parse_args()
    if arguments.side not in range(PATCH_SIDE, MAX_SIDE + 1, PATCH_SIDE):
        parser.error(f"--side must be a multiple of {PATCH_SIDE}, up to {MAX_SIDE}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    name = f"dinov2-small-{arguments.side}-{'float' if arguments.float else 'int8'}"
    folder = arguments.folder or Path(__file__).resolve().parents[2] / "build/backbones" / name
    network = Dinov2(fetch_weights(), arguments.side, int8=not arguments.float).to_onnx()
    try:
        write(folder, {"model.onnx": network, "backbone.json": describe(arguments.side)})
    except OSError as error:
        sys.exit(f"Cannot write the backbone: {error}")
    print(f"Prepared {MODEL}. Serve with: whatsit-server --backbone {folder.resolve()}")


if __name__ == "__main__":
    main()
