"""The listing that people read."""

import re
import shutil
import textwrap
from typing import TextIO

import click

from causelink.result import Result

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ROLES = (("cause", "cyan"), ("signal", "yellow"), ("effect", "green"))


def printable(text: str) -> str:
    """Text on one line, without the control characters that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def write_listing(result: Result, out: TextIO) -> None:
    """Colour is used only when `out` is a terminal."""
    width = max(40, min(shutil.get_terminal_size().columns, 110)) if out.isatty() else 100
    count = len(result.relations)
    summary = f"{count or 'no'} relation{'' if count == 1 else 's'}"
    lines = [f"{click.style(printable(result.id), bold=True)}: {summary}"]
    line, position = 1, 0
    for number, relation in enumerate(result.relations, 1):
        start = min(relation.cause.start, relation.effect.start)
        line, position = line + result.text.count("\n", position, start), start
        lines += [
            "",
            click.style(f"{number:>3}. line {line}, score {relation.score:.2f}", dim=True),
        ]
        for role, colour in _ROLES:
            if span := getattr(relation, role):
                wrapped = ("\n" + " " * 13).join(textwrap.wrap(printable(span.text), width - 13))
                lines.append(f"     {role:<8}{click.style(wrapped, fg=colour)}")
    click.echo("\n".join(lines) + "\n", file=out)
