"""`causelink extract`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from causelink.cli.progress import ProgressBar, progress_bar
from causelink.cli.terminal import report
from causelink.document import Document
from causelink.errors import InputError, SetupError
from causelink.extractor import Extractor
from causelink.readers.inputs import STDIN, expand, read_source
from causelink.readers.rows import Columns
from causelink.writers.output import open_output, writer_for

TASKS = ("spans",)


@click.command()
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A .jsonl file, or a .txt file for the listing.",
)
@click.option("--text", "texts", multiple=True, help="A text to read. May be repeated.")
@click.option(
    "--domain",
    default="general",
    metavar="general|finance",
    help="finance follows FinCausal's span conventions. [default: general]",
)
@click.option("--model", default="small", metavar="small|FOLDER", show_default=True)
@click.option(
    "--threshold", type=float, metavar="P", help="Lowest score kept. [default: the model's own]"
)
@click.option("--tasks", metavar="TASK,...", help=f"What to find: {', '.join(TASKS)}.")
@click.option("--text-column", default="text", metavar="NAME", help="JSONL key. [default: text]")
@click.option("--id-column", metavar="NAME", help="JSONL key. [default: id]")
def extract(
    *,
    inputs: tuple[str, ...],
    output: Path | None,
    texts: tuple[str, ...],
    domain: str,
    model: str,
    threshold: float | None,
    tasks: str | None,
    text_column: str,
    id_column: str | None,
) -> None:
    """Find causes and effects in text, Markdown or JSONL.

    An INPUT is a file, a folder, or - for standard input. Without -o, a terminal gets a listing and
    a pipe gets JSON Lines. Exit status: 0 all done; 1 some input failed, and the rest is written;
    2 wrong usage or set-up.
    """
    if not inputs and not texts:
        raise click.UsageError('Give a file, a folder, - for standard input, or --text "...".')
    for task in TASKS if tasks is None else tasks.split(","):
        if task.strip() not in TASKS:
            raise SetupError(f"No model here does the task '{task}'. Use: {', '.join(TASKS)}.")
    write = writer_for(output)
    sources = expand(inputs)
    _protect_inputs(output, sources)
    extractor = Extractor(model, domain=domain, threshold=threshold)
    columns = Columns(text=text_column, id=id_column)
    counts: Counter[str] = Counter()

    def worth_keeping() -> bool:
        return bool(counts["documents"] or not counts["failures"])

    with (
        open_output(output, keep=worth_keeping) as out,
        progress_bar("Extracting", sum(map(_size, sources)) + sum(map(len, texts))) as bar,
    ):
        documents = _documents(sources, texts, columns, bar, counts)
        for result in extractor.pipe(documents, progress=bar.advance):
            if out.isatty():
                bar.hide()
            write(result, out)
            counts.update(documents=1, relations=len(result.relations))
    if output and worth_keeping():
        summary = ", ".join(
            f"{key} {counts[key]}" for key in ("documents", "relations", "failures")
        )
        report("info", f"Wrote {output}: {summary}.")
    sys.exit(1 if counts["failures"] else 0)


def _documents(
    sources: Sequence[str | InputError],
    texts: Sequence[str],
    columns: Columns,
    bar: ProgressBar,
    counts: Counter[str],
) -> Iterator[Document]:
    """Every readable document. Failures are reported and counted on the way."""
    for source in sources:
        items = [source] if isinstance(source, InputError) else list(read_source(source, columns))
        # The total began as the files' sizes; now this one's characters are known.
        bar.total += sum(len(i.text) for i in items if isinstance(i, Document)) - _size(source)
        for item in items:
            if isinstance(item, Document):
                yield item
            else:
                report("error", str(item))
                counts["failures"] += 1
    for number, text in enumerate(texts, 1):
        yield Document(id=f"text:{number}", source="--text", text=text)


def _size(source: str | InputError) -> int:
    try:
        return Path(source).stat().st_size if isinstance(source, str) else 0
    except OSError:
        return 0


def _protect_inputs(output: Path | None, sources: Sequence[str | InputError]) -> None:
    if output is None or not output.exists():
        return
    for source in sources:
        is_file = isinstance(source, str) and source != STDIN and Path(source).exists()
        if is_file and output.samefile(str(source)):
            raise SetupError(f"{output} is also an input. Write the results somewhere else.")
