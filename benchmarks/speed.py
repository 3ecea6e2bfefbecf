"""Time `causelink extract`, as a whole process, against a bare bert-base-cased fp32 pass.

Usage: python benchmarks/speed.py FILING [MODEL]

The reference is given every advantage: its loading and tokenising are not timed, and its sentences
are batched by length. The two take turns, and medians are reported.
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import torch
from transformers import AutoModel, AutoTokenizer

from causelink.models.loading import load_model
from causelink.provenance import write_results
from causelink.spans.encode import batches_by_length
from causelink.text.sentences import sentence_ranges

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

    figures = {
        **summary(ours),
        "with_events": summary(both),
        "reference_seconds": round(median(reference), 2),
        "first_result_seconds": round(median(first), 2),
    }
    print(figures)
    config = load_model(model).config
    write_results(
        RESULTS / "speed" / f"{config.name}.json",
        {
            "kind": "speed",
            "document": Path(filing).name,
            "words": len(text.split()),
            "reference": REFERENCE,
            "rounds": ROUNDS,
            "scores": figures,
            "model": config.identity(),
        },
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
