"""Results files: figures together with what is needed to get them again."""

import json
import os
import platform
import subprocess
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

RESULTS_FORMAT = 1


def provenance() -> dict[str, Any]:
    """The code and the hardware of the running process."""
    return {
        "date": datetime.now(UTC).date().isoformat(),
        "causelink": version("causelink"),
        "commit": _commit(),
        "hardware": {"processor": _processor(), "cores": usable_cores()},
    }


def write_results(path: Path, figures: dict[str, Any]) -> None:
    """Write a results file. Provenance that `figures` already holds is kept."""
    path.parent.mkdir(parents=True, exist_ok=True)
    record = {"format": RESULTS_FORMAT, **provenance(), **figures}
    path.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


def usable_cores() -> int:
    """The cores that this process may run on, but no more than `$OMP_NUM_THREADS`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cap = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores or 1, int(cap)) if cap.isdecimal() and int(cap) else cores or 1


def _commit() -> str | None:
    """The checkout's commit, marked if the source differs from it. None for an installed copy."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists():
        return None

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(root), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    try:
        changed = git("status", "--porcelain", "src")
        return git("rev-parse", "--short=12", "HEAD") + ("-dirty" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
