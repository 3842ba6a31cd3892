"""The report in a few lines, for a person."""

from typing import Any

from svmplayground.formats.tables.phrases import listed

_SCORES = {
    "train_accuracy": "Training accuracy",
    "cv_accuracy": "CV accuracy",
    "test_accuracy": "Test accuracy",
}


def summary(report: dict[str, Any]) -> str:
    dropped = f" ({report['dropped_rows']:,} more left out)" if report["dropped_rows"] else ""
    classes = zip(report["classes"], report["class_counts"], strict=True)
    lines = {
        "Status": report["status"].replace("_", " "),
        "Rows": f"{report['rows']:,}{dropped}",
        "Label": report["label"],
        "Features": listed(report["features"]),
        "Classes": listed([f"{name} ({count:,})" for name, count in classes]),
        "Settings": ", ".join(f"{name} {_setting(value)}" for name, value in report["params"].items()),
    }
    if report["status"] == "converged":
        lines["Support vectors"] = f"{report['n_support']:,}"
        lines |= _machine_lines(report["machines"])
    lines |= {title: _percent(report[key]) for key, title in _SCORES.items() if report.get(key) is not None}
    return "".join(f"{title:18} {_printable(text)}\n" for title, text in lines.items() if text)


def _machine_lines(machines: list[dict[str, Any]]) -> dict[str, str | None]:
    if len(machines) > 1:
        return {"Machines": str(len(machines))}
    margin, w, b = (machines[0].get(key) for key in ("margin", "w", "b"))
    return {"Margin width": margin and _short(margin), "w": w and listed([*map(_short, w)]), "b": _short(b)}


def _percent(fraction: float) -> str:
    """100% means every row, so a few errors in a million must not round up to it."""
    return f"{100 if fraction == 1 else min(100 * fraction, 99.999):.5g}%"


def _setting(value: object) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{name}={_short(weight)}' for name, weight in value.items())})"
    return _short(value)


def _short(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _printable(text: str) -> str:
    """A name from a file must not break the line or steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
