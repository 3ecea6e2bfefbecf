"""Pairs a second on EventStoryLine: the bundled event model against ICCL on RoBERTa-base.

Both get the gold mentions, and neither's loading is timed. The bundled model does every document.
ICCL does a random sample of their pairs with the paper's prompts; its weights are as pretrained,
which does not change its speed. The two take turns, and medians are reported.
"""

import random
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

from causelink.event_evaluation import event_text, labelled_pairs
from causelink.models.loading import load_event_model
from causelink.provenance import write_results
from causelink.training.iccl.instances import instances
from causelink.training.iccl.task import IcclTask
from causelink.training.recipe import read_recipe
from causelink.training.sources import load_datasets

ROOT = Path(__file__).parents[1]
ROUNDS, SAMPLE = 3, 32


def main(scratch: Path) -> None:
    recipe = read_recipe(ROOT / "recipes/iccl/iccl.toml", "paper")
    (data,) = load_datasets(recipe, ROOT)
    iccl = IcclTask(recipe, [data], base=ROOT, folder=scratch, origin={}).iccl
    iccl.network.eval()
    documents = data.train + data.validation + data.test
    texts = list(map(event_text, documents))
    queries = [q for d in documents for q in instances(event_text(d), labelled_pairs(d))]
    sample = random.Random(recipe.seed).sample(queries, SAMPLE)
    model = load_event_model("small")
    domain = model.domain("storyline")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        iccl.read(sample)
        middle = time.perf_counter()
        found = model.link(texts, domain)
        for candidates in found:
            candidates.links(domain)
        scored = sum(len(candidates.pairs) for candidates in found)
        ours.append(scored / (time.perf_counter() - middle))
        theirs.append(SAMPLE / (middle - start))
    figures = {
        "times_faster": round(median(ours) / median(theirs)),
        "pairs_a_second": round(median(ours)),
        "reference_pairs_a_second": round(median(theirs), 2),
        "pairs": scored,
        "prompt_tokens": round(
            fmean(len(iccl.prompter(q, iccl.demonstrations(q))) for q in sample)
        ),
    }
    print(figures)
    write_results(
        ROOT / "results/speed/event-pairs.json",
        {
            "kind": "speed",
            "split": f"{len(documents)} EventStoryLine documents",
            "reference": recipe.model,
            "seed": recipe.seed,
            "rounds": ROUNDS,
            "scores": figures,
            "model": model.config.identity(),
        },
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
