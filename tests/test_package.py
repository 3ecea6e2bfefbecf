"""The wheel, installed on its own away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from helpers import records

ROOT = Path(__file__).parents[1]


def test_the_wheel_works_alone_without_pytorch(tmp_path):
    def call(*command, check=True):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=check)

    call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        (weights,) = (item for item in archive.infolist() if item.filename.endswith(".onnx"))
    assert weights.file_size <= 40_000_000

    call(sys.executable, "-m", "venv", "fresh")
    call("fresh/bin/pip", "install", "--no-compile", wheel)
    installed = call("fresh/bin/pip", "freeze").stdout
    assert (
        "onnxruntime" in installed and "torch" not in installed and "transformers" not in installed
    )
    found = call("fresh/bin/causelink", "extract", "--text", "Worn brakes caused the crash.")
    assert records(found.stdout)[0]["relations"][0]["cause"]["text"] == "Worn brakes"
    refused = call("fresh/bin/causelink", "train", "recipe.toml", check=False)
    assert refused.returncode == 2 and 'pip install ".[train]"' in refused.stderr
