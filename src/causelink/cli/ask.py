"""`causelink causes` and `causelink effects`."""

import json
import sys
from collections.abc import Sequence

import click

from causelink.cli.saved import SavedResults
from causelink.writers.output import open_output

_HELP = """Rank the {question} of something in saved results, with quotes.

QUERY names a thing ("fuel expense"), and may give a direction ("{example}"). RESULTS are the JSON
Lines files that extract writes, or - for standard input.
"""


def _command(question: str, example: str) -> click.Command:
    @click.command(question, help=_HELP.format(question=question, example=example))
    @click.argument("query")
    @click.argument("paths", nargs=-1, required=True, metavar="RESULTS...")
    @click.option("--depth", default=1, metavar="N", help="Follow chains for N steps. [default: 1]")
    @click.option(
        "--source",
        multiple=True,
        metavar="TEXT",
        help="Only documents whose source or id has this text or glob. May be repeated.",
    )
    @click.option(
        "--meta",
        multiple=True,
        metavar="COLUMN=VALUE",
        help="Only documents with this value in a meta column. May be repeated.",
    )
    @click.option(
        "--limit", default=3, metavar="N", help="Answers in each group; 0 for all. [default: 3]"
    )
    @click.option("--json", "as_json", is_flag=True, help="Print JSON, with all the evidence.")
    def ask(
        *,
        query: str,
        paths: tuple[str, ...],
        depth: int,
        source: tuple[str, ...],
        meta: tuple[str, ...],
        limit: int,
        as_json: bool,
    ) -> None:
        from causelink.graph import CausalGraph
        from causelink.graph.listing import listing

        columns, results = _columns(meta), SavedResults(paths)
        graph = CausalGraph(results)
        if not results.unreadable:
            method = graph.causes if question == "causes" else graph.effects
            answers = method(query, depth=depth, source=source, meta=columns, limit=limit)
            with open_output(None) as out:
                click.echo(json.dumps(answers.to_dict()) if as_json else listing(answers), file=out)
        sys.exit(1 if results.failures else 0)

    return ask


def _columns(filters: Sequence[str]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for text in filters:
        column, equals, value = text.partition("=")
        if not equals:
            raise click.UsageError(f"--meta takes COLUMN=VALUE, such as year=2020, not {text!r}.")
        columns.setdefault(column, []).append(value)
    return columns


causes = _command("causes", "why did fuel expense rise")
effects = _command("effects", "higher fuel expense")
