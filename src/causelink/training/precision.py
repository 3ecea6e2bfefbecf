"""Train in bfloat16 on processors that multiply it in hardware. Weights stay in float32."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from causelink.training.recipe import Schedule

# oneDNN compiles a bfloat16 kernel for each shape, and by default keeps too few for one epoch.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16384")


def precision(schedule: Schedule, device: torch.device) -> str:
    """Other processors emulate bfloat16, which is slower than float32."""
    # An older PyTorch cannot tell.
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    native = device.type == "cpu" and capabilities.get("avx512_bf16")
    return "bfloat16" if schedule.bfloat16 and native else "float32"


@contextmanager
def training_precision(schedule: Schedule, device: torch.device) -> Iterator[None]:
    """For losses and a teacher's labels. Validation and tests run outside it, as users will."""
    if precision(schedule, device) == "float32":
        yield
        return
    # In bfloat16, the fused attention's backward pass is slower than plain products.
    allowed = torch.backends.cuda.fp16_bf16_reduction_math_sdp_allowed()
    torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)  # it governs processors too
    try:
        with torch.autocast("cpu", torch.bfloat16), sdpa_kernel(SDPBackend.MATH):
            yield
    finally:
        torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(allowed)
