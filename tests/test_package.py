"""The wheel, unpacked away from the checkout and run with the `train` extra hidden."""

import subprocess
import sys
import zipfile
from email import message_from_bytes
from pathlib import Path

from helpers import records

ROOT = Path(__file__).parents[1]
WITHOUT_TRAIN_EXTRA = """
import os, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "accelerate", "safetensors", "onnx"]))
import causelink.cli
assert causelink.__file__.startswith(os.getcwd())
causelink.cli.main()
"""


def test_the_wheel_works_alone_without_pytorch(tmp_path):
    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    sizes = [weights.stat().st_size for weights in tmp_path.rglob("model.onnx")]
    assert len(sizes) == 2 and max(sizes) <= 40_000_000
    assert next(tmp_path.glob("*.whl")).stat().st_size < 100_000_000
    metadata = message_from_bytes(next(tmp_path.glob("*.dist-info/METADATA")).read_bytes())
    core = " ".join(line for line in metadata.get_all("Requires-Dist") if "extra" not in line)
    assert "onnxruntime" in core and "torch" not in core and "transformers" not in core

    found = python("-c", WITHOUT_TRAIN_EXTRA, "extract", "--text", "Worn brakes caused the crash.")
    assert records(found.stdout)[0]["relations"][0]["cause"]["text"] == "Worn brakes"
    for command in (("train", "recipe.toml"), ("extract", "--model", "base", "--text", "Hello.")):
        refused = python("-c", WITHOUT_TRAIN_EXTRA, *command)
        assert refused.returncode == 2 and 'pip install ".[train]"' in refused.stderr
