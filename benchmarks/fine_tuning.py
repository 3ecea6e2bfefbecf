"""Fine-tune the bundled model on 200 labelled sentences of a domain that it has never seen.

The domain is English MECI: Wikipedia prose in which a cause or an effect is an event's own word.
Every step is the command that a user would run.
"""

import json
import random
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from causelink.cli import main as causelink
from causelink.corpora.catalogue import data_root
from causelink.corpora.formats import read_labelled
from causelink.corpora.splits import group_of
from causelink.document import AnnotatedDocument
from causelink.event_evaluation import stored_links
from causelink.provenance import write_results
from causelink.result import Relation, Span

EXAMPLES = 200
SEED = 13
RESULTS = Path(__file__).parents[1] / "results" / "fine-tuning.json"


def sentences(document: AnnotatedDocument) -> Iterator[AnnotatedDocument]:
    """A document's sentences, causal or not, with the links that lie inside them."""
    for start, end in document.event_labels.sentences:
        text = document.text[start:end]
        pairs = (
            [Span.of(text, a - start, b - start) for a, b in link]
            for link in stored_links(document)
            if all(start <= a and b <= end for a, b in link)
        )
        relations = tuple(Relation(cause=cause, effect=effect) for cause, effect in pairs)
        yield AnnotatedDocument(id=f"{document.id}@{start}", text=text, relations=relations)


def save(documents: list[AnnotatedDocument], path: Path) -> None:
    records = (
        {
            "text": d.text,
            "relations": [
                {"cause": asdict(r.cause), "effect": asdict(r.effect)} for r in d.relations
            ],
        }
        for d in documents
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def main(work: Path) -> None:
    def command(*arguments: object) -> None:
        causelink(list(map(str, arguments)), standalone_mode=False)

    def stored(path: Path) -> dict:
        return json.loads(path.read_bytes())

    train, dev = (read_labelled(data_root() / "meci-en" / part) for part in ("train", "dev"))
    tested = set(map(group_of, dev))
    pool = [s for d in train if group_of(d) not in tested for s in sentences(d)]
    save(random.Random(SEED).sample(pool, EXAMPLES), work / "labels.jsonl")
    save([s for d in dev for s in sentences(d)], work / "test.jsonl")

    command("train", work / "labels.jsonl", "--init", "small", "-o", work / "run")
    command("export", work / "run", "-o", work / "model")
    scored = {}
    for name, model in (("before", "small"), ("after", work / "model")):
        command("evaluate", "--gold", work / "test.jsonl", "--model", model, "-o", work / name)
        scored[name] = stored(work / name)
    run = stored(work / "run/results.json")
    run["recipe"]["data"][0]["path"] = "labels.jsonl"
    write_results(
        RESULTS,
        {
            "kind": "fine-tuning",
            "split": "MECI English dev, links within a sentence, no article shared with training",
            "examples": EXAMPLES,
            "export": list(scored["after"]["model"]["validation"]),
            **{key: run[key] for key in ("recipe", "seed", "minutes")},
            "model": scored["before"]["model"],
            "scores": {name: results["scores"] for name, results in scored.items()},
        },
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
