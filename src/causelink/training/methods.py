"""The methods that a recipe can name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from causelink.training.dependency_tagger.task import TaggerTask
from causelink.training.loop import Task
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset
from causelink.training.span_model.task import SpanTask


class Method(Task, Protocol):
    """What a method gives a run, beyond what it gives the loop."""

    @property
    def lost(self) -> list[str]:
        """A line for each text or row with labels that the method cannot learn."""

    def test(self) -> dict[str, dict[str, float]]:
        """Figures of the stored weights on the test fold, for "default" and for any variants."""


def make_task(
    recipe: Recipe, datasets: Sequence[Dataset], *, base: Path, folder: Path, origin: dict[str, Any]
) -> Method:
    task = SpanTask if recipe.method == "span_model" else TaggerTask
    return task(recipe, datasets, base=base, folder=folder, origin=origin)
