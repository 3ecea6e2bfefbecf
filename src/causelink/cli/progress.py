"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY_SECONDS = 0.7


class ProgressBar:
    """Shown on terminals only. `total` may be corrected while the work goes on."""

    def __init__(self, label: str, total: float) -> None:
        self.total = total
        self._label = label
        self._done = 0.0
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def advance(self, amount: float) -> None:
        self._done += amount
        if not sys.stderr.isatty() or time.monotonic() - self._started < DELAY_SECONDS:
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            console = Console(stderr=True)
            self._bar = Progress(console=console, transient=True, redirect_stdout=False)
            self._bar.add_task(self._label)
        self._bar.update(self._bar.task_ids[0], completed=self._done, total=self.total)
        self._bar.start()

    def hide(self) -> None:
        """Clear the bar until the next advance."""
        if self._bar and self._bar.live.is_started:
            self._bar.stop()


@contextmanager
def progress_bar(label: str, total: float) -> Iterator[ProgressBar]:
    bar = ProgressBar(label, total)
    try:
        yield bar
    finally:
        bar.hide()
