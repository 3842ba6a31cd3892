"""How a view tells a figure what is only there to be worked, and what must be worked first."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)
CONTROL, STARTS_WORK, _IN_FIGURE = "is_control", "starts_work", "in_figure"
_prompts: set[str] = set()


def control(widget: W) -> W:
    """Figures leave it out, as they do every button, slider and drop-down."""
    widget.setProperty(CONTROL, True)
    return widget


def starts_work(button: W) -> W:
    """Where nobody is there to press it, a figure does."""
    button.setProperty(STARTS_WORK, True)
    return button


def prompt(sentence: str) -> str:
    """It tells the user what to do, so figures leave it out of any label."""
    _prompts.add(sentence)
    return sentence


def without_prompts(text: str) -> str:
    for sentence in sorted(_prompts, key=len, reverse=True):
        text = text.replace(f" {sentence}", "").replace(sentence, "")
    return text.strip()


@contextmanager
def in_figure(widget: QWidget) -> Iterator[None]:
    widget.setProperty(_IN_FIGURE, True)
    try:
        yield
    finally:
        widget.setProperty(_IN_FIGURE, False)


def is_in_figure(widget: QWidget) -> bool:
    """For a `paintEvent`: whether to do without its hints and its focus."""
    return bool(widget.property(_IN_FIGURE))
