"""Compiles proto/ into src/whatsit/v1: descriptors to run with, and .pyi files to check with."""

import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROTO_FOLDER = HERE.parents[1] / "proto"
OUTPUT_FOLDER = HERE / "src" / "whatsit" / "v1"


def main() -> None:
    OUTPUT_FOLDER.mkdir(exist_ok=True)
    sources = sorted(path.relative_to(PROTO_FOLDER) for path in PROTO_FOLDER.rglob("*.proto"))
    # Files are moved into place whole, because tests that run side by side all do this.
    with tempfile.TemporaryDirectory(dir=OUTPUT_FOLDER) as scratch:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--include_imports"]
        outputs = [f"--descriptor_set_out={scratch}/api.binpb", f"--pyi_out={scratch}"]
        subprocess.run([*protoc, *outputs, *sources], cwd=PROTO_FOLDER, check=True)
        for made in list(Path(scratch).rglob("*.*")):
            made.replace(OUTPUT_FOLDER / made.name)


if __name__ == "__main__":
    main()
