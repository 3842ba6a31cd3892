"""What to say about held-out scores and about a search, with the remedy where one is known."""

import numpy as np

from svmplayground.notes import Note
from svmplayground.svm.evaluation.metrics import ACCURACY, BALANCED, Answers, Metric, Outcomes
from svmplayground.svm.evaluation.one_sided import may_balance, overlooked, rare_classes
from svmplayground.svm.evaluation.remedies import BALANCE, USE_RBF
from svmplayground.svm.evaluation.tuning import Search
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.params import Params


def held_out_findings(answers: Outcomes, metric: Metric, params: Params) -> list[Note]:
    """One at most: the model does not beat the baseline, or does so while it overlooks a rare class."""
    return _judged("On held-out rows the model", answers, metric, params)


def training_findings(answers: Outcomes, metric: Metric, params: Params) -> list[Note]:
    """Judge a model by its training rows, for want of held-out rows."""
    return _judged("Even on its training rows the model", answers, metric, params)


def search_findings(search: Search, params: Params) -> list[Note]:
    """Where the best cell is no good, its place does not matter."""
    if search.best is None or search.answers is None:
        return []
    return _judged("Even the best setting", search.answers, search.metric, params) or _on_the_edge(search)


def _judged(subject: str, answers: Outcomes, metric: Metric, params: Params) -> list[Note]:
    counts = answers.confusion.counts if isinstance(answers, Answers) else np.zeros((0, 0), dtype=np.int64)
    sizes = counts.sum(axis=1)
    if np.count_nonzero(sizes) == 1:  # nothing beats the baseline on rows of one class
        return []
    if params.threshold and metric is ACCURACY:  # a threshold gives up accuracy on purpose
        metric = BALANCED
    lopsided = may_balance(params) and bool(rare_classes(sizes))
    if not metric.beats_baseline(answers):
        guess = f"“{answers.classes[int(sizes.argmax())]}”" if isinstance(answers, Answers) else "the mean"
        score, baseline = (metric.text(metric.of(each)) for each in (answers, answers.baseline()))
        sentence = (
            f"{subject} does no better than always answering {guess}: its {metric.title} is {score}, "
            f"against {baseline}."
        )
        if lopsided and not metric.needs_ranking:
            return [Note("baseline", sentence, BALANCE)]
        return [Note("baseline", sentence, USE_RBF if params.kernel_kind.has_weights else None)]
    if isinstance(answers, Answers) and lopsided:
        return overlooked(f"{subject} finds", answers.classes, counts.diagonal(), sizes)
    return []


def _on_the_edge(search: Search) -> list[Note]:
    """Not where the next cell inwards is as good: then the score has levelled off."""
    best, grid = search.best, search.grid
    assert best is not None
    score = {(cell.row, cell.column): cell.score for cell in search.cells}
    edges = []
    for name, at, count, (down, across) in (
        ("C" if best.across == "C" else "ν", best.column, len(grid.Cs), (0, 1)),
        ("γ", best.row, len(grid.gammas), (1, 0)),
    ):
        inwards = 1 if at == 0 else -1
        is_end = count > 1 and at in (0, count - 1)
        if is_end and score.get((best.row + inwards * down, best.column + inwards * across)) != best.score:
            edges.append(f"the {'smallest' if at == 0 else 'largest'} {name}")
    sentence = f"The best setting lies on the grid's edge, at {' and '.join(edges)}, so a better one may lie beyond it."
    return [Note("edge", sentence)] if edges else []


def level_sigmoids(model: Model) -> list[Note]:
    """Return a warning where held-out f says nothing, so that a machine's probability is the same everywhere."""
    if model.sigmoids is None or model.sigmoids.slope.all():
        return []
    if model.scheme.is_single:
        return [Note("level_sigmoid", even_odds(model))]
    first, *others = np.flatnonzero(model.sigmoids.slope == 0)
    more = f" and {len(others):,} more" * bool(others)
    sentence = (
        f"f says nothing about held-out rows in {model.title_of(model.machines[first])}{more}, so the "
        "probabilities take only the classes' sizes from there."
    )
    return [Note("level_sigmoid", sentence)]


def even_odds(model: Model) -> str:
    """Where P = ½ lies beside the boundary. Empty unless there are two classes and probabilities."""
    if model.sigmoids is None or not model.scheme.is_single:
        return ""
    if (even := model.sigmoids.even_at()) is None:
        return "f says nothing about held-out rows, so every row gets the same probability."
    return f"P = ½ lies at f = {even:.3g}, and the class changes at f = {model.output.threshold:g}."
