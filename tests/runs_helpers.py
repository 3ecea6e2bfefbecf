"""Inputs and processes for the tests of long runs."""

import json
import subprocess
import sys
import time
from functools import cache

from causelink.models.loading import load_model

CAUSAL = "The ferry was cancelled because of high winds."

# The command with batches of two documents, so that a small input has many.
COMMAND = """
import causelink.cli, causelink.extractor
causelink.extractor.GROUP_DOCUMENTS = 2
causelink.cli.main()
"""

_bundled = cache(load_model)


def load_small_once(monkeypatch):
    """Most of a short run is spent loading the model."""
    monkeypatch.setattr(
        "causelink.models.loading.load_model",
        lambda model, device: (_bundled if model == "small" else load_model)(model, device),
    )


def notes(count):
    """JSON Lines in which every other row is causal."""
    rows = (
        {"id": f"n{n}", "text": f"Pier {n} 📉 is long." if n % 2 else CAUSAL, "berth": [n, "é"]}
        for n in range(count)
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


def start(*arguments, setup="", **options):
    command = [sys.executable, "-c", setup + COMMAND, "extract", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def finish(process):
    """The exit status and standard error. A process that hangs fails the test."""
    try:
        _, errors = process.communicate(timeout=300)
    finally:
        process.kill()
    assert "Traceback" not in errors
    return process.returncode, errors


def wait_for_records(process, journal, count=2):
    deadline = time.monotonic() + 300
    while not (journal.exists() and journal.read_bytes().count(b"\n") >= count):
        assert process.poll() is None and time.monotonic() < deadline, finish(process)
        time.sleep(0.005)
