"""The methods that a recipe can name."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

from causelink.training.dependency_tagger.task import TaggerTask
from causelink.training.event_model.task import EventTask
from causelink.training.iccl.task import IcclTask
from causelink.training.loop import Task
from causelink.training.recipe import Recipe
from causelink.training.sources import Dataset
from causelink.training.span_model.task import SpanTask


class Method(Task, Protocol):
    """What a method gives a run, beyond what it gives the loop."""

    @property
    def lost(self) -> list[str]:
        """A line for each text or row with labels that the method cannot learn."""

    def test(self) -> dict[str, Any]:
        """What the results file gains. "test" has the stored weights' figures on the test fold,
        for "default" and for any variants.
        """


_TASKS: dict[str, Callable[..., Method]] = {
    "span_model": SpanTask,
    "dependency_tagger": TaggerTask,
    "event_model": EventTask,
    "iccl": IcclTask,
}


def make_task(
    recipe: Recipe, datasets: Sequence[Dataset], *, base: Path, folder: Path, origin: dict[str, Any]
) -> Method:
    return _TASKS[recipe.method](recipe, datasets, base=base, folder=folder, origin=origin)
