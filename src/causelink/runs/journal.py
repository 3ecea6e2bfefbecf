"""The hidden folder beside an output, which holds a run's records until it ends."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from causelink.document import Document
from causelink.errors import SetupError
from causelink.readers.results import read_results
from causelink.result import Result
from causelink.runs.job import Advance, Batch
from causelink.writers.jsonl import write_jsonl
from causelink.writers.output import flush_to_disk

FORMAT = 1


class Journal:
    """Iterating gives the results so far. Nothing on disk changes before the first `append`."""

    def __init__(self, output: Path, folder: Path, fingerprint: dict[str, Any]) -> None:
        self.folder = folder
        self.records = folder / "journal"
        self.is_current = False
        """Whether the records on disk are this run's, rather than an earlier one's."""
        self._output = output
        self._state = folder / "state"
        self._fingerprint = {"format": FORMAT, **fingerprint}

    def __iter__(self) -> Iterator[Result]:
        return read_results(self.records)

    def exists(self) -> bool:
        return self._state.exists() and self.records.exists()

    def append(self, results: list[Result]) -> None:
        if not self.is_current:
            self._begin()
        with self.records.open("a", encoding="utf-8", newline="\n") as out:
            for result in results:
                write_jsonl(result, out)

    def resume(
        self, batches: Iterator[Batch], advance: Advance
    ) -> tuple[Iterator[Batch], int, int, int]:
        """The batches still to do, and how many documents, relations and event links are done.

        Each record is compared with its document, which also covers inputs that have no checksum.
        A batch that was cut short is done again whole.
        """
        self._check_state()
        documents = relations = links = length = 0
        with self.records.open("r+b") as file:
            saved = _whole_records(file)
            for batch in batches:
                pairs = list(zip(batch, saved, strict=False))
                for document, record in pairs:
                    if not _is_record_of(document, record):
                        raise self._refusal(f"the input {document.id} has changed")
                if len(pairs) < len(batch):
                    batches = chain([batch], batches)
                    break
                documents += len(batch)
                relations += sum(len(record["relations"]) for _, record in pairs)
                links += sum(len(record["event_links"]) for _, record in pairs)
                length = file.tell()
                advance(sum(len(document.text) for document in batch))
            if record := next(saved, {}):
                raise self._refusal(f"the input {record['id']} is missing")
            file.truncate(length)
        self.is_current = True
        return batches, documents, relations, links

    def discard(self) -> None:
        self._state.unlink(missing_ok=True)
        self.is_current = False

    def _begin(self) -> None:
        """The state comes last, so that it never describes another run's records."""
        self.discard()
        self.records.write_bytes(b"")
        draft = self._state.with_suffix(".new")
        draft.write_text(json.dumps(self._fingerprint), encoding="utf-8")
        flush_to_disk(draft)
        draft.replace(self._state)
        self.is_current = True

    def _check_state(self) -> None:
        try:
            change = _change(json.loads(self._state.read_bytes()), self._fingerprint)
        except (ValueError, LookupError, TypeError):
            raise SetupError(
                f"{self._output} cannot be resumed: {self._state} is damaged. "
                "Leave out --resume to start again."
            ) from None
        if change:
            raise self._refusal(change)

    def _refusal(self, change: str) -> SetupError:
        return SetupError(
            f"{self._output} cannot be resumed: {change}. "
            "Undo that, or leave out --resume to start again."
        )


@contextmanager
def open_journal(output: Path, fingerprint: dict[str, Any]) -> Iterator[Journal]:
    """Hold an output for one run. The folder stays only if there is something to resume."""
    from filelock import FileLock, Timeout

    target = output.resolve()
    folder = target.with_name(f".{target.name}.partial")
    folder.mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SetupError(
            f"{output} is being written by another run. Wait for it, or name another output."
        ) from None
    journal = Journal(output, folder, fingerprint)
    try:
        yield journal
    finally:
        if not journal.exists():
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            folder.rmdir()  # on Windows, the lock's file goes only when it is released


def _whole_records(lines: Iterator[bytes]) -> Iterator[dict[str, Any]]:
    """The records before the first line that is torn or damaged."""
    for line in lines:
        try:
            record = json.loads(line)
        except ValueError:
            return
        if not line.endswith(b"\n"):
            return
        yield record


def _is_record_of(document: Document, record: dict[str, Any]) -> bool:
    given = [document.id, document.source, dict(document.meta), document.text]
    return json.dumps(given) == json.dumps(
        [record[key] for key in ("id", "source", "meta", "text")]
    )


def _change(then: dict[str, Any], now: dict[str, Any]) -> str | None:
    """The first difference between two fingerprints, in words."""
    if (then["format"], then["causelink"]) != (now["format"], now["causelink"]):
        return f"another version of causelink ({then['causelink']}) began it"
    if then["model"] != now["model"]:
        return "the model has changed"
    for flag, value in now["options"].items():
        if (before := then["options"][flag]) != value:
            return f"{flag} was {_shown(before)} and is now {_shown(value)}"
    old, new = dict(then["inputs"]), dict(now["inputs"])
    for name in old | new:
        if old.get(name) != new.get(name):
            news = "is new" if name not in old else "has changed" if name in new else "is missing"
            return f"the input {name} {news}"
    return "the order of the inputs has changed" if then["inputs"] != now["inputs"] else None


def _shown(value: Any) -> str:
    return "not given" if value in (None, []) else f"{value!r:.60}"
