"""`causelink graph`."""

import sys
from pathlib import Path

import click

from causelink.cli.saved import SavedResults
from causelink.cli.terminal import report


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="RESULTS...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A .graphml, .json (node-link), .dot or .csv (Neo4j) file.",
)
def graph(paths: tuple[str, ...], output: Path) -> None:
    """Merge saved results into one causal graph.

    RESULTS are the JSON Lines files that extract writes, or - for standard input. For Neo4j, -o
    NAME.csv holds the relationships, and NAME.nodes.csv is written beside it.
    """
    from causelink.graph import CausalGraph
    from causelink.graph.export import files_for

    results, files = SavedResults(paths), files_for(output)
    results.protect(files)
    built = CausalGraph(results)
    if not results.unreadable:
        built.save(output)
        counts = (
            f"documents {results.documents}, nodes {len(built.nodes)}, edges {len(built.edges)}"
        )
        report("info", f"Wrote {' and '.join(map(str, files))}: {counts}.")
    sys.exit(1 if results.failures else 0)
