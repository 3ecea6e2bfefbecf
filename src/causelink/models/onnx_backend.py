"""Run a network on ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path

from causelink.spans.encode import Array


class OnnxBackend:
    def __init__(self, path: Path) -> None:
        # ONNX Runtime reports usage to its maker unless this is set before its import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch on each core is faster than sharing one out
        options.enable_mem_pattern = False  # its plans serve one shape, and batches vary
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, inputs: dict[str, Array]) -> Sequence[Array]:
        outputs: Sequence[Array] = self._session.run(None, inputs)
        return outputs
