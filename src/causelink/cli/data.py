"""`causelink data`."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from causelink.cli.progress import progress_bar
from causelink.cli.terminal import report
from causelink.errors import CauselinkError

if TYPE_CHECKING:
    from causelink.corpora.catalogue import Corpus
    from causelink.document import AnnotatedDocument


@click.group(invoke_without_command=True)
@click.pass_context
def data(context: click.Context) -> None:
    """List, download and check the public corpora.

    They are kept under $CAUSELINK_DATA, or ~/.cache/causelink/corpora if that is not set.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_corpora)


@data.command("list")
def list_corpora() -> None:
    """Show each corpus, its licence and whether it is here."""
    from causelink.corpora.catalogue import catalogue, data_root

    click.echo(f"Corpora under {data_root()}\n")
    for corpus in catalogue().values():
        state = min(corpus.faults().values(), default="present")
        click.echo(f"{corpus.name:<21}{state:<9}{corpus.description}")
        click.echo(f"{'':<30}{corpus.credit}; licence: {corpus.licence}")


@data.command()
@click.argument("names", nargs=-1)
def download(names: tuple[str, ...]) -> None:
    """Fetch the named corpora, or all of them. Files that are already right are kept."""
    from causelink.corpora.download import download_file

    def fetch(corpus: "Corpus") -> str:
        needed = corpus.faults()
        with progress_bar(corpus.name, len(needed)) as bar:
            for name in needed:
                download_file(corpus, name)
                bar.advance(1)
        return f"ready, {len(needed)} file(s) downloaded (licence: {corpus.licence})"

    _for_each(names, fetch)


@data.command()
@click.argument("names", nargs=-1)
def check(names: tuple[str, ...]) -> None:
    """Verify the checksums of the named corpora, or all, and count what each split holds."""

    def labels(document: "AnnotatedDocument") -> int:
        links = document.event_labels.links if document.event_labels else ()
        return len(document.relations) or len(set(map(frozenset, links)))

    def count(corpus: "Corpus") -> str:
        return "ok; " + "; ".join(
            f"{split} {len(part)} texts, {sum(map(labels, part))} relations"
            for split, part in corpus.load().items()
            if part
        )

    _for_each(names, count)


def _for_each(names: Sequence[str], action: Callable[["Corpus"], str]) -> None:
    """Go on past a corpus that fails, and exit with 1 if any did."""
    from causelink.corpora.catalogue import catalogue, find_corpus

    failed = False
    for corpus in [find_corpus(name) for name in names or catalogue()]:
        try:
            click.echo(f"{corpus.name}: {action(corpus)}")
        except CauselinkError as error:
            report("error", str(error))
            failed = True
    sys.exit(1 if failed else 0)
