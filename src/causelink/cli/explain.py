"""`causelink explain`."""

import re
from pathlib import Path

import click

from causelink.errors import SetupError, require_train_extra
from causelink.text.words import Range
from causelink.writers.listing import printable


@click.command()
@click.argument("text")
@click.argument("events", nargs=2, metavar="EVENT EVENT")
@click.option("--model", type=click.Path(path_type=Path), required=True, help="An ICCL folder.")
def explain(text: str, events: tuple[str, str], model: Path) -> None:
    """Show an ICCL model's answer for two events, and the demonstrations that it saw.

    An EVENT is a word or phrase of TEXT, or its offsets as START:END.
    """
    require_train_extra("ICCL")
    from causelink.models.folder import read_config
    from causelink.training.iccl.explanation import explain_pair
    from causelink.training.iccl.finder import load_iccl

    first, second = sorted(_locate(text, event) for event in events)
    if first == second:
        raise SetupError("The two events are the same words. Give one of them as START:END.")
    config = read_config(model)
    if config.method != "iccl":
        raise SetupError(f"{model} holds a {config.method}. Only ICCL has demonstrations to show.")
    explanation = explain_pair(load_iccl(model, config), text, first, second)
    threshold = next(iter(config.domains.values())).threshold
    answer = "causal" if explanation.score >= threshold else "none"
    click.echo(f"{answer}: score {explanation.score:.2f}, threshold {threshold:.2f}")
    click.echo(f"  {printable(explanation.query)}\n")
    if not explanation.demonstrations:
        click.echo("This model was trained without demonstrations.")
    for shown in explanation.demonstrations:
        label = "causal" if shown.causal else "none"
        click.echo(f"Demonstration, {label}, similarity {shown.similarity:+.2f}")
        click.echo(f"  {printable(shown.text)}")


def _locate(text: str, event: str) -> Range:
    if offsets := re.fullmatch(r"(\d+):(\d+)", event):
        start, end = map(int, offsets.groups())
        if end <= len(text) and text[start:end].strip():
            return start, end
    found = [match.span() for match in re.finditer(rf"(?<!\w){re.escape(event)}(?!\w)", text)]
    if len(found) != 1 or not event.strip():
        raise SetupError(
            f"'{event}' occurs {len(found)} times in the text. Give words that occur once, or "
            "offsets within the text as START:END."
        )
    return found[0]
