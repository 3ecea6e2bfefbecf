"""The model card of an exported folder."""

from collections.abc import Sequence
from typing import Any

from causelink.corpora.catalogue import find_corpus
from causelink.models.folder import ModelConfig
from causelink.training.markdown import markdown_table
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset

_TASKS = {
    "spans": ("cause, effect and signal spans", "Overlap F1"),
    "events": ("events and the causal links between them", "F1 of links between given mentions"),
}


def model_card(
    recipe: Recipe, config: ModelConfig, datasets: Sequence[Dataset], check: dict[str, Any]
) -> str:
    """Facts from the run, followed by a section for each entry of the recipe's `card` table."""
    layers = f" (its lowest {recipe.model['layers']} layers)" if "layers" in recipe.model else ""
    encoder = recipe.model.get("encoder")
    start = f"`{encoder}`{layers}" if encoder else "an earlier model"
    (precision,) = check.keys() - {"torch"}
    exported = precision + ", screened" * config.screened
    stored = "adapters and heads for PyTorch" if config.adapted else f"{precision} ONNX"
    finds, metric = _TASKS[config.task]
    thresholds = ", ".join(
        f"`{name}` {d.threshold}"
        + f" (window {d.window})" * (config.task == "events")
        + f" (screen {d.screen})" * config.screened
        for name, d in config.domains.items()
    )
    scores = [
        (name, figures["gold"], _percent(check["torch"]["datasets"][name]), _percent(figures))
        for name, figures in check[precision]["datasets"].items()
    ]
    parts = [
        f"# {config.name}",
        f"A causelink model that finds {finds} in English text. It is "
        f"{start}, fine-tuned with seed {recipe.seed} and stored as "
        f"{stored}. `config.json` holds the whole recipe.",
        f"Domains and their default thresholds: {thresholds}.",
        "## Training data",
        markdown_table(
            ("Data (domain)", "Texts", "Credit", "Licence as stated"),
            ((d.name, len(d.train), *_credit(d)) for d in datasets),
        ),
        "## Validation",
        f"{metric}. The epoch, the calibration and the thresholds were chosen on this data, so "
        "expect less on other text.",
        markdown_table(("Data (domain)", "Relations", "PyTorch", exported), scores),
    ]
    for heading, prose in recipe.card.items():
        parts += [f"## {heading}", prose.strip()]
    return "\n\n".join(parts) + "\n"


def _credit(dataset: Dataset) -> tuple[str, str]:
    if dataset.source.teacher and not dataset.source.corpus:
        return "model-labelled by a teacher", "-"
    if not dataset.source.corpus:
        return "labels that the recipe names by path", "-"
    corpus = find_corpus(dataset.source.corpus)
    credit = f"[{corpus.credit}](https://github.com/{corpus.repository})"
    return credit + ", model-labelled by a teacher" * bool(dataset.source.teacher), corpus.licence


def _percent(figures: dict[str, float]) -> str:
    return f"{100 * figures['f1']:.1f}"
