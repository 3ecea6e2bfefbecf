"""Recipes: TOML files that say what to train, on what, and how. See docs/training.md."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

from causelink.errors import SetupError
from causelink.models.folder import METHODS, read_config, task_of
from causelink.models.loading import model_folder
from causelink.readers.decoding import read_text
from causelink.settings import check_range, parse_settings

PROTOCOLS = ("topics", "documents", "iccl-code")
LEAK_NOTE = (
    "Under the protocol iccl-code the order of a pair gives its label away, so its figures are "
    "only for comparison with the ICCL paper."
)


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: int = 5
    patience: int = 3
    keep_last: bool = False
    batch_tokens: int = 768
    batch_size: int | None = None
    learning_rate: float = 1e-4
    head_learning_rate: float = 1e-3
    weight_decay: float = 0.01
    warmup: float = 0.06
    bfloat16: bool = False
    checkpoint_seconds: float = 120

    def __post_init__(self) -> None:
        check_range(self, 1, 10**6, "epochs", "patience", "batch_tokens", "batch_size")
        check_range(self, 0, 1, "learning_rate", "head_learning_rate", "weight_decay", "warmup")


@dataclass(frozen=True, kw_only=True)
class Source:
    corpus: str | None = None
    path: str | None = None
    format: str | None = None
    texts: str | None = None
    domain: str | None = None
    weight: float = 1.0
    negatives: float = 1.0
    denials: float | None = None
    join: float = 0.5
    fincausal_extent: bool = False
    validation: float | None = None
    validate: bool = True
    share: float = 1.0
    within_sentence: bool = False
    teacher: str | None = None
    leave_out: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if (self.corpus is None) == (self.path is None):
            raise ValueError("give either 'corpus' or 'path'")
        if self.corpus and (self.format or self.texts or self.validation is not None):
            raise ValueError("'format', 'texts' and 'validation' go with 'path', not 'corpus'")
        if self.teacher and (self.format or self.texts or self.validation or self.fincausal_extent):
            raise ValueError("a teacher's text has no labels to read, convert or validate on")
        if self.leave_out and not (self.teacher and self.path):
            raise ValueError("'leave_out' goes with 'teacher' and 'path'")
        check_range(self, 0, 100, "weight", "denials")
        check_range(self, 0, 1, "negatives", "join", "validation", "share")


@dataclass(frozen=True, kw_only=True)
class Folds:
    count: int = 3
    fold: int = 0
    by: str = "text"
    validation: float = 0.1
    protocol: str = "topics"

    def __post_init__(self) -> None:
        check_range(self, 1, 100, "count")
        check_range(self, 0, self.count - 1, "fold")
        check_range(self, 0, 0.9, "validation")
        if self.by not in ("text", "row"):
            raise ValueError(f"by is '{self.by}', but must be 'text' or 'row'")
        if self.protocol not in PROTOCOLS:
            raise ValueError(f"there is no protocol '{self.protocol}'. Use: {', '.join(PROTOCOLS)}")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    method: str = "span_model"
    seed: int = 13
    model: dict[str, Any] = field(default_factory=dict)
    """Settings that belong to the method, which checks them."""
    training: Schedule = Schedule()
    data: list[Source]
    folds: Folds | None = None
    card: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"there is no method '{self.method}'. Use: {', '.join(METHODS)}")
        if self.method == "span_model" and self.folds and self.folds.by == "row":
            raise ValueError("a span_model learns a text's relations together. Fold by 'text'")
        if self.task == "events" and self.folds and self.folds.by == "row":
            raise ValueError("event corpora have no rows. Choose their folds with 'protocol'")
        if self.method != "event_model" and any(s.denials is not None for s in self.data):
            raise ValueError(f"'denials' is for an event_model. Leave it out of a {self.method}")
        if self.folds and any(source.teacher for source in self.data):
            raise ValueError("a teacher may have seen the test fold. Leave out it or the folds")
        check_range(self, 0, 2**32 - 1, "seed")

    @property
    def task(self) -> str:
        return task_of(self.method)

    @property
    def leaks_labels(self) -> bool:
        return bool(self.folds and self.folds.protocol == "iccl-code")


def fine_tuning_recipe(labels: Sequence[Path], *, init: str, domain: str) -> Recipe:
    """Settings that suit a few hundred labelled texts."""
    rate = 3e-4 if read_config(model_folder(init), verify=False).adapted else 6e-5
    return Recipe(
        name=labels[0].resolve().stem,
        model={"init": init},
        training=Schedule(epochs=8, batch_tokens=384, learning_rate=rate, head_learning_rate=4e-4),
        data=[Source(path=str(path), domain=domain, validation=0.2, join=0.2) for path in labels],
    )


def read_recipe(path: Path, profile: str | None = None, *changes: dict[str, Any]) -> Recipe:
    """The recipe, overlaid with one of its profiles and then with `changes`."""
    table = {"name": path.stem, **_table(path, ())}
    profiles = table.pop("profiles", {})
    if not (isinstance(profiles, dict) and all(isinstance(p, dict) for p in profiles.values())):
        raise SetupError(f"{path}: write each profile as a table, such as [profiles.paper].")
    layers: list[dict[str, Any]] = []
    while profile is not None:
        if not isinstance(profile, str) or profile not in profiles:
            raise SetupError(
                f"{path} has no table [profiles.{profile}], or it extends itself. "
                f"Choose from: {', '.join(profiles) or 'none'}."
            )
        layers.insert(0, profiles.pop(profile))
        profile = layers[0].pop("extends", None)
    return parse_settings(Recipe, reduce(_overlay, [table, *layers, *changes]), str(path))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path} is not valid TOML: {error}. Mend that line.") from None


def _overlay(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, and anything else is replaced."""
    merged = dict(under)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = _overlay(under[key], value) if both_tables else value
    return merged


def _table(path: Path, extended_by: tuple[Path, ...]) -> dict[str, Any]:
    """The file's keys, laid table by table over those of the recipe that it `extends`."""
    table = read_toml(path)
    if "extends" not in table:
        return table
    parent = path.parent / str(table.pop("extends"))
    if parent.parent != path.parent or parent in extended_by:
        raise SetupError(f"{path}: 'extends' must name another recipe in the same folder.")
    merged = _table(parent, (*extended_by, path))
    merged.pop("name", None)
    return _overlay(merged, table)
