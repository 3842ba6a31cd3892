"""What the report and the hand-out share: each is one file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from svmplayground.assets import resource


def filled(template: str, **values: Any) -> bytes:
    """A page of `resources/templates`. Every value is escaped."""
    environment = Environment(
        loader=FileSystemLoader(resource("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(values).encode("utf-8", "backslashreplace")


def data_url(picture: bytes, suffix: str) -> str:
    return f"data:image/{'svg+xml' if suffix == '.svg' else 'png'};base64,{b64encode(picture).decode()}"


def policy_for(*scripts: str) -> str:
    """Return a Content-Security-Policy that lets just these scripts run, and nothing be fetched."""
    hashes = " ".join(
        f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts
    )
    return (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; worker-src blob:; "
        f"script-src {hashes} 'wasm-unsafe-eval'"
    )
