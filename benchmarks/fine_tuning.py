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
from causelink.document import AnnotatedDocument
from causelink.provenance import write_results
from causelink.result import Relation, Span

EXAMPLES = 200
SEED = 13
RESULTS = Path(__file__).parents[1] / "results" / "fine-tuning.json"


def article(path: Path) -> str:
    return path.name.partition("_chunk")[0].rpartition("-")[2]


def sentences(path: Path) -> Iterator[AnnotatedDocument]:
    """A file's sentences, causal or not, with the links that lie inside them."""
    (_, *parts), *rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    events = {row[1]: (int(row[4]), row[2]) for row in rows if row[0] == "Event"}
    links = [(events[r[1]], events[r[2]]) for r in rows if r[3] == "CauseEffect"]
    first = 0
    for text in parts:
        pairs = [[Span(at - first, at - first + len(w), w) for at, w in link] for link in links]
        inside = [p for p in pairs if all(0 <= s.start < s.end <= len(text) for s in p)]
        relations = tuple(Relation(cause=cause, effect=effect) for cause, effect in inside)
        yield AnnotatedDocument(id=f"{path.name}@{first}", text=text, relations=relations)
        first += len(text) + 1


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

    train, dev = (
        sorted((data_root() / "meci-en" / part).glob("*.tsvx")) for part in ("train", "dev")
    )
    tested = set(map(article, dev))
    pool = [s for path in train if article(path) not in tested for s in sentences(path)]
    save(random.Random(SEED).sample(pool, EXAMPLES), work / "labels.jsonl")
    save([s for path in dev for s in sentences(path)], work / "test.jsonl")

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
