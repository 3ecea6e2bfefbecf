"""Messages and progress, all on standard error."""

import logging
import sys

import click

from causelink.writers.listing import printable

_COLOURS = {"error": "red", "warning": "yellow"}


def report(level: str, message: str) -> None:
    prefix = click.style(f"{level}: ", fg=_COLOURS[level], bold=True) if level in _COLOURS else ""
    click.echo(prefix + printable(message), file=sys.stderr)  # a progress bar may have wrapped it


class StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        report(record.levelname.lower(), record.getMessage())
