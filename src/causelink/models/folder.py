"""The model folder format. It is described in docs/formats.md."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from causelink.errors import SetupError
from causelink.settings import check_range, parse_settings
from causelink.spans.finder import Domain

FORMAT = 2  # format 1 is the same without screens and adapters
CONFIG, TOKENIZER, CARD = "config.json", "tokenizer.json", "README.md"
WEIGHTS = {"onnx": "model.onnx", "torch": "model.safetensors"}
SCREEN, LINKER, DEMONSTRATIONS = "screen.onnx", "linker.onnx", "demonstrations.json"
METHODS = {
    "span_model": ("onnx", "torch"),
    "dependency_tagger": ("torch",),
    "event_model": ("onnx", "torch"),
    "iccl": ("torch",),
}
_FURTHER_FILES = {("event_model", "onnx"): (LINKER,), ("iccl", "torch"): (DEMONSTRATIONS,)}
REMEDY = "Copy the folder again, or write a new one with `causelink export`."


def task_of(method: str) -> str:
    return "events" if method in ("event_model", "iccl") else "spans"


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    format: int = FORMAT
    name: str
    task: str = "spans"
    method: str = "span_model"
    backend: str
    window_tokens: int
    max_tokens: int
    domains: dict[str, Domain]
    network: dict[str, Any] = field(default_factory=dict)
    """What PyTorch needs to rebuild the network."""
    training: dict[str, Any] = field(default_factory=dict)
    """The recipe, seed and commit that the weights came from."""
    sha256: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.task != task_of(self.method) or self.backend not in METHODS.get(self.method, ()):
            raise ValueError(
                f"this version cannot run task '{self.task}' by method '{self.method}' on "
                f"backend '{self.backend}'. Upgrade causelink"
            )
        check_range(self, 8, 8190, "window_tokens", "max_tokens")

    @property
    def screened(self) -> bool:
        return bool(self.network.get("screen_layers"))

    @property
    def adapted(self) -> bool:
        return "adapters" in self.network

    @property
    def files(self) -> tuple[str, ...]:
        further: tuple[str, ...] = _FURTHER_FILES.get((self.method, self.backend), ())
        if self.screened and self.backend == "onnx":
            further = (SCREEN,)
        return TOKENIZER, WEIGHTS[self.backend], *further

    def identity(self) -> dict[str, Any]:
        """What a results file records about the model."""
        return {"name": self.name, "sha256": self.sha256[WEIGHTS[self.backend]], **self.training}


def read_config(folder: Path, *, verify: bool = True) -> ModelConfig:
    """Read a folder's config, and check that the files it describes are whole."""
    path = folder / CONFIG
    try:
        table = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise SetupError(f"{folder} is not a model folder: it has no {CONFIG}. {REMEDY}") from None
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} cannot be read as JSON ({error}). {REMEDY}") from None
    if not isinstance(table, dict) or "format" not in table:
        raise SetupError(f"{path} has no format version, so causelink did not write it. {REMEDY}")
    if table["format"] not in range(1, FORMAT + 1):
        raise SetupError(
            f"{path} has format {table['format']!r}, and this version reads formats up to "
            f"{FORMAT}. Upgrade causelink."
        )
    config = parse_settings(ModelConfig, table, str(path))
    for name in config.files if verify else ():
        if not (folder / name).is_file():
            raise SetupError(f"{folder / name} is missing. {REMEDY}")
        if file_sha256(folder / name) != config.sha256.get(name):
            raise SetupError(f"{folder / name} is damaged: its checksum has changed. {REMEDY}")
    return config


def write_config(folder: Path, config: ModelConfig) -> None:
    """Finish a folder that already holds its tokenizer and weights."""
    sums = {name: file_sha256(folder / name) for name in config.files}
    text = json.dumps(asdict(config) | {"format": FORMAT, "sha256": sums}, indent=2)
    (folder / CONFIG).write_text(text + "\n", encoding="utf-8")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
