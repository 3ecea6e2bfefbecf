"""What a run is asked to do: everything that decides its records."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from causelink.document import Document
from causelink.errors import InputError, SetupError
from causelink.extractor import TASKS, Extractor
from causelink.readers.inputs import STDIN, ReadOptions
from causelink.readers.limits import MAX_FILE_BYTES
from causelink.result import Result

Batch = list[Document]
"""Documents that go through the model together. They are the same however a run is carried out."""

Advance = Callable[[float], None]


@dataclass(frozen=True, kw_only=True)
class ModelChoice:
    """What any process needs to build the same `Extractor`."""

    model: str
    domain: str
    threshold: float | None
    tasks: tuple[str, ...]
    device: str
    checksum: str

    @classmethod
    def of(cls, model: str, **options: Any) -> "ModelChoice":
        return cls(model=model, **options, checksum=_checksum(model))

    def load(self) -> Extractor:
        extractor = Extractor(
            self.model,
            domain=self.domain,
            threshold=self.threshold,
            tasks=self.tasks,
            device=self.device,
        )
        if _checksum(self.model) != self.checksum:
            raise SetupError(f"The model '{self.model}' changed during the run. Start it again.")
        return extractor


Engine = Callable[[Iterable[Batch], ModelChoice, Advance], Generator[list[Result], None, None]]
"""Yields the results of each batch in order, and tells `Advance` the characters done."""


@dataclass(frozen=True, kw_only=True)
class Job:
    sources: list[str | InputError]
    texts: tuple[str, ...]
    reading: ReadOptions
    model: ModelChoice

    def fingerprint(self) -> dict[str, Any]:
        """What must be unchanged for a run to be resumed."""
        options = {
            "domain": self.model.domain,
            "threshold": self.model.threshold,
            "tasks": list(self.model.tasks),
            "text": list(self.texts),
            **asdict(self.reading),
        }
        return {
            "causelink": version("causelink"),
            "model": self.model.checksum,
            "options": {f"--{name.replace('_', '-')}": value for name, value in options.items()},
            "inputs": [[str(source), _contents(source)] for source in self.sources],
        }


def regular_file(source: str | InputError) -> Path | None:
    """The source's path, unless it is missing, or a stream that can be read only once."""
    try:
        is_file = isinstance(source, str) and source != STDIN and Path(source).is_file()
    except OSError:
        return None
    return Path(str(source)) if is_file else None


def _checksum(model: str) -> str:
    """A config holds the checksums of the other files, which loading verifies."""
    from causelink.models.folder import CONFIG  # keeps `--help` quick
    from causelink.models.loading import model_folder, models_by_task

    models = models_by_task(model)
    return "".join(_contents(str(model_folder(models[task], task) / CONFIG)) for task in TASKS)


def _contents(source: str | InputError) -> str:
    """A file's checksum. Empty for a stream, and for a file that reading will refuse."""
    from causelink.models.folder import file_sha256

    path = regular_file(source)
    try:
        return file_sha256(path) if path and path.stat().st_size <= MAX_FILE_BYTES else ""
    except OSError:
        return ""
