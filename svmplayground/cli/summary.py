"""The report in a few lines, for a person. What only a student of SVMs needs comes last."""

from typing import Any

from svmplayground.formats.report import words
from svmplayground.phrases import amount, counted, listed
from svmplayground.pipeline.study import HeldOut, Study
from svmplayground.svm.encoding.sparse_columns import Sparse, Words
from svmplayground.svm.evaluation.advice import even_odds
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC, BALANCED, F1, R2
from svmplayground.svm.kernels.typed import TYPED

Lines = list[tuple[str, str | None]]


def summary(study: Study, report: dict[str, Any]) -> str:
    """The held-out scores come first, since they are what new rows can expect."""
    status: Lines = [("Status", report["status"].replace("_", " "))]
    is_solved = report["status"] == "converged"
    parts = [
        _table([*status * (not is_solved), *_scores(study), *_data(study, report)]),
        _comparison(study),
        "Technical details\n" + _table([*status * is_solved, *_technical(study, report)]),
    ]
    return "\n".join(filter(None, parts))


def _table(lines: Lines) -> str:
    return "".join(f"{title:18} {_printable(text)}\n" for title, text in lines if text)


def _scores(study: Study) -> Lines:
    lines: Lines = []
    if (expected := study.expected) is not None:
        metric = study.metric
        lines.append(
            (f"Expected {metric.title}", f"{metric.text(expected)} on new rows, without the search's luck")
        )
    for own in study.held_out:
        lines += _held_out(own)
    return [*lines, ("Threshold", words.threshold(study))]


def _held_out(held_out: HeldOut) -> Lines:
    scores, folds = held_out.answers.scores(), held_out.folds
    title, how = ("CV", f", cross-validated in {folds.how}") if folds else ("Test", "")
    how += ", and the best of the search" * held_out.chose_settings
    if R2.name in scores:
        return [(f"{title} R²", _errors(scores) + how)]
    found = [
        f"{ACCURACY.text(share)} of {name}" for name, share in scores["recall"].items() if share is not None
    ]
    return [
        (f"{title} accuracy", _percent(scores["accuracy"]) + how),
        ("  baseline", f"{_percent(scores['baseline'])} of {counted(scores['rows'], 'row')}"),
        (
            "  other scores",
            ", ".join(f"{own.title} {own.text(scores[own.name])}" for own in (BALANCED, F1, AUC)),
        ),
        ("  finds", listed(found)),
    ]


def _data(study: Study, report: dict[str, Any]) -> Lines:
    task, classes = (
        study.problem.params.task,
        zip(report["classes"], report["class_counts"] or (), strict=False),
    )
    dropped = f" ({report['dropped_rows']:,} more left out)" if report["dropped_rows"] else ""
    filled, *telling = words.gaps(study) or [""]
    return [
        ("Rows", f"{report['rows']:,}{dropped}"),
        (task.label_title, report["label"]),
        ("Features", listed(report["features"]) + _sparse_widths(study)),
        (
            "Classes" if task.has_truth else "Found",
            listed([f"{name} ({count:,})" for name, count in classes]),
        ),
        ("On the boundary", report.get("on_boundary") and f"{report['on_boundary']:,} of the inliers"),
        ("Gaps", filled),
        *(("", sentence) for sentence in telling),
    ]


def _comparison(study: Study) -> str:
    rows = words.comparison(study)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("   ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)


def _technical(study: Study, report: dict[str, Any]) -> Lines:
    params, machines = report["params"], report["machines"]
    lines: Lines = [
        *((name.capitalize(), params.get(name)) for name in TYPED),
        (
            "Settings",
            ", ".join(f"{name} {_setting(value)}" for name, value in params.items() if name not in TYPED),
        ),
        ("Tuned for", study.metric.name if study.search and study.search.best else None),
    ]
    if report["status"] == "converged":
        lines.append(("Support vectors", f"{report['n_support']:,}"))
        lines += [("Machines", str(len(machines)))] if len(machines) > 1 else _machine(machines[0])
    accuracy, errors = report.get("train_accuracy"), report.get("train_scores")
    return [
        *lines,
        ("Probabilities", even_odds(study.model)),
        ("Training accuracy", None if accuracy is None else _percent(accuracy)),
        ("Training R²", errors and _errors(errors)),
    ]


def _errors(scores: dict[str, Any]) -> str:
    errors = f"RMSE {amount(scores['rmse'])}, MAE {amount(scores['mae'])}"
    return f"{R2.text(scores[R2.name])} ({errors}, on {counted(scores['rows'], 'row')})"


def _machine(machine: dict[str, Any]) -> Lines:
    margin, w, b, C = (machine.get(key) for key in ("margin", "w", "b", "C"))
    return [
        ("Same machine as", C and f"C {_short(C)}"),
        ("Margin width", margin and _short(margin)),
        ("w", w and listed([*map(_short, w)])),
        ("b", _short(b)),
    ]


def _percent(fraction: float) -> str:
    """100% means every row, so a few errors in a million must not round up to it."""
    return f"{100 if fraction == 1 else min(100 * fraction, 99.999):.5g}%"


def _setting(value: object) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{name}={_short(weight)}' for name, weight in value.items())})"
    return _short(value)


def _short(value: object) -> str:
    return (
        format(value, ".0f" if 1e6 <= abs(value) < 1e12 else ".6g")
        if isinstance(value, float)
        else str(value)
    )


def _printable(text: str) -> str:
    """A name from a file must not break the line or steer the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _sparse_widths(study: Study) -> str:
    nouns = {Words: "word", Sparse: "column"}
    widths = [
        counted(own.width, nouns[type(own)])
        for own in study.model.encoder.columns
        if isinstance(own, Words | Sparse)
    ]
    return f" ({', '.join(widths)})" if widths else ""
