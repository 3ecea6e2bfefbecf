"""`causelink report`."""

from pathlib import Path

import click

from causelink.cli import terminal
from causelink.errors import SetupError
from causelink.readers.results import read_results


@click.command()
@click.argument("saved", nargs=-1, required=True, metavar="RESULTS...")
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="An .html file."
)
def report(*, saved: tuple[str, ...], output: Path) -> None:
    """Make a page to explore saved results.

    RESULTS are JSON Lines files written by `causelink extract`, or - for standard input. The page
    is one file that works offline, and it holds the full text of the documents.
    """
    from causelink.report import write_report

    if output.suffix.lower() not in (".html", ".htm"):
        raise SetupError(f"{output}: a report is a web page. End its name in .html.")
    results = [result for name in saved for result in read_results(name)]
    write_report(results, output)
    terminal.report("info", f"Wrote {output}.")
