"""Filling HTML templates, named from this folder or from `cli`. Every value is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=FileSystemLoader([Path(__file__).parent, Path(__file__).parents[1]]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(template: str, **values: Any) -> bytes:
    """The page in UTF-8. Bytes of a file's name that are not text appear as escapes."""
    return _TEMPLATES.get_template(template).render(values).encode(errors="backslashreplace")
