"""The playground of a web page: which scenes it serves, its script, and the page that holds it alone."""

import json
import re
from base64 import b64encode
from dataclasses import replace
from functools import cache

from svmplayground.assets import resource
from svmplayground.formats.scene_file import scene_bytes
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Style
from svmplayground.svm.kernels import KERNELS
from svmplayground.svm.kernels.typed import TYPED

MOST_POINTS, MOST_CLASSES = 2000, 10
PICTURE_SIZE = (900, 600)  # of a scene that the page cannot serve

_IMPORT = re.compile(r'^import .* from "\./(\w+)\.js";\n', re.MULTILINE)


def why_not_live(scene: Scene) -> str:
    """Return what the page lacks for this scene, as a clause. It is empty where the page serves it."""
    data, params = scene.data, scene.params
    is_plain = (
        data.n_features == 2 and not scene.encoder.columns and not any(own.is_moment for own in data.readings)
    )
    lacks = {
        "takes two columns of plain numbers": not is_plain or scene.target not in (None, scene.view.axes[-1]),
        f"takes up to {MOST_POINTS:,} points": len(data) > MOST_POINTS,
        f"takes up to {MOST_CLASSES} classes": len(data.class_names) > MOST_CLASSES,
        "has only the four built-in kernels": params.kernel_kind.compiled_kind is None
        or params.kernel not in KERNELS,
        "has only C and the hinge loss for classes": params.task.has_truth
        and (params.nu is not None or params.loss != "hinge"),
        "has no weights": data.weights is not None or params.class_weight != "none",
        "has no test points": bool(data.held_out.any()),
        "has no threshold": bool(params.threshold),
    }
    return next((f"the page {lack}" for lack, is_met in lacks.items() if is_met), "")


def scene_text(scene: Scene) -> str:
    """Return the scene for the page, with nothing of its file but the two columns and the classes."""
    bare = replace(
        scene, data=replace(scene.data, origin=None, readings=()), notes=(), style=Style(), tuned=None
    )
    saved = json.loads(scene_bytes(bare))
    saved["params"] = {name: value for name, value in saved["params"].items() if name not in TYPED}
    # Without a "<", no text can end its script element.
    return json.dumps(saved, separators=(",", ":")).replace("<", "\\u003c")


@cache
def playground_script() -> str:
    """Return the script that defines <svm-playground>. Its modules are joined here, so that nobody needs Node."""
    given = {
        "LAYOUT": json.loads(_part("engine.json"))["layout"],
        "ENGINE_BASE64": b64encode(resource("playground", "engine.wasm.gz").read_bytes()).decode(),
    }
    worker = _joined("worker", given)
    return _joined(
        "element", {"LAYOUT": given["LAYOUT"], "STYLE": _part("playground.css"), "WORKER_SOURCE": worker}
    )


def widget_module() -> str:
    return f"{playground_script()}\n{_part('widget.js')}\nexport default {{ render }};\n"


def embedded_bytes(scene: Scene, picture: bytes = b"") -> bytes:
    """Return a page that the playground fills. A scene that it cannot serve needs its `picture`, a PNG."""
    from svmplayground.formats.web import data_url, filled, policy_for

    script = "" if picture else playground_script()
    return filled(
        "embed.html",
        title=scene.title,
        scene="" if picture else scene_text(scene),
        script=script,
        policy=policy_for(script),
        picture=picture and data_url(picture, ".png"),
        why_not=why_not_live(scene),
    )


def _part(name: str) -> str:
    return resource("playground", name).read_text(encoding="utf-8")


def _joined(module: str, given: dict[str, object]) -> str:
    """Each module comes once, after those that it imports."""
    bodies = {"given": "".join(f"const {name} = {json.dumps(value)};\n" for name, value in given.items())}

    def take(name: str) -> None:
        source = _part(f"{name}.js")
        for needed in _IMPORT.findall(source):
            if needed not in bodies:
                take(needed)
        bodies[name] = re.sub(r"^export ", "", _IMPORT.sub("", source), flags=re.MULTILINE)

    take(module)
    return f'(() => {{\n"use strict";\n{"".join(bodies.values())}}})();'
