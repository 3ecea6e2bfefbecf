"""The RESULTS... of the commands that work on saved results."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from causelink.cli.terminal import report
from causelink.errors import InputError
from causelink.readers.results import read_results
from causelink.result import Result
from causelink.writers.output import protect_inputs


class SavedResults:
    """The results of several files. A bad file is reported, and the others go on."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        self.documents = self.failures = 0

    def __iter__(self) -> Iterator[Result]:
        for path in self.paths:
            try:
                for result in read_results(path):
                    self.documents += 1
                    yield result
            except InputError as error:
                report("error", str(error))
                self.failures += 1

    @property
    def unreadable(self) -> bool:
        return bool(self.failures) and not self.documents

    def protect(self, outputs: Iterable[Path]) -> None:
        for output in outputs:
            protect_inputs(output, map(Path, self.paths))
