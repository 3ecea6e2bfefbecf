"""`causelink extract`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from causelink.cli.progress import progress_bar
from causelink.cli.terminal import report
from causelink.errors import SetupError
from causelink.extractor import TASKS, checked_tasks
from causelink.readers.inputs import ReadOptions
from causelink.runs.formats import check_output
from causelink.runs.job import Engine, Job, ModelChoice
from causelink.runs.run import Run, in_this_process
from causelink.runs.sources import list_sources

INTERRUPTED = 130  # what a shell reports for Ctrl-C


@click.command()
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="The extension picks the format: .jsonl, .csv, .tsv, .xlsx, .html (report), "
    ".txt (listing), .brat (a folder) or .json (Label Studio).",
)
@click.option("--text", "texts", multiple=True, help="A text to read. May be repeated.")
@click.option(
    "--domain",
    default="general",
    metavar="general|finance",
    help="finance follows FinCausal's span conventions. [default: general]",
)
@click.option("--model", default="small", metavar="small|base|FOLDER", show_default=True)
@click.option(
    "--threshold", type=float, metavar="P", help="Lowest score kept. [default: the model's own]"
)
@click.option(
    "--tasks", default=",".join(TASKS), metavar="TASK,...", show_default=True, help="What to find."
)
@click.option(
    "--device",
    type=click.Choice(["cpu", "cuda"]),
    default="cpu",
    show_default=True,
    help="cuda uses the GPU if there is one, and needs the train extra.",
)
@click.option(
    "--text-column", default="text", metavar="NAME", help="A table's texts. [default: text]"
)
@click.option("--id-column", metavar="NAME", help="A table's ids. [default: id]")
@click.option("--encoding", metavar="NAME", help="Of text files. [default: detected]")
@click.option("--sheet", metavar="NAME", help="The sheet to read in a workbook.")
@click.option("--resume", is_flag=True, help="Go on with an unfinished run to the same -o.")
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes that share the work. [default: 1, or with --ray one for each CPU]",
)
@click.option("--ray", metavar="ADDRESS", help="Work on the Ray cluster at HOST:PORT, or auto.")
def extract(
    *,
    inputs: tuple[str, ...],
    output: Path | None,
    texts: tuple[str, ...],
    domain: str,
    model: str,
    threshold: float | None,
    tasks: str,
    device: str,
    resume: bool,
    workers: int | None,
    ray: str | None,
    **reading: Any,
) -> None:
    """Find causes and effects in documents and tables.

    An INPUT is a file (text, Markdown, PDF, DOCX, HTML, CSV, TSV, XLSX, JSON or JSONL), a folder,
    or - for standard input. Without -o, a terminal gets a listing and a pipe gets JSON Lines. Exit
    status: 0 all done; 1 some input failed, and the rest is written; 2 wrong usage or set-up.
    """
    if not inputs and not texts:
        raise click.UsageError('Give a file, a folder, - for standard input, or --text "...".')
    if output:
        check_output(output)
    elif resume:
        raise SetupError("Only a run that writes to a file can be resumed. Give its -o OUT.")
    if device == "cuda" and (ray is not None or (workers or 1) > 1):
        raise SetupError("--device cuda works in one process. Leave out --workers and --ray.")
    job = Job(
        reading=ReadOptions(**reading),
        sources=list_sources(inputs, output),
        texts=texts,
        model=ModelChoice.of(
            model, domain=domain, threshold=threshold, tasks=checked_tasks(tasks), device=device
        ),
    )
    try:
        with progress_bar("Extracting", 0) as bar:
            run = Run(job, _engine(workers, ray), bar)
            if output:
                written = run.to_path(output, resume=resume)
            else:
                run.to_standard_output()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    if output and written:
        report("info", f"Wrote {output}: {run.summary()}.")
    elif max(run.documents, run.failures) > 1:
        report("info", f"{f'Did not write {output}' if output else 'Done'}: {run.summary()}.")
    sys.exit(1 if run.failures else 0)


def _engine(workers: int | None, ray: str | None) -> Engine:
    if ray is not None:
        from causelink.integrations.ray import on_ray

        return partial(on_ray, address=ray, workers=workers)
    if workers and workers > 1:
        from causelink.runs.pool import in_processes

        return partial(in_processes, workers=workers)
    return in_this_process
