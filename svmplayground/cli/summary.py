"""The report in a few lines, for a person."""

from typing import Any

from svmplayground.phrases import counted, listed
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC, BALANCED, F1, R2
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.tasks import CLASSIFY, TASKS

_HELD_OUT = {"test": "Test", "cv": "CV"}


def summary(report: dict[str, Any], even_odds: str = "") -> str:
    """The held-out scores come first, since they are what new rows can expect."""
    dropped = f" ({report['dropped_rows']:,} more left out)" if report["dropped_rows"] else ""
    task = TASKS[report["params"].get("task", CLASSIFY.name)]
    classes = zip(report["classes"], report["class_counts"] or (), strict=False)
    lines = {
        "Status": report["status"].replace("_", " "),
        **_held_out_lines(report),
        "Rows": f"{report['rows']:,}{dropped}",
        task.label_title: report["label"],
        "Features": listed(report["features"]),
        "Classes" if task.has_truth else "Found": listed([f"{name} ({count:,})" for name, count in classes]),
        "On the boundary": report.get("on_boundary") and f"{report['on_boundary']:,} of the inliers",
        **{name.capitalize(): report["params"].get(name) for name in TYPED},
        "Settings": ", ".join(
            f"{name} {_setting(value)}" for name, value in report["params"].items() if name not in TYPED
        ),
    }
    if report["status"] == "converged":
        lines["Support vectors"] = f"{report['n_support']:,}"
        lines |= _machine_lines(report["machines"])
    lines["Probabilities"] = even_odds
    if report.get("train_accuracy") is not None:
        lines["Training accuracy"] = _percent(report["train_accuracy"])
    if scores := report.get("train_scores"):
        lines["Training R²"] = _errors(scores)
    return "".join(f"{title.split(':')[-1]:18} {_printable(text)}\n" for title, text in lines.items() if text)


def _held_out_lines(report: dict[str, Any]) -> dict[str, str]:
    """What stands before a colon only keeps the titles apart."""
    lines = {}
    for kind, title in _HELD_OUT.items():
        if (accuracy := report.get(f"{kind}_accuracy")) is not None:
            lines[f"{title} accuracy"] = _percent(accuracy)
        if (scores := report.get(f"{kind}_scores")) and R2.name in scores:
            lines[f"{title} R²"] = _errors(scores)
        elif scores:
            others = (f"{own.title} {own.text(scores[own.name])}" for own in (BALANCED, F1, AUC))
            recall = [
                f"{ACCURACY.text(share)} of {name}"
                for name, share in scores["recall"].items()
                if share is not None
            ]
            lines[f"{kind}:  baseline"] = (
                f"{_percent(scores['baseline'])} of {counted(scores['rows'], 'row')}"
            )
            lines[f"{kind}:  other scores"] = ", ".join(others)
            lines[f"{kind}:  finds"] = listed(recall)
    return lines | {"Tuned for": report.get("metric", "")}


def _errors(scores: dict[str, Any]) -> str:
    errors = f"RMSE {scores['rmse']:.5g}, MAE {scores['mae']:.5g}"
    return f"{R2.text(scores[R2.name])} ({errors}, on {counted(scores['rows'], 'row')})"


def _machine_lines(machines: list[dict[str, Any]]) -> dict[str, str | None]:
    if len(machines) > 1:
        return {"Machines": str(len(machines))}
    margin, w, b, C = (machines[0].get(key) for key in ("margin", "w", "b", "C"))
    return {
        "Same machine as": C and f"C {_short(C)}",
        "Margin width": margin and _short(margin),
        "w": w and listed([*map(_short, w)]),
        "b": _short(b),
    }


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
