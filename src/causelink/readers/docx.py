"""A Word document."""

import io

from causelink.document import Document
from causelink.errors import InputError


def read_docx(data: bytes, source: str) -> Document:
    import mammoth

    from causelink.readers.html.prose import prose
    from causelink.readers.html.tree import parse

    try:
        markup = mammoth.convert_to_html(io.BytesIO(data)).value
    except Exception:
        raise InputError(f"{source}: this is not a Word document, or it is damaged.") from None
    return Document(id=source, source=source, text=prose(parse(markup, source)))
