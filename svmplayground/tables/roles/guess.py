"""Gives each column of a table its role, from what the user chose and from guesses for the rest."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import counted, listed, quoted
from svmplayground.scene.cells import SPARE_ROLES, Role
from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.models.tasks import CLASSIFY, REGRESS, Task
from svmplayground.tables.cells.words import is_label_name
from svmplayground.tables.columns.table import Column, Table
from svmplayground.tables.roles.apart import Way
from svmplayground.tables.roles.classes import too_many_classes
from svmplayground.tables.roles.features import (
    chosen_features,
    columns_of_words,
    default_carried,
    default_features,
    notes_on_defaults,
    notes_on_features,
    require_weights,
    with_columns_hidden,
)
from svmplayground.tables.roles.label import (
    guess_label,
    guess_target,
    is_announced,
    is_at_edge,
    is_measurement,
    is_unannounced,
    label_candidates,
    plain_target,
)
from svmplayground.tables.roles.lookup import find_column

_CHOOSE_LABEL = Remedy("Choose the label", {"label": ASK})
_FIND_OUTLIERS = Remedy("Or find odd rows, which needs no label", {"task": "outliers"})

Wanted = int | str  # a column's index, or what the user typed: its name, or its number from 1


class Roles(NamedTuple):
    task: Task
    label: int | None  # for outliers it is only carried along
    of_columns: tuple[Role, ...]
    features: list[int]  # in the order in which they were chosen
    notes: list[Note]
    apart: Way | None = None
    words: frozenset[int] = frozenset()  # the columns that are prose


def guess_label_and_task(
    table: Table, label: Wanted | None, task: Task | None, weights: Wanted | None = None
) -> tuple[int | None, Task]:
    """The task follows the label. Raises InputError where the user has to choose one."""
    if label is not None:
        at = find_column(table, label)
        return at, task or _task_of(table.columns[at])
    if weights is not None:
        table = with_columns_hidden(table, {find_column(table, weights)})
    if task and task.has_target:
        return guess_target(table), task
    found, target = guess_label(table), None if task else plain_target(table)
    is_doubtful = found is None or is_unannounced(table, found)
    if task and not task.has_truth:
        return None if is_doubtful else found, task
    if target is not None and (found is None or (is_doubtful and is_at_edge(table, target))):
        return target, REGRESS
    if found is None:
        raise _no_clear_label(table)
    return found, task or _task_of(table.columns[found])


def guess_roles(
    table: Table,
    label: int | None,
    task: Task,
    features: Sequence[Wanted] | str | None = None,
    weights: Wanted | None = None,
    text: str = "encode",
    chosen: Mapping[int, Role] | None = None,
    apart: Way | None = None,
    words: Sequence[Wanted] | str | None = None,
) -> Roles:
    """Give each column a role. `chosen` has the roles of single columns, which overrule the guesses."""
    chosen = {at: role for at, role in (chosen or {}).items() if at != label or not task.has_truth}
    weights = next((at for at, role in chosen.items() if role is Role.WEIGHT), weights)
    weights_at = None if weights is None else _find_weights(table, weights, label)
    prose = columns_of_words(table, words, label)
    if features is None:
        guessed = [at for at in default_features(table, label, text, prose) if at != weights_at]
        guessed += [] if words is None else prose
        wanted = sorted({*guessed, *chosen} - {at for at, role in chosen.items() if role is not Role.FEATURE})
        notes = notes_on_defaults(table, {label, weights_at, *wanted, *chosen}, wanted)
    else:
        wanted, notes = chosen_features(table, features, label if task.has_truth else None, weights_at), []
    roles = dict.fromkeys(default_carried(table), Role.CARRIED)
    if label is not None:
        roles[label] = Role.LABEL if task.has_truth else Role.CARRIED
    roles |= {**chosen, **dict.fromkeys(wanted, Role.FEATURE)}
    if weights_at is not None:
        roles[weights_at] = Role.WEIGHT
    if unused := [
        quoted(table.columns[at].name)
        for at in sorted(chosen)
        if roles[at] in SPARE_ROLES and ("groups", at) != apart
    ]:
        notes.insert(0, Note("left_out_columns", f"Not used as features: {listed(unused, 20)}."))
    of_columns = tuple(roles.get(at, Role.IGNORED) for at in range(len(table.columns)))
    return Roles(
        task,
        label,
        of_columns,
        wanted,
        notes + notes_on_features(table, [at for at in wanted if at not in prose]),
        apart,
        prose,
    )


def doubts_about_label(table: Table, roles: Roles) -> list[Note]:
    """Say what was guessed, where the user named no label."""
    label, task = roles.label, roles.task
    if label is None:
        if (likely := guess_label(table)) is None or likely not in roles.features:
            return []
        sentence = f"Column {quoted(table.columns[likely].name)} looks like a label, but is trained on."
        return [
            Note("guessed_label", sentence, Remedy("To carry it along, make it the label", {"label": ASK}))
        ]
    name = quoted(table.columns[label].name)
    if not task.has_truth:
        is_carried = roles.of_columns[label] is Role.CARRIED
        return (
            [Note("guessed_label", f"Column {name} is a label, so it is only carried along.")]
            if is_carried
            else []
        )
    if is_announced(table, label) if task.has_target else not is_unannounced(table, label):
        return []
    sentence = f"Took column {name} as the {task.label_title.lower()}, which is a guess."
    return [Note("guessed_label", sentence, Remedy("You can choose another", {"label": ASK}))]


def _task_of(label: Column) -> Task:
    return REGRESS if is_measurement(label) else CLASSIFY


def _no_clear_label(table: Table) -> InputError:
    if table.format == "libsvm":
        return InputError(f"{table.source}: The rows have no labels.")
    if len(table.columns) == 1:
        sentence = f"{table.source}: Found only one column, but a feature and a label are needed."
        return InputError(sentence, _FIND_OUTLIERS._replace(label="You can find odd rows without a label"))
    for column in table.columns:
        if is_label_name(column.name) and len(column.frequencies) > MAX_CLASSES:
            return too_many_classes(column, len(column.frequencies)).at(table.source)
    candidates = [table.columns[index] for index in label_candidates(table)]
    if candidates and table.columns[-1] not in candidates and is_measurement(table.columns[-1]):
        candidates.insert(0, table.columns[-1])  # for regression
    shown = candidates or [column for column in table.columns if column.name]
    options = [f"{quoted(own.name)} ({counted(len(own.frequencies), 'value')})" for own in shown]
    sentence = (
        f"No column is clearly the label. {'Candidates' if candidates else 'Columns'}: {listed(options, 12)}."
    )
    return InputError(f"{table.source}: {sentence}", _CHOOSE_LABEL, *[] if candidates else [_FIND_OUTLIERS])


def _find_weights(table: Table, wanted: Wanted, label: int | None) -> int:
    index = find_column(table, wanted)
    column = table.columns[index]
    if index in (label, table.fixed_label):
        raise InputError(
            f"{table.source}: Column {quoted(column.name)} is the label, so it cannot be the weights."
        )
    require_weights(table, column)
    return index
