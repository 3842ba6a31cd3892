"""`widget`: the playground in a Jupyter notebook."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.api.training import recipe_of
from svmplayground.api.wording import in_keywords, warn_of
from svmplayground.errors import InputError

if TYPE_CHECKING:
    from svmplayground.api.notebook_widget import Playground


def widget(X: ArrayLike | str | None = None, y: ArrayLike | None = None, **options: Any) -> "Playground":
    """Return a live playground on these points, on a sample such as "sample:moons", or on an empty canvas.

    X has two columns, or one in regression. The keywords are those of `fit`. The widget's `X`, `y` and `model`
    follow each edit. It needs the `notebook` extra.
    """
    from svmplayground.api.tables import table_and_recipe
    from svmplayground.formats.playground import why_not_live
    from svmplayground.pipeline.preparing import scene_of_table
    from svmplayground.pipeline.scene_changes import scene_under
    from svmplayground.scene.samples import PREFIX, sample_scene
    from svmplayground.scene.scene import Scene

    try:
        from svmplayground.api.notebook_widget import Playground
    except ModuleNotFoundError as error:
        raise ImportError("widget() needs anywidget: pip install anywidget") from error
    try:
        recipe = recipe_of(options)
        if X is None or isinstance(X, str):
            start = Scene.empty() if X is None else sample_scene(X.removeprefix(PREFIX), recipe.seed)
            scene = scene_under(start, recipe)
        else:
            scene = scene_of_table(*table_and_recipe(X, y, options.get("sample_weight"), recipe))
            warn_of(scene.notes)
    except InputError as error:
        raise in_keywords(error) from None
    if reason := why_not_live(scene):
        raise InputError(f"These points cannot be live: {reason}. show() opens them in the window.")
    frame: Any = X
    labels = frame[y] if isinstance(y, str) and y in getattr(X, "columns", ()) else y
    return Playground(scene, np.asarray(() if labels is None else labels).ravel())
