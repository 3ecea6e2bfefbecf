"""Carry out a job: read, extract, write and count."""

import logging
import shutil
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Protocol

from causelink.document import Document
from causelink.errors import CauselinkError, InputError, SetupError
from causelink.extractor import groups
from causelink.readers.inputs import read_source
from causelink.result import Result
from causelink.runs.formats import writer_for
from causelink.runs.job import Advance, Batch, Engine, Job, ModelChoice, regular_file
from causelink.runs.journal import Journal, open_journal
from causelink.writers.jsonl import write_jsonl
from causelink.writers.listing import write_listing
from causelink.writers.output import open_output, put_in_place

log = logging.getLogger(__name__)


class Progress(Protocol):
    total: float

    def advance(self, amount: float) -> None: ...

    def hide(self) -> None: ...


def in_this_process(
    batches: Iterable[Batch], model: ModelChoice, advance: Advance
) -> Generator[list[Result], None, None]:
    extractor = model.load()
    for batch in batches:
        yield list(extractor.pipe(batch, progress=advance))


class Run:
    """One attempt at a job. The counts include what an earlier attempt did."""

    def __init__(self, job: Job, engine: Engine, progress: Progress) -> None:
        self.documents = self.relations = self.links = self.failures = 0
        self._job = job
        self._engine = engine
        self._progress = progress

    def summary(self) -> str:
        found = {"spans": f"relations {self.relations}", "events": f"event links {self.links}"}
        counts = ", ".join(found[task] for task in self._job.model.tasks)
        return f"documents {self.documents}, {counts}, failures {self.failures}"

    def to_standard_output(self) -> None:
        with open_output(None) as out, closing(self._extract(groups(self._read()))) as finished:
            write = write_listing if out.isatty() else write_jsonl
            for results in finished:
                if out.isatty():
                    self._progress.hide()
                for result in results:
                    write(result, out)

    def to_path(self, output: Path, *, resume: bool) -> bool:
        """Whether `output` was written. It is not if every input failed."""
        with open_journal(output, self._job.fingerprint()) as journal:
            try:
                with closing(self._extract(self._to_do(journal, output, resume))) as finished:
                    for results in finished:
                        journal.append(results)
                if self.failures and not self.documents:
                    return False
                _finish(journal, output)
            except KeyboardInterrupt:
                log.info("Interrupted. %s", _what_is_kept(journal, output))
                raise
            except OSError as error:
                raise SetupError(
                    f"{output} could not be written: {error.strerror or error}. "
                    f"Check the free space and permissions. {_what_is_kept(journal, output)}"
                ) from error
            except CauselinkError as error:
                if journal.is_current:
                    raise SetupError(f"{error} {_what_is_kept(journal, output)}") from error
                raise
        return True

    def _to_do(self, journal: Journal, output: Path, resume: bool) -> Iterator[Batch]:
        batches = groups(self._read())
        if resume and journal.exists():
            batches, self.documents, self.relations, self.links = journal.resume(
                batches, self._progress.advance
            )
            log.info("Resuming %s after %d document(s).", output, self.documents)
        elif resume:
            log.info("%s has no unfinished run, so this one starts from the beginning.", output)
        elif journal.exists():
            log.warning("%s has an unfinished run. Without --resume, it starts again.", output)
        return batches

    def _extract(self, batches: Iterable[Batch]) -> Generator[list[Result], None, None]:
        with closing(self._engine(batches, self._job.model, self._progress.advance)) as finished:
            for results in finished:
                self.documents += len(results)
                self.relations += sum(len(result.relations) for result in results)
                self.links += sum(len(result.event_links) for result in results)
                yield results

    def _read(self) -> Iterator[Document]:
        """Every readable document. Failures are reported and counted on the way."""
        job = self._job
        sizes = [_size(source) for source in job.sources]
        self._progress.total = sum(sizes) + sum(map(len, job.texts))
        for source, unread in zip(job.sources, sizes, strict=True):
            items = [source] if isinstance(source, InputError) else read_source(source, job.reading)
            for item in items:
                if isinstance(item, InputError):
                    log.error("%s", item)
                    self.failures += 1
                    continue
                # A file's size stands for its characters until they have been counted.
                self._progress.total += max(0, len(item.text) - unread)
                unread = max(0, unread - len(item.text))
                if item.id == source:  # the whole file is this one document
                    self._progress.total -= unread
                    unread = 0
                yield item
            self._progress.total -= unread
        for number, text in enumerate(job.texts, 1):
            yield Document(id=f"text:{number}", source="--text", text=text)


def _finish(journal: Journal, output: Path) -> None:
    journal.append([])  # a run without documents has an output too
    finished = journal.records
    if write := writer_for(output):
        finished = journal.folder / output.name
        _remove(finished)
        try:
            write(journal, finished)
        except BaseException:
            _remove(finished)
            raise
    put_in_place(finished, output)
    journal.discard()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def _what_is_kept(journal: Journal, output: Path) -> str:
    if not journal.exists():
        return f"{output} is untouched."
    return (
        f"{output} is untouched, and the records so far are in {journal.records}. "
        "To go on, run the same command with --resume."
    )


def _size(source: str | InputError) -> int:
    path = regular_file(source)
    return path.stat().st_size if path else 0
