"""`causelink evaluate`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from causelink.cli.progress import progress_bar
from causelink.errors import InputError, SetupError
from causelink.provenance import write_results
from causelink.writers.output import protect_inputs

if TYPE_CHECKING:
    from causelink.document import AnnotatedDocument

_FILE = click.Path(path_type=Path)


@click.command()
@click.option("--gold", required=True, metavar="CORPUS|PATH", help="A corpus, or your own labels.")
@click.option(
    "--split",
    type=click.Choice(["train", "validation", "test"]),
    help="The part of a corpus. [default: test]",
)
@click.option("--format", "form", metavar="NAME", help="Format of your labels. [default: detected]")
@click.option("--model", metavar="small|base|FOLDER", help="The model to score. [default: small]")
@click.option("--predictions", type=_FILE, help="A file to score in place of a model.")
@click.option(
    "--metric",
    type=click.Choice(["overlap", "fincausal", "events"]),
    help="[default: events for an event model or event labels, else overlap]",
)
@click.option("--detect", is_flag=True, help="An event model must find the mentions itself.")
@click.option("--domain", metavar="general|finance", help="[default: the corpus's, or general]")
@click.option("--threshold", type=click.FloatRange(0, 1), help="[default: the model's own]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with scores as fractions.")
@click.option("-o", "--output", type=_FILE, help="Also write a results file, with provenance.")
def evaluate(*, as_json: bool, output: Path | None, **options: Any) -> None:
    """Score a model or a predictions file against labelled text."""
    if options["predictions"] and (
        options["model"] or options["domain"] or options["threshold"] is not None
    ):
        raise click.UsageError("--model, --domain and --threshold do not go with --predictions.")
    if output:
        protect_inputs(output, filter(None, (Path(options["gold"]), options["predictions"])))
    scores, context = _evaluate(**options)
    if output:
        write_results(output, {"kind": "evaluation", **context, "scores": scores})
    if as_json:
        click.echo(json.dumps(scores))
    else:
        for name, value in scores.items():
            click.echo(f"{name:<26}{value if isinstance(value, int) else f'{100 * value:.1f}':>6}")


def _evaluate(
    *,
    gold: str,
    split: str | None,
    form: str | None,
    model: str | None,
    predictions: Path | None,
    metric: str | None,
    detect: bool,
    domain: str | None,
    threshold: float | None,
) -> tuple[dict[str, float], dict[str, Any]]:
    """The scores, and what a results file should say about them."""
    from causelink import evaluation
    from causelink.corpora.catalogue import catalogue
    from causelink.event_evaluation import score_predictions
    from causelink.models.loading import load_model, own_task

    corpus = catalogue().get(gold)
    if corpus is None and split:
        raise click.UsageError("--split goes with a corpus name. A file is scored whole.")
    split = split or ("test" if corpus else "all")
    context: dict[str, Any] = {"gold": gold, "split": split, "metric": metric}
    if predictions:
        context["predictions"] = str(predictions)
        if metric == "fincausal" and evaluation.is_submission(Path(gold), predictions):
            return evaluation.score_submission(Path(gold), predictions), context
    documents = _read_gold(gold, split, form)
    domain = domain or (corpus.domain if corpus else "general")
    only_events = any(d.events for d in documents) and not any(d.relations for d in documents)
    for_events = only_events or (model and own_task(model) == "events")
    context["metric"] = metric = metric or ("events" if for_events else "overlap")
    if metric == "events":
        if not any(document.events for document in documents):
            raise InputError(f"{gold} has no labelled events. Choose other data, or a span model.")
        if predictions:
            return score_predictions(documents, predictions), context
        scores, about = _evaluate_events(documents, model or "small", domain, threshold, detect)
        return scores, context | about
    if detect:
        raise click.UsageError("--detect goes with --metric events.")
    if predictions:
        predicted = evaluation.read_predictions(predictions, documents)
        return evaluation.score(documents, predicted, metric), context

    loaded = load_model(model or "small")
    settings = loaded.domain(domain)
    texts = [document.text for document in documents]
    context |= {"domain": domain, "model": loaded.config.identity()}
    if metric == "fincausal" and threshold is None:
        answers = loaded.find.answer(texts, evaluation.row_counts(documents), settings)
        return evaluation.score_answers(documents, answers), context
    if threshold is not None:
        settings = replace(settings, threshold=threshold)
    with progress_bar("Evaluating", 1) as bar:
        predicted = loaded.find(texts, settings, bar.advance)
    context["threshold"] = settings.threshold
    return evaluation.score(documents, predicted, metric), context


def _evaluate_events(
    documents: list["AnnotatedDocument"],
    model: str,
    domain: str,
    threshold: float | None,
    detect: bool,
) -> tuple[dict[str, float], dict[str, Any]]:
    from causelink.corpora.catalogue import catalogue
    from causelink.event_evaluation import score_linker
    from causelink.models.loading import load_event_model

    loaded = load_event_model(model)
    if domain not in loaded.config.domains and any(
        c.domain == domain for c in catalogue().values()
    ):
        domain = next(iter(loaded.config.domains))  # a corpus whose conventions it has not learnt
    settings = loaded.domain(domain)
    if threshold is not None:
        settings = replace(settings, threshold=threshold)
    with progress_bar("Evaluating", 1) as bar:
        scores = score_linker(documents, loaded.link, settings, detect=detect, advance=bar.advance)
    return scores, {
        "domain": domain,
        "model": loaded.config.identity(),
        "threshold": settings.threshold,
        "mentions": "detected" if detect else "given",
    }


def _read_gold(gold: str, split: str, form: str | None) -> list["AnnotatedDocument"]:
    from causelink.corpora.catalogue import catalogue
    from causelink.corpora.formats import read_labelled, report_unusable

    if gold in catalogue():
        documents = catalogue()[gold].load()[split]
    elif Path(gold).exists():
        documents = read_labelled(Path(gold), form)
    else:
        raise SetupError(f"'{gold}' is neither a file nor a corpus ({', '.join(catalogue())}).")
    if not documents:
        raise InputError(f"{gold} has no texts in the split '{split}'. Choose other data.")
    report_unusable(gold, documents)
    return documents
