"""PyTorch modules as ONNX graphs."""

import io
import warnings
from collections.abc import Mapping, Sequence

import torch

from causelink.spans.encode import Array


def trace(
    module: torch.nn.Module,
    inputs: Mapping[str, Array],
    axes: Mapping[str, Mapping[int, str]],
    outputs: Sequence[str],
) -> bytes:
    """`axes` names the dimensions of each input that may vary."""
    traced = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's doubts are settled by export's check
        torch.onnx.export(
            module,
            tuple(map(torch.from_numpy, inputs.values())),
            traced,  # type: ignore[arg-type]
            dynamo=False,
            do_constant_folding=False,  # folding would lose the weights' names
            opset_version=17,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
        )
    return traced.getvalue()
