"""What the gallery offers. Listing it reads no file: that is left to the worker that makes the pictures."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.formats.scene_file import is_scene, read_scene
from svmplayground.lessons.loading import BUNDLED, COURSES, PREFIX, load_lesson
from svmplayground.phrases import counted
from svmplayground.scene.samples import TITLES, sample_under
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.files.autosave import Autosave
from svmplayground.ui.files.drafts import Choices, make_draft
from svmplayground.ui.files.opening import Opener
from svmplayground.ui.files.saving import Recent
from svmplayground.ui.files.sources import TableInput, is_lesson
from svmplayground.ui.store import Store

MOST_BYTES = 2_000_000  # of a file that is read only to be pictured
_GUESSING_VIEWS = ("line", "check")


class Subject(NamedTuple):
    """What a card's picture is of."""

    scene: Scene
    note: str = ""  # for a card that has none
    solved: bool = True


class NoPicture(Exception):
    """Says why, in the few words that a card has room for."""


class Card(NamedTuple):
    title: str
    subject: Callable[[Progress], Subject]  # for a worker
    open: Callable[[], object]
    note: str = ""


class Shelf(NamedTuple):
    title: str
    about: str
    cards: list[Card]


def shelves(store: Store, opener: Opener, recent: Recent, autosave: Autosave) -> dict[str, Shelf]:
    lessons = [
        Card(f"{place}. {title}", partial(_lesson, PREFIX + name), partial(opener.open_lesson, PREFIX + name))
        for place, (name, title) in enumerate((BUNDLED | COURSES).items(), 1)
    ]
    samples = [
        Card(title, partial(_sample, name, store.scene.params), partial(opener.open_sample, name))
        for name, title in TITLES.items()
    ]
    files = [
        Card(path.name, partial(_file, path), partial(opener.open_path, path), str(path.parent))
        for path in recent.paths()
    ]
    autosaved = [
        Card(name, partial(_file, path), partial(opener.recover, path), f"Autosaved {when:%d %b %H:%M}")
        for path, name, when in autosave.earlier_work()
    ]
    return {
        "lessons": Shelf(
            "Lessons", "A short course. Your own work comes back when you leave a lesson.", lessons
        ),
        "samples": Shelf(
            "Samples", "Ready-made data. Each is shown, and opens, with the kernel that you have.", samples
        ),
        "recent": Shelf(
            "Recent", "Files that you opened or saved, then work that was autosaved.", files + autosaved
        ),
    }


def _lesson(source: str, progress: Progress) -> Subject:
    """The step with most points. Its solution is left out where the student is asked to find it."""
    steps = load_lesson(source, progress).steps
    step = max(steps, key=lambda step: len(step.scene.data))
    is_asked_for = step.question is not None or step.view in _GUESSING_VIEWS
    return Subject(step.scene, counted(len(steps), "step"), solved=not is_asked_for)


def _sample(name: str, now: Params, _: Progress) -> Subject:
    scene = sample_under(name, now)
    kind = (
        f"{len(scene.data.class_names)} classes" if scene.params.task.has_classes else scene.params.task.title
    )
    return Subject(scene, f"{kind}, {counted(scene.n_inputs, 'feature')}")


def _file(path: Path, progress: Progress) -> Subject:
    try:
        if not path.is_file():
            raise NoPicture("Moved or deleted")
        if (size := path.stat().st_size) > MOST_BYTES:
            raise NoPicture(f"{size / 1e6:,.0f} MB: too large to picture")
        if is_scene(path):
            return Subject(read_scene(path, progress))
        if is_lesson(path):
            return _lesson(str(path), progress)
        draft = make_draft(TableInput.file(path), Choices(), None, progress)
    except (OSError, InputError):
        raise NoPicture("Cannot be read") from None
    if draft.scene is None:
        raise NoPicture("Open it to say how it is read")
    return Subject(draft.scene)
