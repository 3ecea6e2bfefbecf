"""Time `causelink extract`, as a whole process, against a bare bert-base-cased fp32 pass.

Usage: python benchmarks/speed.py FILING [MODEL]

The reference is given every advantage: its loading and tokenising are not timed, and its sentences
are batched by length. The two take turns, and medians are reported. The encoder's share is the
arithmetic of its layers' weights, over the time to find spans and the rate of bare products.
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import AutoModel, AutoTokenizer

from causelink.models.loading import SpanModel, load_model
from causelink.models.onnx_backend import OnnxBackend
from causelink.provenance import usable_cores, write_results
from causelink.spans.encode import PRESENT, batches_by_length
from causelink.text.sentences import sentence_ranges
from causelink.threads import in_threads

REFERENCE = "google-bert/bert-base-cased"
ROUNDS = 3
RESULTS = Path(__file__).parents[1] / "results"

# A small process stands between, as a child's peak memory starts from its parent's.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def extract(*arguments: str) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "causelink", "extract"]
    seconds, peak = subprocess.check_output([*command, *arguments]).split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def product_rate(rows: int = 512, inner: int = 384, columns: int = 1536) -> float:
    """Operations a second of bare int8 products in ONNX Runtime, one on each core."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "weights"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, [rows, inner])],
        [helper.make_tensor_value_info("y", TensorProto.INT32, [rows, columns])],
        [numpy_helper.from_array(np.ones((inner, columns), np.int8), "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "product.onnx")).write_bytes(model.SerializeToString())
        multiply = OnnxBackend(path)
    inputs = [{"x": np.ones((rows, inner), np.uint8)}] * 1000
    start = time.perf_counter()
    for _ in in_threads(multiply, inputs, usable_cores()):
        pass
    return 2 * rows * inner * columns * len(inputs) / (time.perf_counter() - start)


def encoder_work(model: SpanModel, text: str) -> dict:
    """What the screen spares the upper layers, and how much of the machine the layers use."""
    tokens = {"screen": [], "backend": []}

    def counting(name: str):
        def run(inputs: dict) -> list:
            tokens[name].append(int(inputs["features"][..., PRESENT].sum()))
            return getattr(model.find, name)(inputs)

        return run if getattr(model.find, name) else None

    find = replace(model.find, **{name: counting(name) for name in tokens})
    start = time.perf_counter()
    find([text], model.domain("finance"))
    seconds = time.perf_counter() - start
    size, lowest = model.config.network["encoder"], model.config.network.get("screen_layers", 0)
    lower, upper = map(sum, tokens.values())
    per_layer = 4 * size["hidden_size"] * (2 * size["hidden_size"] + size["intermediate_size"])
    operations = per_layer * (lowest * lower + (size["num_hidden_layers"] - lowest) * upper)
    rate = product_rate()
    return {
        "tokens_past_screen": round(upper / (lower or upper), 3),
        "int8_giga_operations": round(rate / 1e9),
        "share_of_int8_rate": round(operations / seconds / rate, 3),
    }


def main(filing: str, model: str = "small") -> None:
    text = Path(filing).read_text(encoding="utf-8")
    tokenizer = AutoTokenizer.from_pretrained(REFERENCE)
    bert = AutoModel.from_pretrained(REFERENCE, dtype=torch.float32).eval()
    ids = tokenizer([text[a:b] for a, b in sentence_ranges(text)], truncation=True)["input_ids"]
    batches = [
        tokenizer.pad({"input_ids": [ids[n] for n in batch]}, return_tensors="pt")
        for batch in batches_by_length([len(row) for row in ids], 1024)
    ]
    ours, both, reference, first = [], [], [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        with torch.inference_mode():
            for batch in batches:
                bert(**batch)
        reference.append(time.perf_counter() - start)
        ours.append(extract(filing, "--domain", "finance", "--model", model, "--tasks", "spans"))
        both.append(extract(filing, "--domain", "finance", "--model", model))
        first.append(extract("--text", "Worn brakes caused the crash.", "--model", model)[0])

    def summary(runs: list[tuple[float, float]]) -> dict:
        seconds = median(seconds for seconds, _ in runs)
        return {
            "times_faster": round(median(reference) / seconds, 2),
            "seconds": round(seconds, 2),
            "peak_megabytes": round(max(peak for _, peak in runs)),
        }

    loaded = load_model(model)
    figures = {
        **summary(ours),
        "with_events": summary(both),
        "reference_seconds": round(median(reference), 2),
        "first_result_seconds": round(median(first), 2),
        **encoder_work(loaded, text),
    }
    print(figures)
    config = loaded.config
    write_results(
        RESULTS / "speed" / f"{config.name}.json",
        {
            "kind": "speed",
            "document": Path(filing).name,
            "words": len(text.split()),
            "reference": REFERENCE,
            "rounds": ROUNDS,
            "vnni": any(
                has for name, has in torch.cpu.get_capabilities().items() if "vnni" in name
            ),
            "scores": figures,
            "model": config.identity(),
        },
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
