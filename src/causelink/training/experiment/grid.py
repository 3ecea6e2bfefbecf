"""Experiment files, and the runs that they call for. See docs/experiments.md."""

import json
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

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

    def __post_init__(self) -> None:
        for name in ("recipes", "folds", "seeds"):
            values = getattr(self, name)
            if not values or len(set(values)) < len(values):
                raise ValueError(f"{name} must list one value or more, each once")


@dataclass(frozen=True, kw_only=True)
class Grid:
    tables: list[Table]
    keep_models: bool = False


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


def table_cells(table: Table, base: Path) -> dict[str, list[Cell]]:
    """For each recipe's name, its cells in the order of the seeds and folds."""
    cells: dict[str, list[Cell]] = {}
    for file in table.recipes:
        path = base / file
        recipe = read_recipe(path, table.profile)
        if not recipe.folds or recipe.folds.count < 2:
            raise SetupError(f"{path} has no test fold. Give it [folds] with a count of 2 or more.")
        if recipe.name in cells:
            raise SetupError(f"Two recipes are named '{recipe.name}'. Rename {path}.")
        cells[recipe.name] = [
            Cell(
                f"{table.profile or 'default'}/{recipe.name}-seed{seed}-fold{fold}",
                read_recipe(path, table.profile, {"seed": seed, "folds": {"fold": fold}}),
                path.parent.resolve(),
            )
            for seed, fold in product(table.seeds, table.folds)
        ]
    return cells
