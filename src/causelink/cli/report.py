"""`causelink report`."""

import sys
from pathlib import Path

import click

from causelink.cli import terminal
from causelink.cli.saved import SavedResults
from causelink.errors import SetupError
from causelink.runs.formats import check_output


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="RESULTS...")
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="An .html file."
)
def report(*, paths: tuple[str, ...], output: Path) -> None:
    """Make a page to explore saved results.

    RESULTS are JSON Lines files written by `causelink extract`, or - for standard input. The page
    is one file that works offline, and it holds the full text of the documents.
    """
    from causelink.report import write_report

    if output.suffix.lower() != ".html":
        raise SetupError(f"{output}: a report is a web page. End its name in .html.")
    check_output(output)
    saved = SavedResults(paths)
    saved.protect([output])
    results = list(saved)
    if not saved.unreadable:
        write_report(results, output)
        counts = f"documents {len(results)}, relations {sum(len(r.relations) for r in results)}"
        terminal.report("info", f"Wrote {output}: {counts}.")
    sys.exit(1 if saved.failures else 0)
