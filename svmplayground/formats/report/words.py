"""What the report says in plain words, for a reader who has never met an SVM."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence

import numpy as np

from svmplayground.phrases import counted
from svmplayground.pipeline.study import HeldOut, Study
from svmplayground.svm.evaluation.curves import sweeps
from svmplayground.svm.evaluation.metrics import ACCURACY, Answers, Estimates, Metric

_percent = ACCURACY.text
_FEWEST_TO_RANK = 200


def lead(study: Study) -> list[str]:
    model = study.model
    unnamed = "a row's class" if model.classes else "a number"
    subject = f"“{model.label_name}”" if model.label_name and model.named_features else unnamed
    task = f"This model predicts {subject} from {counted(len(model.feature_names), 'column')}."
    if not study.held_out:
        return [f"{task} It has no score on rows that it had not seen, so nothing here says how good it is."]
    answers = study.held_out[0].answers
    unseen = (
        ", each kept out of training in its turn" if study.held_out[0].folds else " that it had never seen"
    )
    tried = f"{task} Tried on {counted(len(answers.truth), 'row')}{unseen}, it was"
    said = _errors(answers) if isinstance(answers, Estimates) else _hits(answers, study.metric)
    return [text for text in (f"{tried} {said[0]}", said[1], _columns(study)) if text]


def lead_on_outliers(study: Study, found: int, on_boundary: int) -> list[str]:
    rows, columns = len(study.shown.problem.y), counted(len(study.model.feature_names), "column")
    return [
        f"This model draws a boundary around the usual rows, from {columns}. Outside it lie {found:,} of the "
        f"{counted(rows, 'row')} ({_percent(found / rows)})."
        + f" On it lie {on_boundary:,} more."
        * bool(on_boundary),
        f"The setting ν = {study.model.params.nu:g} caps the share outside, so the count does not show how many "
        "rows are faulty. No row says whether it is an outlier, so the model has no score. Use its order to "
        "choose which rows to check first.",
    ]


def amount(value: float | None) -> str:
    """In the target's units."""
    if value is None:
        return "–"
    return f"{value:,.0f}" if 1000 <= value < 1e12 else f"{value:.4g}"


def _errors(said: Estimates) -> tuple[str, str]:
    by_rote = amount(said.baseline().mae)
    missed = f"off by {amount(said.mae)} on average. Always answering the mean would be off by {by_rote}."
    within = amount(float(np.quantile(np.abs(said.residuals), 0.9, method="higher")))
    spread = f"At least 9 in 10 predictions were within {within} of the truth."
    if said.r2 is None or said.r2 <= 0:
        return missed, spread
    return missed, f"It accounts for {_percent(said.r2)} of the variation between rows (R²). {spread}"


def _hits(answers: Answers, metric: Metric) -> tuple[str, str]:
    baseline = answers.baseline()
    by_rote = _percent(baseline.confusion.accuracy)
    scored = (
        f"right {_percent(answers.confusion.accuracy)} of the time. Always answering "
        f"“{answers.classes[baseline.predicted[0]]}” would be right {by_rote} of the time."
    )
    if metric is not ACCURACY:
        scored += (
            f" The score chosen to judge it by is {metric.title}, where it gets {metric.text(metric.of(answers))} "
            f"against that answer's {metric.text(metric.of(baseline))}."
        )
    return scored, _rarer_class(answers) if len(answers.classes) == 2 else _best_and_worst(answers)


def _rarer_class(answers: Answers) -> str:
    confusion = answers.confusion
    own, counts = confusion.rarer, confusion.counts
    name, recall, precision = f"“{answers.classes[own]}”", confusion.recall[own], confusion.precision[own]
    if recall is None:
        return f"None of those rows is {name}, so they cannot show whether the model finds it."
    text = f"It found {counts[own, own]:,} of the {counts[own].sum():,} {name} rows ({_percent(recall)})"
    text += (
        "."
        if precision is None
        else f", and when it said {name} it was right {_percent(precision)} of the time."
    )
    for sweep in sweeps(answers) if len(answers.truth) >= _FEWEST_TO_RANK else ():
        flagged = sweep.found + sweep.false_alarms
        step = int(np.searchsorted(flagged, len(answers.truth) // 10))
        text += (
            f" Of the {flagged[step]:,} rows that it ranks likeliest, {_percent(sweep.precision[step])} are "
            f"{name}, against {_percent(sweep.prevalence)} of all rows."
        )
    return text


def _best_and_worst(answers: Answers) -> str:
    shares = zip(answers.confusion.recall, answers.classes, strict=True)
    known = sorted((share, name) for share, name in shares if share is not None)
    (least, worst), (most, best) = known[0], known[-1]
    if least == most:
        return ""
    return f"It is best at “{best}”, finding {_percent(most)}, and worst at “{worst}”, finding {_percent(least)}."


def _columns(study: Study) -> str:
    """Only those that stand clear of their spread."""
    if (found := study.importance) is None or len(study.model.feature_names) < 2:
        return ""
    clear = [at for at in found.order[:3] if found.mean[at] > 2 * found.spread[at]]
    names = [f"“{study.model.feature_names[at]}”" for at in clear]
    if not names:
        return ""
    columns = "" if study.model.named_features else "column " if len(names) == 1 else "columns "
    return f"It relies most on {columns}{' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}."


def about_picture(study: Study) -> str:
    markers = study.model.params.task.about_picture
    if not study.model.params.task.has_classes:
        return markers
    if not study.shown.is_slice:
        return f"{markers} The shading shows the class predicted."
    height = "Height only spreads the rows out."
    if study.model.scheme.is_single:
        return (
            f"{markers} The shading shows the class predicted, and the further a row lies from the solid line, "
            f"the surer the model is. {height}"
        )
    return (
        f"{markers} The further right a row lies, the more clearly the model tells it from every other class. "
        f"Rows left of the solid line are taken for another class at least once. {height}"
    )


def method(held_out: HeldOut) -> str:
    rows = counted(len(held_out.answers.truth), "row")
    if not held_out.folds:
        return f"Test rows: {rows} that played no part in training."
    return (
        f"Cross-validation: the {rows} were dealt into {held_out.folds.size} parts, and each part was predicted by a "
        "model trained on the others."
    ) + " These scores also chose the settings, so they run a little high." * held_out.chose_settings


def command_line(words: Sequence[str]) -> str:
    """Return the command, quoted for this system's shell. An absolute path is cut to its file's name."""
    words = [
        "svmplayground",
        *(
            re.sub(r"^(--?[\w-]+=|-o)?(?:[/~]|\\\\|[A-Za-z]:[\\/])(?:.*[\\/])?", r"\1", word)
            for word in words
        ),
    ]
    if os.name != "nt":
        return shlex.join(words)
    # list2cmdline quotes a word only for its spaces, but to cmd & | < > ^ and brackets are marks too.
    quoted = (subprocess.list2cmdline([word]) for word in words)
    return " ".join(
        f'"{word}"' if word[0] != '"' and re.search(r"[&|<>^()]", word) else word for word in quoted
    )
