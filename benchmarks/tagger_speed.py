"""Time per FinCausal text of the tagger's recipes and of the bundled span model, in one run.

The taggers are untrained, which does not change their speed. Parsing is timed and loading is not.
"""

import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from causelink.corpora.catalogue import find_corpus
from causelink.evaluation import row_counts
from causelink.models.loading import load_model
from causelink.provenance import write_results
from causelink.settings import parse_settings
from causelink.training.dependency_tagger.features import TextEncoder
from causelink.training.dependency_tagger.network import TaggerNetwork
from causelink.training.dependency_tagger.settings import TaggerSettings
from causelink.training.dependency_tagger.tagger import Tagger
from causelink.training.parsing import open_parser
from causelink.training.pretrained import load_pretrained
from causelink.training.recipe import read_recipe

ROOT = Path(__file__).parents[1]
ROUNDS, TEXTS, SEED = 3, 100, 916
TAGGERS = (("baseline", "cpu"), ("proposed", "cpu"), ("proposed", "cpu-base"))


def tagger(name: str, profile: str) -> Callable[[list[str], list[int]], object]:
    recipe = read_recipe(ROOT / f"recipes/tagger/{name}.toml", profile)
    settings = parse_settings(TaggerSettings, recipe.model, name)
    encoder, tokenizer = load_pretrained(settings.encoder, ROOT, layers=settings.layers, dropout=0)
    built = Tagger(
        TaggerNetwork(encoder, settings).eval(),
        TextEncoder(tokenizer.backend_tokenizer, settings),
        open_parser(settings.parser) if settings.needs_parses else None,
    )
    return lambda texts, counts: built.answer(texts, built.encode(texts, counts))


def main() -> None:
    documents = random.Random(SEED).sample(find_corpus("fincausal-2021").load()["train"], TEXTS)
    texts, counts = [document.text for document in documents], row_counts(documents)
    bundled = load_model("small")
    methods = {f"{profile}/{name}": tagger(name, profile) for name, profile in TAGGERS}
    methods["bundled"] = partial(bundled.find.answer, domain=bundled.domain("finance"))
    seconds = {name: [] for name in methods}
    for _ in range(ROUNDS):
        for name, answer in methods.items():
            start = time.perf_counter()
            answer(texts, counts)
            seconds[name].append(time.perf_counter() - start)
    figures = {
        name: {
            "milliseconds": round(1000 * median(own) / TEXTS, 1),
            "times_bundled": round(median(own) / median(seconds["bundled"]), 2),
        }
        for name, own in seconds.items()
    }
    print(figures)
    write_results(
        ROOT / "results/speed/tagger.json",
        {
            "kind": "speed",
            "split": f"{TEXTS} texts of FinCausal 2021",
            "seed": SEED,
            "rounds": ROUNDS,
            "scores": figures,
            "model": bundled.config.identity(),
        },
    )


if __name__ == "__main__":
    main()
