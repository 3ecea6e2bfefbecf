"""Score stance and polarity on the held-out sentences, into results/stance.json."""

import json
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from causelink import Extractor
from causelink.corpora.records import read_standoff
from causelink.models.loading import load_model
from causelink.provenance import write_results
from causelink.readers.decoding import read_text
from causelink.result import Polarity, Relation, Stance
from causelink.scoring.overlap import match, tally
from causelink.spans.reading import interpret

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ["CAUSELINK_DATA"]).parent
TIMED_FILING = "documents/mdna/dal-0000027904-18-000006.txt"

Labelled = list[tuple[str, Relation]]


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def labelled(path: Path) -> Labelled:
    """Each sentence and its one relation."""
    found = []
    for document, row in zip(read_standoff([path], SHARED), rows(path), strict=True):
        labels = {name: row["relations"][0][name] for name in ("stance", "polarity")}
        found.append((document.text, replace(document.relations[0], **labels)))
    return found


def class_scores(pairs: Sequence[tuple[Relation, Relation]]) -> dict:
    """Pairs are gold and predicted. `confusion` counts the predictions for each gold label."""
    scores = {}
    for name, labels in (("stance", get_args(Stance)), ("polarity", get_args(Polarity))):
        seen = [(getattr(gold, name), getattr(found, name)) for gold, found in pairs]
        confusion = {a: {b: seen.count((a, b)) for b in labels} for a in labels}
        classes = {
            label: tally([a == b for a, b in seen if b == label], sum(confusion[label].values()))
            for label in labels
        }
        macro = sum(figures["f1"] for figures in classes.values()) / len(labels)
        scores[name] = {"macro_f1": macro, "classes": classes, "confusion": confusion}
    return scores


def given_spans(sentences: Labelled) -> dict:
    pairs = [(gold, interpret(text, [gold])[0]) for text, gold in sentences]
    return {"relations": len(pairs), **class_scores(pairs)}


def end_to_end(sentences: Labelled, domain: str) -> dict:
    """Scores on the labelled relations that the extractor finds, by the overlap measure."""
    results = Extractor(domain=domain, tasks=["spans"]).pipe(text for text, _ in sentences)
    pairs = [
        (gold, found)
        for (text, gold), result in zip(sentences, results, strict=True)
        for found, right in zip(
            result.relations, match(text, [gold], result.relations), strict=True
        )
        if right
    ]
    return {
        "relations": len(pairs),
        "share_found": len(pairs) / len(sentences),
        **class_scores(pairs),
    }


def share_of_time() -> float:
    """The rules' share of the processor time that extraction takes on one filing."""
    extractor, text = Extractor(domain="finance", tasks=["spans"]), read_text(SHARED / TIMED_FILING)
    extractor("The first call compiles the rules because they are loaded lazily.")
    start = time.process_time()
    relations = extractor(text).relations
    middle = time.process_time()
    interpret(text, relations)
    return (time.process_time() - middle) / (middle - start)


def main() -> None:
    sentences = labelled(ROOT / "data/checks/stance.jsonl")
    scores = {
        "given_spans": given_spans(sentences),
        "end_to_end": {domain: end_to_end(sentences, domain) for domain in ("general", "finance")},
        "share_of_time": share_of_time(),
    }
    print(json.dumps(scores, indent=2))
    context = {"kind": "stance", "split": "test", "model": load_model("small").config.identity()}
    write_results(ROOT / "results" / "stance.json", {**context, "scores": scores})


if __name__ == "__main__":
    main()
