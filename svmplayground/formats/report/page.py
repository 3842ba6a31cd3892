"""Fills the report's template. Everything that it is given is escaped."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from svmplayground import __version__
from svmplayground.formats.report import words
from svmplayground.formats.report.charts import bars, charts
from svmplayground.formats.report.far_rows import far_rows
from svmplayground.formats.report.residuals import residual_charts
from svmplayground.formats.web import data_url, filled
from svmplayground.notes import CONTRADICTION
from svmplayground.phrases import amount, listed
from svmplayground.pipeline.study import Study
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.advice import even_odds
from svmplayground.svm.evaluation.importance import SHUFFLES, OwnWeights, own_weights
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC, BALANCED, F1, R2, Answers, Estimates
from svmplayground.svm.insight.telling_words import telling_words
from svmplayground.svm.kernels.expression import COORDINATES
from svmplayground.svm.models.model import Machine, Model

PICTURE_SIZE = (1800, 1200)
_MOST_VECTOR_POINTS = 1500  # more make a page that is heavy to send and slow to print
_MOST_IN_MATRIX, _MOST_NAMES, _MOST_WEIGHTS, _MOST_MACHINES = 12, 60, 60, 6
_TELLING_WORDS = 15
_MEANINGS = {
    ACCURACY: "The share of rows that are right.",
    BALANCED: "The same, with every class counting equally.",
    F1: "Finding a class without false alarms, from 0 to 1: the rarer of two, or the mean of more.",
    AUC: "The chance that a row of a class is ranked above one that is not.",
}


class Illustration(NamedTuple):
    content: bytes  # in the format of `picture_suffix`
    for_phones: bytes  # a PNG
    colours: Sequence[str]  # of the class slots, repeating


def picture_suffix(scene: Scene) -> str:
    return ".svg" if len(scene.data) <= _MOST_VECTOR_POINTS else ".png"


def report_bytes(
    study: Study, picture: Illustration, command: Sequence[str], before_command: str = ""
) -> bytes:
    """`command` has the words that repeat the report."""
    scene, model, importance = study.shown, study.model, study.importance
    said, task = study.held_out[0].answers if study.held_out else None, scene.params.task
    answers = said if isinstance(said, Answers) else None
    odd = far_rows(study) if not task.has_truth else None
    colours = dict(zip(scene.data.class_names, cycle(picture.colours)))
    said_of_it = [*study.cautions(), *study.remarks]
    normal = [note for note in said_of_it if note.kind == CONTRADICTION]
    return filled(
        "report.html",
        study=study,
        cautions=[note.sentence for note in said_of_it if note.kind != CONTRADICTION],
        on_data=[
            *dict.fromkeys(
                [*words.gaps(study), *(note.sentence for note in (*scene.notes, *study.on_data, *normal))]
            )
        ],
        comparison=words.comparison(study),
        phone_picture=data_url(picture.for_phones, ".png"),
        before_command=before_command,
        version=__version__,
        lead=words.lead_on_outliers(study, odd.found, odd.on_boundary) if odd else words.lead(study),
        outliers=odd,
        methods=[*map(words.method, study.held_out)],
        scores=_scores(study) if answers else _errors(study),
        residuals=residual_charts(said) if isinstance(said, Estimates) else [],
        about_picture=words.about_picture(study),
        about_f=task.about_f,
        classes=_classes(answers) if answers else [],
        matrix=answers.confusion.counts.tolist()
        if answers and len(answers.classes) <= _MOST_IN_MATRIX
        else [],
        charts=charts(answers, model, colours) if answers else [],
        even_odds=even_odds(model),
        bars=bars(importance, model.feature_names) if importance else [],
        telling=_telling(model),
        shuffles=SHUFFLES,
        weights=_weights(model),
        picture=data_url(picture.content, picture_suffix(scene)),
        data=_data(study),
        settings={name: _setting(value) for name, value in model.settings().items()}
        | {"support vectors": f"{len(model.support):,}"},
        command=words.command_line(command),
    )


def _scores(study: Study) -> list[tuple[str, str, list[str], bool]]:
    """Each metric's title, meaning, figures beside their baselines, and whether the model is judged by it."""
    columns = [each for own in study.held_out for each in (own.answers, own.answers.baseline())]
    return [
        (
            own.title[0].upper() + own.title[1:],
            meaning,
            [own.text(own.of(each)) for each in columns],
            own is study.metric,
        )
        for own, meaning in _MEANINGS.items()
    ]


def _errors(study: Study) -> list[tuple[str, str, list[str], bool]]:
    """As `_scores`, for a regression."""
    estimates = [own.answers for own in study.held_out if isinstance(own.answers, Estimates)]
    columns = [each for own in estimates for each in (own, own.baseline())]
    r2 = [R2.text(each.r2) for each in columns]
    rmse, mae = ([amount(getattr(each, name)) for each in columns] for name in ("rmse", "mae"))
    return [
        (R2.title, "The share of the variation that it accounts for. 1 is faultless.", r2, False),
        ("RMSE", "The root of the mean squared error, in which large misses count most.", rmse, False),
        ("MAE", "The average miss, in the target's units.", mae, False),
    ]


def _classes(answers: Answers) -> list[tuple[str, str, str, str]]:
    confusion = answers.confusion
    rows = zip(
        answers.classes, confusion.counts.sum(axis=1), confusion.recall, confusion.precision, strict=True
    )
    return [
        (name, f"{size:,}", ACCURACY.text(found), ACCURACY.text(right)) for name, size, found, right in rows
    ]


def _weights(model: Model) -> list[list[str]]:
    """A table with its heading. Empty unless the model is linear or a map, and fits on a page."""
    terms = list(model.kernel.map_names)
    if len(model.machines) > _MOST_MACHINES or (len(terms) or model.encoder.width) > _MOST_WEIGHTS:
        return []
    if terms:
        found = [OwnWeights(terms, model.weights_of(machine), machine.bias) for machine in model.machines]
    else:
        found = [own for machine in model.machines if (own := own_weights(model, machine))]
    if not found:
        return []
    digits = 4 if model.classes else 12  # a target far from 0 has its detail in the constant's last digits
    numbers = np.array([[*own.w, own.b] for own in found]).T
    return [
        ["", *(_positive_first(model, machine) for machine in model.machines)],
        *(
            [name, *(f"{value:.{digits}g}".replace("-", "−") for value in row)]
            for name, row in zip([*found[0].names, "constant (b)"], numbers, strict=True)
        ),
    ]


def _telling(model: Model) -> list[tuple[str, str]]:
    """Return the words that pull most each way, under what they pull towards."""
    if not model.encoder.is_sparse or len(model.machines) > _MOST_MACHINES:
        return []
    found = []
    for at, machine in enumerate(model.machines):
        if not model.classes:
            sides = "A higher value", "A lower value"
        else:
            positive = model.classes[machine.positive]
            negative = f"not {positive}" if machine.negative is None else model.classes[machine.negative]
            is_duel = len(model.machines) > 1 and machine.negative is not None
            sides = (
                (f"{positive}, not {negative}", f"{negative}, not {positive}")
                if is_duel
                else (positive, negative)
            )
        for side, pulls in zip(sides, telling_words(model, at, _TELLING_WORDS), strict=True):
            found += [(side, ", ".join(pull.name for pull in pulls))] if pulls else []
    return found


def _positive_first(model: Model, machine: Machine) -> str:
    if not model.params.task.has_classes:
        return "Weight"
    if machine.negative is None:
        return model.title_of(machine)
    return f"{model.classes[machine.positive]} vs {model.classes[machine.negative]}"


def _data(study: Study) -> dict[str, str]:
    scene, model = study.shown, study.model
    counts = np.bincount(scene.problem.y).tolist() if model.params.task.has_classes else []
    sizes = zip(model.classes, counts, strict=False)
    used = {*model.feature_names, model.label_name}
    unused = [name for name in scene.data.feature_names if name not in used]
    unused += [column.name for column in scene.data.spare]
    facts = {
        "Source": scene.title,
        "Changed since": scene.data.differs_from_file,
        "Rows trained on": f"{len(scene.problem.y):,}",
        "Label" if model.classes else "Target": model.label_name,
        "Classes": listed([f"{name} ({size:,})" for name, size in sizes], _MOST_NAMES),
        "Columns used": listed(model.feature_names, _MOST_NAMES),
        "Columns not used": listed(unused, _MOST_NAMES),
    }
    if named := sorted({leaf.index for leaf in model.kernel.formula.leaves() if leaf.name in COORDINATES}):
        names = model.encoder.names(model.feature_names)
        facts["In the formula"] = listed(
            [f"x{at + 1} is {names[at]}" for at in named if at < len(names)], _MOST_NAMES
        )
    return {title: text for title, text in facts.items() if text}


def _setting(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} = {_setting(weight)}" for name, weight in value.items())
    return "yes" if value is True else f"{value:.6g}" if isinstance(value, float) else str(value)
