"""The `causelink` command. Commands import what they need when they run, so help is quick."""

import logging
import sys
from typing import Any

import click

from causelink.cli import terminal
from causelink.cli.ask import causes, effects
from causelink.cli.data import data
from causelink.cli.evaluate import evaluate
from causelink.cli.experiment import experiment
from causelink.cli.explain import explain
from causelink.cli.extract import extract
from causelink.cli.graph import graph
from causelink.cli.report import report
from causelink.cli.submission import submission
from causelink.cli.train import export, train
from causelink.errors import CauselinkError


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except CauselinkError as error:
            terminal.report("error", str(error))
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            terminal.report(
                "error", f"{where}{error.strerror or error}. Check the path and the free space."
            )
        sys.exit(2)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="causelink")
def main() -> None:
    """Find what caused what in English documents."""
    logger = logging.getLogger("causelink")
    logger.handlers = [terminal.StderrHandler()]
    logger.setLevel(logging.INFO)


_USING = (extract, report, graph, causes, effects)
_RESEARCH = (train, export, evaluate, experiment, explain, submission, data)
for _command in _USING + _RESEARCH:
    main.add_command(_command)
