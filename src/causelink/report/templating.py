"""The templates, which escape everything that they are given."""

from functools import cache
from typing import Any


def render(template: str, **values: Any) -> str:
    page: str = _environment().get_template(template).render(values)
    return page.encode(errors="xmlcharrefreplace").decode()  # UTF-8 cannot hold lone surrogates


@cache
def _environment() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("causelink.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
