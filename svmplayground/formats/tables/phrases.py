"""Pieces of the reader's messages."""

from collections.abc import Sequence


def quoted(text: str) -> str:
    """The user's text, short and on one line."""
    shown = "".join(char if char.isprintable() else " " for char in text[:40])
    return f'"{shown}…"' if len(text) > 40 else f'"{shown}"'


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def on_lines(lines: Sequence[int]) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(lines, 5)}"
