"""What the report says in plain words, for a reader who has never met an SVM."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.phrases import amount, counted, listed
from svmplayground.pipeline.study import HeldOut, Study
from svmplayground.svm.evaluation.curves import sweeps
from svmplayground.svm.evaluation.giveaways import gaps_in
from svmplayground.svm.evaluation.metrics import ACCURACY, Answers, Estimates, Metric
from svmplayground.svm.evaluation.thresholds import cost_a_row

_percent = ACCURACY.text
_FEWEST_TO_RANK, _MOST_TELLING = 200, 3
_RIVALS = {"logistic": "Logistic regression", "ridge": "Ridge regression", "baseline": "Baseline"}


def lead(study: Study) -> list[str]:
    model = study.model
    unnamed = "a row's class" if model.classes else "a number"
    subject = f"“{model.label_name}”" if model.label_name and model.named_features else unnamed
    task = f"This model predicts {subject} from {counted(len(model.feature_names), 'column')}."
    if not study.held_out:
        return [f"{task} It has no score on rows that it had not seen, so nothing here says how good it is."]
    answers = study.held_out[0].answers
    folds = study.held_out[0].folds
    unseen = f", each kept out of training in its turn ({folds.how})" if folds else " that it had never seen"
    tried = f"{task} Tried on {counted(len(answers.truth), 'row')}{unseen}, it was"
    said = _errors(answers) if isinstance(answers, Estimates) else _hits(answers, study.metric)
    paragraphs = [f"{tried} {said[0]}", said[1], threshold(study), _columns(study)]
    if study.costs is not None:
        trade = "It keeps the cost of its mistakes low, and not their number, so its accuracy is lower on purpose."
        paragraphs = [
            f"{task} {paragraphs.pop(2)} {trade}",
            paragraphs[0].removeprefix(f"{task} "),
            *paragraphs[1:],
        ]
    elif study.held_out[0].folds and (expected := study.expected) is not None:
        metric = study.metric
        promise = f"On new rows, expect {metric.title} of about {metric.text(expected)}."
        luck = "A search chose its settings, so the other scores here run a little high."
        paragraphs[0] = paragraphs[0].removeprefix(f"{task} ")
        paragraphs.insert(0, f"{task} {promise} {luck}")
    return [*filter(None, paragraphs)]


def lead_on_outliers(study: Study, found: int, on_boundary: int) -> list[str]:
    rows, columns = len(study.shown.problem.y), counted(len(study.model.feature_names), "column")
    return [
        f"This model draws a boundary around the usual rows, from {columns}. Outside it lie {found:,} of the "
        f"{counted(rows, 'row')} ({_percent(found / rows)})."
        + f" On it lie {on_boundary:,} more."
        * bool(on_boundary),
        f"It was set to leave at most {_percent(study.model.params.nu)} outside, so the count does not show how many "
        "rows are faulty. No row says whether it is an outlier, so the model has no score. Use its order to "
        "choose which rows to check first.",
    ]


def _errors(said: Estimates) -> tuple[str, str]:
    by_rote = amount(said.baseline().mae)
    missed = f"off by {amount(said.mae)} on average. Always answering the mean would be off by {by_rote}."
    spread = _error_bound(said)
    if said.r2 is None or said.r2 <= 0:
        return missed, spread
    return missed, f"It accounts for {_percent(said.r2)} of the variation between rows (R²). {spread}"


def _error_bound(said: Estimates) -> str:
    """One bound for all predictions only where it holds for the lowest and the highest too."""

    def bound(misses: Floats) -> float:
        return float(np.quantile(misses, 0.9, method="higher"))

    order = np.argsort(said.predicted, kind="stable")
    misses, quarter = np.abs(said.residuals)[order], len(order) // 4
    if (
        quarter < 20
        or min((own <= bound(misses)).mean() for own in (misses[:quarter], misses[-quarter:])) >= 0.84
    ):
        return f"At least 9 in 10 predictions were within {amount(bound(misses))} of the truth."
    low, high = (amount(float(said.predicted[order[at]])) for at in (quarter, -quarter))
    bounds = [amount(bound(own)) for own in (misses[:quarter], misses[quarter:-quarter], misses[-quarter:])]
    return (
        f"How far it misses depends on what it predicts. 9 in 10 predictions under {low} were within {bounds[0]} of "
        f"the truth; from there to {high}, within {bounds[1]}; and above that, within {bounds[2]}."
    )


def threshold(study: Study) -> str:
    """Say what set the threshold, where a probability or costs did."""
    classes, folded, costs = study.problem.classes, study.cross_validation, study.costs
    if study.recipe.chance is not None and study.model.sigmoids:
        return f"It says “{classes[1]}” from a probability of {100 * study.recipe.chance:g}%."
    if costs is None or folded is None or not isinstance(answers := folded.answers, Answers):
        return ""
    by_rote = min(costs * np.bincount(answers.truth, minlength=2)) / len(answers.truth)
    return (
        f"A missed “{classes[1]}” costs {costs[1]:g} and a false alarm {costs[0]:g}. The cheapest threshold costs "
        f"{amount(cost_a_row(answers, costs))} a row, against {amount(by_rote)} for always giving one answer."
    )


def gaps(study: Study) -> list[str]:
    """Say how many gaps were filled and where, and then where being blank tells the label."""
    problem = study.problem
    if not (found := gaps_in(problem)):
        return []
    names = problem.about_columns["feature_names"]
    where = listed([f"{own.size:,} in {names[own.column]}" for own in found], 5)
    sentences = [f"Filled {counted(sum(own.size for own in found), 'gap')}: {where}."]
    for column, _, telling in found:
        if telling and len(sentences) <= _MOST_TELLING:
            own, blank, filled = telling
            shown, what = (amount, "the mean is {}") if own is None else (_percent, "{} of rows are")
            said = what.format(shown(blank)) + ("" if own is None else f" “{problem.classes[own]}”")
            sentences.append(
                f"Being blank is what matters about {names[column]}: there {said}, against {shown(filled)} elsewhere."
            )
    return sentences


def comparison(study: Study) -> list[list[str]]:
    """Return the table of the tuned kernels and the simpler models, with its heading. Empty if there is none."""
    metric = study.metric
    rows = [
        [
            _RIVALS.get(own.model) or f"SVM, {own.model}",
            metric.text(own.score),
            "–" if own.spread is None else f"± {metric.text(own.spread)}",
            ", ".join(f"{name} {amount(value)}" for name, value in own.params.items()),
        ]
        for own in study.comparison
    ]
    return (
        [["Model", metric.title[0].upper() + metric.title[1:], "Over folds", "Settings"], *rows]
        if rows
        else []
    )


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
    others = "earlier rows" if held_out.folds.kind == "time" else "the others"
    return (
        f"Cross-validation: the {rows} were put into {held_out.folds.how}, and each fold was predicted by a "
        f"model trained on {others}."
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
