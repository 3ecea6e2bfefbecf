"""Documents in, results out."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from causelink.document import Document
from causelink.errors import SetupError
from causelink.result import Relation, Result

# Documents are gathered up to either size, so that short ones share batches.
GROUP_CHARACTERS = 50_000
GROUP_DOCUMENTS = 256


class Extractor:
    """Finds causes and effects.

    `model` is "small" (bundled) or a model folder. `domain` is "general" or "finance". Relations
    that score under `threshold` are left out; the default is the model's own for the domain.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "small",
        *,
        domain: str = "general",
        threshold: float | None = None,
    ) -> None:
        from causelink.models.loading import load_model  # keeps `import causelink` quick

        if threshold is not None and not 0 <= threshold <= 1:
            raise SetupError(f"The threshold is {threshold}, but must be between 0 and 1.")
        self._model = load_model(model)
        self._domain = self._model.domain(domain)
        if threshold is not None:
            self._domain = replace(self._domain, threshold=threshold)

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
        texts = [document.text for document in group]
        size = sum(map(len, texts))
        advance = (lambda share: progress(share * size)) if progress else None
        return [
            _result(document, relations)
            for document, relations in zip(
                group, self._model.find(texts, self._domain, advance), strict=True
            )
        ]


def _result(document: Document, relations: list[Relation]) -> Result:
    from causelink.spans.reading import interpret  # keeps `import causelink` quick

    relations = interpret(document.text, relations)
    if document.page_starts:
        relations = [
            replace(relation, page=bisect_right(document.page_starts, relation.start))
            for relation in relations
        ]
    return Result(
        id=document.id,
        source=document.source,
        meta=document.meta,
        text=document.text,
        relations=tuple(relations),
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
