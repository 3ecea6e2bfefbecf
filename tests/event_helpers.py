"""Handwritten event labels, and a small invented corpus."""

import re
from dataclasses import replace
from itertools import permutations

from helpers import write_jsonl
from tiny import THINGS

from causelink.corpora.events import event_labels
from causelink.document import AnnotatedDocument

WORDS = [".", "the", "caused", "came", "from", "and", "met", *THINGS]


def unmark(marked):
    """The text without its brackets, and where they were."""
    text, events = "", []
    for n, part in enumerate(re.split(r"[\[\]]", marked)):
        if n % 2:
            events.append((len(text), len(text) + len(part)))
        text += part
    return text, events


def linked(marked, *links, **labels):
    text, events = unmark(marked)
    events, found = event_labels(dict(enumerate(events)), links)
    return AnnotatedDocument(
        id=text[:12], text=text, events=events, event_labels=replace(found, **labels)
    )


def record(marked, *links):
    text, events = unmark(marked)
    return {
        "text": text,
        "events": [{"start": start, "end": end} for start, end in events],
        "event_links": [{"cause": cause, "effect": effect} for cause, effect in links],
    }


def write_corpus(path):
    rows = []
    for a, b in permutations(THINGS, 2):
        rows.append(record(f"The [{a}] caused the [{b}].", (0, 1)))
        rows.append(record(f"The [{a}] came from the [{b}].", (1, 0)))
        rows.append(record(f"The [{a}] met the [{b}]."))
        rows.append(record(f"The [{a}] and the [{b}]. The [{b}] met."))
    return write_jsonl(path, rows)


def named_links(result):
    return [(result.events[k.cause].text, result.events[k.effect].text) for k in result.event_links]
