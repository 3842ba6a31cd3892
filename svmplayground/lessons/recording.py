"""What was done on the canvas, as a step's tables: its scene, or its `perform`."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from svmplayground.errors import InputError
from svmplayground.lessons.lesson import Table
from svmplayground.lessons.scenes import scene_tables
from svmplayground.lessons.wording import spelt
from svmplayground.scene.scene import Scene

_OF_POINTS = ("move", "shift", "delete", "add", "select")
_LONG = 15  # characters


def captured(scene: Scene) -> Table:
    """Its tables, in which a clicked place is cut from 17 digits to about 5."""
    tables = scene_tables(scene)
    if rows := tables["data"].get("points"):
        spans, width = np.ptp(scene.data.X, axis=0), scene.data.n_features
        tables["data"]["points"] = [_tidy(row[:width], spans) + row[width:] for row in rows]
    return tables


def recorded(perform: Table, start: Scene, now: Scene, selection: Iterable[int]) -> Table:
    """`perform`, with the points, settings and selection that lead from `start` to `now`."""
    same_columns = (now.view.axes, now.columns) == (start.view.axes, start.columns)
    if now.document is not start.document or not same_columns:
        raise InputError("Page Down edits the step's own points. Other data or columns need a new step.")
    before = start.params.plain_values()
    settings = {name: value for name, value in now.params.plain_values().items() if value != before.get(name)}
    rows = start.data.rows_of(np.array(list(selection), dtype=np.int64))
    changes = {"settings": settings, **_edits(start, now), "select": (rows[rows >= 0] + 1).tolist()}
    return _filled(perform | dict.fromkeys(_OF_POINTS) | changes)


def renumbered(perform: Table, before: Scene, after: Scene) -> Table:
    """For the same points, once the step's scene has been edited. Those that are gone are left out."""
    if after.document is not before.document:
        return _filled(perform | dict.fromkeys(_OF_POINTS))
    numbers = {
        old: int(row) + 1 for old, row in enumerate(after.data.rows_of(before.data.ids), 1) if row >= 0
    }
    kept: Table = {
        key: [numbers[old] for old in perform.get(key, ()) if old in numbers] for key in ("delete", "select")
    }
    kept["move"] = [[numbers[old], x, y] for old, x, y in perform.get("move", ()) if old in numbers]
    return _filled(perform | kept)


def described(perform: Table) -> str:
    """As in "Sets C to 0.05, adds 2 points." Empty if it does nothing."""
    presets = perform.get("settings", {}) | perform.get("view_options", {}) | perform.get("display", {})
    deeds = [f"sets {name}{_to(value)}" for name, value in presets.items()]
    for key in ("move", "delete", "add", "select"):
        if count := len(perform.get(key, ())):
            deeds.append(f"{key}s {count:,} point{'s' * (count > 1)}")
    deeds += ["shifts all the points"] * ("shift" in perform) + ["points at a place"] * (
        "point_at" in perform
    )
    sentence = ", ".join(deeds)
    return sentence and f"{sentence[0].upper()}{sentence[1:]}."


def _to(value: Any) -> str:
    return "" if isinstance(value, dict | list) else f" to {spelt(value)}"


def _filled(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def _tidy(place: Iterable[float], spans: Iterable[float]) -> list[float]:
    """Numbers that are short already may have been typed, and stay as they are."""
    return [
        x if len(repr(x)) < _LONG else round(x, 4 - math.floor(math.log10(span or 1)))
        for x, span in zip(place, spans, strict=True)
    ]


def _edits(start: Scene, now: Scene) -> Table:
    """A point that has changed its class is deleted and added."""
    rows = now.data.rows_of(start.data.ids)
    kept = np.flatnonzero(rows >= 0)
    kept = kept[now.data.y[rows[kept]] == start.data.y[kept]]
    places = now.shown()
    steps = places[rows[kept]] - start.shown(kept)
    moved = kept[steps.any(axis=1)]
    added = np.setdiff1d(np.arange(len(now.data)), rows[kept])
    spans = np.ptp(places, axis=0) if len(places) else ()
    edits: Table = {
        "delete": (np.setdiff1d(np.arange(len(start.data)), kept) + 1).tolist(),
        "add": [
            [*_tidy(places[row].tolist(), spans), now.data.class_names[now.data.y[row]]] for row in added
        ],
    }
    if len(moved) == len(kept) > 1 and np.allclose(steps, steps[0], rtol=1e-9, atol=0):
        return edits | {"shift": _tidy(steps[0].tolist(), spans)}
    return edits | {"move": [[int(row) + 1, *_tidy(places[rows[row]].tolist(), spans)] for row in moved]}
