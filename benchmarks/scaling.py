"""How the time and peak memory of `causelink extract`, as a whole process, grow with its input.

Usage: python benchmarks/scaling.py FILING FOLDER [--share S] [-o RESULTS.json]

FILING is a text file, from which each small input is made. Each large input is ten copies of the
small one in one file, so linear growth is a time ratio of 10 once start-up is taken off. FOLDER is
then read in one command.
"""

import argparse
import csv
import re
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from speed import RESULTS, extract

from causelink.models.loading import load_model
from causelink.provenance import write_results
from causelink.readers.results import read_results
from causelink.text.sentences import sentence_ranges

COPIES = 10
ROWS = 1_000
CHARACTERS = 100_000


def measure(source: Path, scratch: Path) -> dict[str, Any]:
    output = scratch / "out.jsonl"
    seconds, peak = extract(
        str(source), "--domain", "finance", "--tasks", "spans", "-o", str(output)
    )
    sizes = [(len(result.text), len(result.relations)) for result in read_results(output)]
    return {
        "documents": len(sizes),
        "characters": sum(characters for characters, _ in sizes),
        "relations": sum(relations for _, relations in sizes),
        "seconds": round(seconds, 2),
        "peak_megabytes": round(peak),
    }


def small_inputs(filing: str, share: float) -> dict[str, str | list[str]]:
    """A text, or the rows of a table, for each case."""

    def filled(text: str) -> str:
        return "".join(islice(cycle(text), round(CHARACTERS * share)))

    sentences = [filing[start:end] for start, end in sentence_ranges(filing)]
    plain = filing.encode("ascii", "ignore").decode()  # so that a character is a byte
    return {
        "filing": filing[: round(len(filing) * share)] + "\n\n",
        "rows": list(islice(cycle(sentences), round(ROWS * share))),
        "no_full_stop": filled(re.sub(r"[.!?\s]+", " ", plain)),
        "no_space": filled(re.sub(r"\s+", "", plain)),
    }


def saved(contents: str | list[str], scratch: Path) -> Path:
    path = scratch / ("in.txt" if isinstance(contents, str) else "in.csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        if isinstance(contents, str):
            file.write(contents)
        else:
            csv.writer(file).writerows([cell] for cell in ["text", *contents])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("filing", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--share", type=float, default=1.0, help="shrinks the inputs, for a trial")
    parser.add_argument("-o", "--output", type=Path, default=RESULTS / "speed" / "scaling.json")
    options = parser.parse_args()
    filing = options.filing.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        one_sentence = saved("Worn brakes caused the crash.", scratch)
        start = min((measure(one_sentence, scratch) for _ in range(3)), key=lambda m: m["seconds"])
        figures: dict[str, Any] = {"start_up": start}
        for case, contents in small_inputs(filing, options.share).items():
            small, large = (measure(saved(contents * n, scratch), scratch) for n in (1, COPIES))
            less, more = (run["seconds"] - start["seconds"] for run in (small, large))
            figures[case] = {
                "small": small,
                "large": large,
                "time_ratio": round(large["seconds"] / small["seconds"], 2),
                "time_ratio_after_start_up": round(more / less, 2) if less > 0 else None,
                "memory_ratio": round(large["peak_megabytes"] / small["peak_megabytes"], 2),
            }
            print(case, figures[case], flush=True)
        figures["folder"] = measure(options.folder, scratch)
    print("folder", figures["folder"])
    write_results(
        options.output,
        {
            "kind": "scaling",
            "document": options.filing.name,
            "folder": options.folder.name,
            "share": options.share,
            "scores": figures,
            "model": load_model("small").config.identity(),
        },
    )


if __name__ == "__main__":
    main()
