"""Documents in, results out."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from causelink.document import Document
from causelink.errors import SetupError
from causelink.result import Relation, Result, Span

if TYPE_CHECKING:
    from causelink.events.documents import Linked

TASKS = ("spans", "events")

# Documents are gathered up to either size, so that short ones share batches.
GROUP_CHARACTERS = 50_000
GROUP_DOCUMENTS = 256


class Extractor:
    """Finds causes and effects.

    `tasks` are "spans", which fills a result's `relations`, and "events", which fills `events` and
    `event_links`. `model` is "small"; or "base", which needs the `train` extra and a download on
    first use; or a folder, which replaces "small" for its own task. `domain` is "general" or
    "finance". Relations and links that score under `threshold` are left out; the default is each
    model's own for the domain. With `device` "cuda", PyTorch runs the models on the GPU, if there
    is one.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "small",
        *,
        domain: str = "general",
        threshold: float | None = None,
        tasks: Iterable[str] = TASKS,
        device: str = "cpu",
    ) -> None:
        from causelink.models import loading  # keeps `import causelink` quick

        if threshold is not None and not 0 <= threshold <= 1:
            raise SetupError(f"The threshold is {threshold}, but must be between 0 and 1.")
        tasks, own = checked_tasks(tasks), loading.own_task(model)
        if own and own not in tasks:
            raise SetupError(f"The model '{model}' finds {own}. Add that to the tasks.")
        chosen, device = loading.models_by_task(model), loading.usable_device(device)
        changes: dict[str, Any] = {} if threshold is None else {"threshold": threshold}
        self._spans = self._events = None
        if "spans" in tasks:
            spans = loading.load_model(chosen["spans"], device)
            self._spans = spans.find, replace(spans.domain(domain), **changes)
        if "events" in tasks:
            events = loading.load_event_model(chosen["events"], device)
            settings = events.domain(domain, or_first="spans" in tasks)
            self._events = events.link, replace(settings, **changes)

    def __call__(self, text: str | Document) -> Result:
        """The result for one text, of any length."""
        return next(self.pipe([text]))

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        progress: Callable[[float], None] | None = None,
    ) -> Iterator[Result]:
        """Yield a result for each text, lazily and in order. A string's id is its position.

        `progress` is called as work advances, with the characters done since its last call.
        """
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts. For a single one, call extractor(text).")
        return (result for group in groups(texts) for result in self._run(group, progress))

    def _run(self, group: list[Document], progress: Callable[[float], None] | None) -> list[Result]:
        from causelink.events.documents import link_documents  # keeps `import causelink` quick

        texts = [document.text for document in group]
        size = sum(map(len, texts)) / (2 if self._spans and self._events else 1)
        advance = (lambda share: progress(share * size)) if progress else None
        relations: list[list[Relation]] = [[] for _ in group]
        linked: list[Linked] = [(document.events or (), []) for document in group]
        if self._spans:
            find, domain = self._spans
            relations = find(texts, domain, advance)
        if self._events:
            linked = link_documents(group, *self._events, advance)
        return list(map(_result, group, relations, linked))


def checked_tasks(tasks: Iterable[str]) -> tuple[str, ...]:
    """The tasks in their fixed order. A string holds them with commas between."""
    names = [name.strip() for name in (tasks.split(",") if isinstance(tasks, str) else tasks)]
    for name in names or [""]:
        if name not in TASKS:
            raise SetupError(f"No model here does the task '{name}'. Use: {', '.join(TASKS)}.")
    return tuple(task for task in TASKS if task in names)


def _result(document: Document, relations: list[Relation], linked: "Linked") -> Result:
    from causelink.spans.reading import interpret  # keeps `import causelink` quick

    def page(offset: int) -> int | None:
        return bisect_right(document.page_starts, offset) or None

    events, links = linked
    return Result(
        id=document.id,
        source=document.source,
        meta=document.meta,
        text=document.text,
        relations=tuple(
            replace(r, page=page(r.start)) for r in interpret(document.text, relations)
        ),
        events=tuple(Span.of(document.text, *event) for event in events),
        event_links=tuple(
            replace(link, page=page(min(events[link.cause][0], events[link.effect][0])))
            for link in links
        ),
    )


def groups(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    group: list[Document] = []
    size = 0
    for position, item in enumerate(texts):
        document = item if isinstance(item, Document) else Document(id=str(position), text=item)
        if not isinstance(document.text, str):
            raise TypeError(
                f"Text {position} is of type {type(document.text).__name__}. "
                "Pass a str or a Document."
            )
        group.append(document)
        size += len(document.text)
        if size >= GROUP_CHARACTERS or len(group) == GROUP_DOCUMENTS:
            yield group
            group, size = [], 0
    if group:
        yield group
