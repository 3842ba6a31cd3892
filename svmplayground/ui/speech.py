"""What a screen reader is given for the things that are drawn."""

import re
import unicodedata
from contextlib import suppress

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from svmplayground.phrases import counted, number
from svmplayground.scene.scene import Scene
from svmplayground.ui.text import one_line
from svmplayground.work.fit import Fit

# The first that fits is taken, again and again, so that inner groups go before outer ones.
_PHRASES = [
    (r"\\(?:begin\{array\}\{\w*\}|begin\{\w+\}|end\{\w+\})", " "),
    (r"\\\\", "; "),
    (r"\^(?:\\top|\{\\top\})", " transposed "),
    (r"\^(?:2|\{2\})", " squared "),
    (r"\\\|([^|]*?)\\\|", r" the norm of \1 "),
    (r"\\[td]?frac\{([^{}]*)\}\{([^{}]*)\}", r" \1 over \2 "),
    (r"\\sqrt\{([^{}]*)\}", r" the square root of \1 "),
    (r"\\(?:text|math|operator)\w*\{([^{}]*)\}", r" \1 "),
    (r"(?<!frac)(?<!sqrt)(?<![}^])\{([^{}]*)\}", r"\1"),
]
_WORDS = {
    "sum": "the sum over", "ge": "≥", "geq": "≥", "le": "≤", "leq": "≤", "cdot": "times", "times": "times",
    "partial": "∂", "infty": "infinity", "varphi": "φ", "varepsilon": "ε", "lambda": "λ", "dots": "…",
    "min": "minimise", "max": "maximise", "Rightarrow": "so", "exp": "exp", "log": "log", "tanh": "tanh",
}  # fmt: skip
_MOST_ROUNDS, _MOST_SAID = 500, 10


def spoken(latex: str) -> str:
    """Return LaTeX as words and plain symbols, which a screen reader can say."""
    for _ in range(_MOST_ROUNDS):
        phrase = next((own for own in _PHRASES if re.search(own[0], latex)), None)
        if phrase is None:
            break
        latex = re.sub(*phrase, latex)
    latex = re.sub(r"\\([A-Za-z]+)", lambda command: f" {_word(command[1])} ", latex)
    return " ".join(re.sub(r"[\\][,;!: ]?|[{}&_~]", " ", latex).replace("^", " to the power ").split())


def _word(command: str) -> str:
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {'SMALL' if command.islower() else 'CAPITAL'} LETTER {command}")
    return _WORDS.get(command, "")


def described(scene: Scene, fit: Fit | None) -> str:
    """Return what the canvas shows: the points, and the result if there is a `fit`."""
    data, sentences = scene.data, [f"{counted(len(scene.data), 'point')}."]
    if scene.params.task.has_classes and len(data):
        counts = np.bincount(data.y, minlength=len(data.class_names))
        parts = [
            f"{counts[slot]:,} of class {one_line(data.class_names[slot], 40)}"
            for slot in counts.nonzero()[0]
        ]
        sentences.append(", ".join(parts[:_MOST_SAID]) + ("." if len(parts) <= _MOST_SAID else ", and more."))
    if 0 < len(data) <= _MOST_SAID:
        sentences += [described_point(scene, row) for row in range(len(data))]
    if fit and fit.converged:
        sentences.append(f"The model has {counted(sum(map(len, fit.support_ids(None))), 'support vector')}.")
        if scene.params.task.has_classes and fit.is_scored:
            sentences.append(f"It gets {counted(len(fit.misclassified_ids()), 'point')} wrong.")
    elif fit and fit.findings:
        sentences.append(fit.findings[0].sentence)
    return " ".join(sentences)


def described_point(scene: Scene, row: int) -> str:
    data, place = scene.data, ", ".join(map(number, scene.shown(np.array([row]))[0].tolist()))
    name = f", class {one_line(data.class_names[data.y[row]], 40)}" if scene.params.task.has_classes else ""
    return f"Point {row + 1:,} is at ({place}){name}."


def announce(source: object, sentence: str) -> None:
    """Have a screen reader say this now, if one is listening. `source` is a widget."""
    if QAccessible.isActive() and isinstance(source, QObject):
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, sentence))
