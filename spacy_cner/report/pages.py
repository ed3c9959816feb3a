"""Rendering the templates. A new page is a template that extends base.html."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_page(template: str, **context: Any) -> bytes:
    """One UTF-8 file that loads nothing else. Its script gets `context["data"]` as `data`."""
    page = _environment().get_template(template).render(context)
    return page.encode("utf-8", "replace")  # a file's name may not be valid Unicode


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["thousands"] = "{:,}".format
    return environment
