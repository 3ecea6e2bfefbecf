"""The report: one HTML file that holds its data, styles and script."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from causelink.report.data import page_data
from causelink.report.templating import render
from causelink.result import Result
from causelink.writers.output import open_output

_STYLES = ("base", "highlights", "overview", "graph", "documents")
# Joined in this order into one module, so they share a scope and need no imports.
_SCRIPTS = (
    *("dom", "model", "filter", "highlights", "labels", "overview"),
    *("subgraph", "layout", "lines", "drawing", "panel", "graph"),
    *("arcs", "passage", "documents", "main"),
)


def write_report(results: Iterable[Result], path: Path) -> None:
    """Write the page. `path` is replaced only once all of it is ready."""
    style = _joined(f"styles/{name}.css" for name in _STYLES)
    script = _joined(f"scripts/{name}.js" for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    data = page_data(list(results))
    page = render("report.html", data=data, style=style, script=script, policy=policy)
    with open_output(path) as out:
        out.write(page)


def _joined(names: Iterable[str]) -> str:
    return "\n".join((files("causelink.report") / name).read_text("utf-8") for name in names)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
