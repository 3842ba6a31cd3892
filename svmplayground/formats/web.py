"""What the report and the hand-out share: each is one file that needs no network."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, StrictUndefined

from svmplayground.assets import resource


def filled(template: str, **values: Any) -> bytes:
    """A page of `resources/templates`. Every value is escaped."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    source = resource("templates", template).read_text(encoding="utf-8")
    return environment.from_string(source).render(values).encode("utf-8", "backslashreplace")


def data_url(picture: bytes, suffix: str) -> str:
    return f"data:image/{'svg+xml' if suffix == '.svg' else 'png'};base64,{b64encode(picture).decode()}"
