"""Experiment files, and the runs that they call for. See docs/experiments.md."""

import json
import re
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from causelink.errors import SetupError
from causelink.provenance import RESULTS_FORMAT
from causelink.settings import parse_settings
from causelink.training.recipe import Recipe, read_recipe, read_toml


@dataclass(frozen=True, kw_only=True)
class Table:
    """Every recipe on every fold with every seed. The others are tested against the first."""

    title: str
    recipes: list[str]
    profile: str | None = None
    folds: list[int]
    seeds: list[int]
    vary: str | None = None
    """A setting such as "model.beta". Each recipe is run with each of `values`."""
    values: list[Any] = field(default_factory=list)
    plot: str | None = None

    def __post_init__(self) -> None:
        for name in ("recipes", "folds", "seeds"):
            values = getattr(self, name)
            if not values or len(set(values)) < len(values):
                raise ValueError(f"{name} must list one value or more, each once")
        if bool(self.vary) != bool(self.values):
            raise ValueError("'vary' and 'values' go together")
        if self.plot not in (None, "curve", "embedding"):
            raise ValueError(f"there is no plot '{self.plot}'. Use: curve, embedding")
        if self.plot == "curve" and not self.vary:
            raise ValueError("a curve needs 'vary' and 'values'")


@dataclass(frozen=True, kw_only=True)
class Grid:
    tables: list[Table]
    keep_models: bool = False


class Row(NamedTuple):
    recipe: str
    value: str = ""
    """That of the setting which the table varies."""

    @property
    def label(self) -> str:
        return f"{self.recipe}, {self.value}" if self.value else self.recipe


@dataclass(frozen=True)
class Cell:
    """One training run. Several tables may share it."""

    name: str
    recipe: Recipe
    base: Path

    def results(self, folder: Path) -> dict[str, Any] | None:
        """What the run stored in `folder`, if it has finished."""
        path = folder / f"{self.name}.json"
        if not path.exists():
            return None
        try:
            stored: dict[str, Any] = json.loads(path.read_bytes())
            version, recipe, _ = stored["format"], stored["recipe"], stored["test"]
        except (ValueError, LookupError, TypeError):
            raise SetupError(f"{path} is not a run's results. Delete it to run again.") from None
        if version != RESULTS_FORMAT:
            raise SetupError(f"{path} has format {version!r}. Upgrade causelink.")
        if parse_settings(Recipe, recipe, str(path)) != replace(self.recipe, card={}):
            raise SetupError(
                f"{path} came from other settings than its recipe has now. "
                "Delete it to run again, or choose another folder with -o."
            )
        return stored


def read_grid(path: Path) -> Grid:
    return parse_settings(Grid, read_toml(path), str(path))


def table_cells(table: Table, base: Path) -> dict[Row, list[Cell]]:
    """For each row, its cells in the order of the seeds and folds."""
    cells: dict[Row, list[Cell]] = {}
    for file, value in product(table.recipes, table.values or [None]):
        path = base / file
        recipe = read_recipe(path, table.profile)
        if not recipe.folds or recipe.folds.count < 2:
            raise SetupError(f"{path} has no test fold. Give it [folds] with a count of 2 or more.")
        row, name, change = Row(recipe.name), recipe.name, {}
        if table.vary:
            row = Row(name, "/".join(map(str, value)) if isinstance(value, list) else str(value))
            change = _change(recipe, table.vary, value)
            if read_recipe(path, table.profile, change) != recipe:
                name += f"-{table.vary.rpartition('.')[2]}-{slug(row.value)}"
        if row in cells:
            raise SetupError(f"Two recipes are named '{row.label}'. Rename {path}.")
        cells[row] = [
            Cell(
                f"{table.profile or 'default'}/{name}-seed{seed}-fold{fold}",
                read_recipe(path, table.profile, change, {"seed": seed, "folds": {"fold": fold}}),
                path.parent.resolve(),
            )
            for seed, fold in product(table.seeds, table.folds)
        ]
    if len({own[0].recipe.task for own in cells.values()}) > 1:
        raise SetupError(f"The table '{table.title}' mixes spans and events. Make two tables.")
    return cells


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-.")


def _change(recipe: Recipe, setting: str, value: Any) -> dict[str, Any]:
    """A setting of `data` changes the first source."""
    table, _, key = setting.partition(".")
    if table == "data":
        first, *others = map(asdict, recipe.data)
        return {"data": [first | {key: value}, *others]}
    return {table: {key: value} if key else value}
