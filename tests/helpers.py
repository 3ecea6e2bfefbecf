"""Builders that several test files share."""

import json

from click.testing import CliRunner

from causelink.cli import main
from causelink.document import AnnotatedDocument
from causelink.result import Relation, Span


def span(text, phrase):
    return Span.of(text, text.index(phrase), text.index(phrase) + len(phrase))


def relation(text, cause, effect, signal=None, score=1.0):
    return Relation(
        cause=span(text, cause),
        effect=span(text, effect),
        signal=signal and span(text, signal),
        score=score,
    )


def labelled(text, *relations):
    return AnnotatedDocument(
        id=text[:12],
        text=text,
        relations=tuple(relation(text, *parts) for parts in relations),
        marks_signals=True,
    )


def phrases(relations):
    return [(r.cause.text, r.effect.text, r.signal and r.signal.text) for r in relations]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def run(*arguments, stdin=None):
    """Run the command in this process. An exception that would be a traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def records(output):
    return [json.loads(line) for line in output.splitlines()]
