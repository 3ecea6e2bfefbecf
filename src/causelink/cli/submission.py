"""`causelink submission`."""

from pathlib import Path

import click

from causelink.cli.terminal import report
from causelink.writers.output import protect_inputs


@click.command()
@click.argument("texts", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, help="A CSV file.")
@click.option("--model", default="small", metavar="small|base|FOLDER", show_default=True)
@click.option("--domain", default="finance", metavar="general|finance", show_default=True)
def submission(texts: Path, output: Path, model: str, domain: str) -> None:
    """Fill in a FinCausal task 2 file, as Index;Text;Cause;Effect with the same rows."""
    from causelink.models.loading import load_model
    from causelink.submission import fill_in

    protect_inputs(output, [texts])
    table, gaps = fill_in(texts, load_model(model), domain)
    output.write_text(table, encoding="utf-8", newline="")
    if gaps:
        report("warning", f"No cause or no effect was found for: {', '.join(gaps)}.")
    report("info", f"Wrote {output}.")
