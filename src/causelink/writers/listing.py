"""The listing that people read."""

import re
import shutil
import textwrap
from bisect import bisect_left
from collections.abc import Iterator
from typing import TextIO

import click

from causelink.result import Relation, Result

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CLAIMS = {
    "asserted": ("asserted: {}s", None),
    "hedged": ("hedged: may {}", "magenta"),
    "denied": ("denied: does NOT {}", "red"),
}


def printable(text: str) -> str:
    """Text on one line, without the control characters that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def write_listing(result: Result, out: TextIO) -> None:
    """Colour is used only when `out` is a terminal."""
    width = max(40, min(shutil.get_terminal_size().columns, 110)) if out.isatty() else 100
    summary = _counted(len(result.relations), "relation")
    if result.event_links:
        summary += f", {_counted(len(result.event_links), 'event link')}"
    lines = [f"{click.style(printable(result.id), bold=True)}: {summary}"]
    line, position = 1, 0
    for number, relation in enumerate(result.relations, 1):
        start = min(relation.cause.start, relation.effect.start)
        line, position = line + result.text.count("\n", position, start), start
        place = f"page {relation.page}" if relation.page else f"line {line}"
        lines += ["", click.style(f"{number:>3}. {place}, score {relation.score:.2f}", dim=True)]
        lines += _rows(relation, width)
    if result.event_links:
        lines += ["", click.style("     event links", dim=True), *_link_rows(result)]
    click.echo("\n".join(lines) + "\n", file=out)


def _counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'' if count == 1 else 's'}"


def _link_rows(result: Result) -> Iterator[str]:
    line_ends = [match.start() for match in re.finditer("\n", result.text)]
    for link in result.event_links:
        cause, effect = result.events[link.cause], result.events[link.effect]
        line = 1 + bisect_left(line_ends, min(cause.start, effect.start))
        place = f"page {link.page}" if link.page else f"line {line}"
        yield (
            f"     {click.style(printable(cause.text), fg='cyan')} -> "
            f"{click.style(printable(effect.text), fg='green')}  "
            + click.style(f"({place}, score {link.score:.2f})", dim=True)
        )


def _rows(relation: Relation, width: int) -> Iterator[str]:
    def row(label: str, text: str, colour: str | None, bold: bool | None = None) -> str:
        wrapped = ("\n" + " " * 13).join(textwrap.wrap(printable(text), width - 13))
        return f"     {label:<8}{click.style(wrapped, fg=colour, bold=bold)}"

    claim, colour = _CLAIMS[relation.stance]
    verb = relation.polarity.removesuffix("s")
    yield row("link", claim.format(verb), colour, bold=relation.stance == "denied" or None)
    for role, colour, span, referent in (
        ("cause", "cyan", relation.cause, relation.cause_referent),
        ("signal", "yellow", relation.signal, None),
        ("effect", "green", relation.effect, relation.effect_referent),
    ):
        if span:
            yield row(role, span.text, colour)
        if referent:
            yield row("  i.e.", referent.text, colour)
