"""Takes the window's own player through each step, and keeps what it shows: before, after and along the slider."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QSize

from svmplayground.errors import InputError
from svmplayground.formats.report.page import picture_suffix
from svmplayground.lessons.facts import Situation, Start
from svmplayground.lessons.glossary import explained_terms
from svmplayground.lessons.handout.content import Chapter, Figure, Moment, Order, Veil, Wording, Words
from svmplayground.lessons.handout.live import why_watched
from svmplayground.lessons.homework.variants import graded_steps
from svmplayground.lessons.lesson import NOTHING_HIDDEN, SOLUTION_HIDDEN, Slider, Step
from svmplayground.lessons.marking import Marker
from svmplayground.lessons.wording import Facts, Piece, as_text, facts_named, worded
from svmplayground.phrases import number
from svmplayground.scene.scene import Scene
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.figures.studio import Studio
from svmplayground.ui.render import composed, picture_bytes, places_in
from svmplayground.ui.speech import described
from svmplayground.ui.store import Display
from svmplayground.ui.teaching.live import check_views
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.views import VIEWS, view_class

_CANVAS, _BITMAP, _PAGE = (530, 440), (1272, 1056), QSize(460, 480)
_STOPS, _BLANK = 9, "______"
_LABELS = {
    "C": "C = {C}",
    "gamma": "{γ = {gamma}|σ = {sigma}}",
    "degree": "degree {degree}",
    "coef0": "c₀ = {coef0}",
    "nu": "ν = {nu}",
    "epsilon": "ε = {epsilon}",
}
_COUNTS = "Support vectors: {support_vectors}. "
_OF_CLASSES = "Errors: {errors}. Margin: {margin}."


class Rehearsal:
    def __init__(self, order: Order, progress: Progress) -> None:
        lesson, _, notation, self._is_graded = order
        self._progress, self._reached = progress, 0.0
        display = Display(notation=notation)
        self._studio = studio = Studio(Scene.empty(), display, self._pause, _PAGE)
        self._store, self._player = studio.store, Player(studio.store, studio.drawer, studio)
        self._lesson = lesson
        self._total = sum(2 + _STOPS * bool(step.slider) for step in lesson.steps)

    def discard(self) -> None:
        self._studio.discard()

    def chapters(self) -> Iterator[Chapter]:
        check_views(self._lesson, self._studio.drawer)
        self._lesson = replace(self._lesson, steps=tuple(map(_at_rest, self._lesson.steps)))
        numbers = graded_steps(self._lesson) if self._is_graded else range(1, len(self._lesson.steps) + 1)
        for index in (own - 1 for own in numbers):
            try:
                yield self._worded_as_it_works(self._chapter(index))
            except InputError as error:
                raise InputError(
                    f"{self._lesson.source or self._lesson.title}: step {index + 1}: {error}"
                ) from None

    def _chapter(self, index: int) -> Chapter:
        step, player = self._lesson.steps[index], self._player
        marker = Marker.of(step.question, step.scene, self._pause) if step.question else None
        player.start(self._lesson, index)
        before, notation = self._moment(works=not step.done), player.notation
        before = before._replace(conclusion=())  # even where its checks hold from the start
        veil = self._veil(index, before)
        if self._is_graded:
            return Chapter(index + 1, step, notation, veil.moment if veil else before, None)
        after = self._performed(step, before)
        chapter = Chapter(index + 1, step, notation, before, after, marker=marker, veil=veil)
        if len(step.scene.data) and not (step.question or veil or why_watched(step)):
            return replace(chapter, is_live=True)
        if step.slider and _can_slide(step, step.slider.setting):
            if not step.wants_an_answer:
                player.start(self._lesson, index)
            return self._with_slider(chapter, step.slider)
        if after and after.figures != before.figures and step.hide == NOTHING_HIDDEN:
            after = after._replace(label="After")
            before = before._replace(label="Before")
            return replace(chapter, before=before, after=after, stops=(before, after), goal=1)
        return chapter

    @staticmethod
    def _worded_as_it_works(chapter: Chapter) -> Chapter:
        """A task that needs the window is quoted, so that the page asks for nothing that it cannot do."""
        if chapter.is_live or chapter.step.wants_an_answer or not chapter.step.done:
            return chapter
        lead = (
            "Press Show me to watch this task" if chapter.after else "This task needs SVM Playground itself"
        )

        def quoting(moment: Moment) -> Moment:
            ask = [Piece(f"{lead}: “"), *moment.wording.ask, Piece("”")]
            return moment._replace(wording=moment.wording._replace(ask=ask))

        return replace(
            chapter,
            is_watched=True,
            before=quoting(chapter.before),
            after=chapter.after and quoting(chapter.after),
            stops=tuple(map(quoting, chapter.stops)),
            veil=chapter.veil and chapter.veil._replace(moment=quoting(chapter.veil.moment)),
        )

    def _performed(self, step: Step, before: Moment) -> Moment | None:
        player = self._player
        if step.performs_something or step.wants_an_answer or not step.done:
            player.perform()
        after = self._moment()._replace(wording=before.wording)
        if not after.conclusion:
            # Nobody is there to meet its checks, so it says only what needs no live value.
            after = after._replace(conclusion=worded(step.then, {}, player.notation, step.macros))
        return after if step.wants_an_answer or after.conclusion or after.figures != before.figures else None

    def _with_slider(self, chapter: Chapter, slider: Slider) -> Chapter:
        """It takes in the step's own values, in place of any stop that is next to one."""
        step, stops = chapter.step, {}
        own = [_value(scene, slider.setting) for scene in (step.scene, step.performance.scene)]
        spread = slider.values(_STOPS)
        nearest = {min(spread, key=lambda each: abs(each - value)) for value in own if value <= slider.high}
        for value in sorted({*own, *spread} - (nearest - {*own, spread[0], spread[-1]})):
            try:
                self._store.apply(self._store.scene.with_params(**{slider.setting: value}), "Slide")
                moment = self._moment()
            except InputError:  # such as a ν that these classes do not allow
                if value in own:
                    raise
                continue
            stops[value] = moment._replace(
                wording=chapter.before.wording._replace(text=moment.wording.text),
                conclusion=moment.conclusion if step.done and not step.wants_an_answer else (),
                label=self._said(_LABELS[slider.setting]),
                caption=self._caption(),
            )
        if len({stop.figures for stop in stops.values()}) < 2:  # its view sets the value itself
            return chapter
        (start, goal), (first, last) = map(list(stops).index, own), map(stops.__getitem__, own)
        before = chapter.before._replace(
            label=first.label, caption=first.caption * (not step.wants_an_answer)
        )
        after = chapter.after and chapter.after._replace(label=last.label, caption=last.caption)
        return replace(chapter, before=before, after=after, stops=(*stops.values(),), start=start, goal=goal)

    def _veil(self, index: int, before: Moment) -> Veil | None:
        """On paper, or after a skip, the next step about the same problem must not show its solution."""
        steps, store, player = self._lesson.steps, self._store, self._player
        step = steps[index]
        others = [at for at in range(len(steps) if self._is_graded else index) if at != index]
        asked = [
            at for at in others if steps[at].hide == SOLUTION_HIDDEN and steps[at].poses_the_problem_of(step)
        ]
        if not asked:
            return None
        names = set().union(*step.facts_used().values())
        known = Situation(
            Start(store.scene), store.scene, None, store.selection, None, store.display.notation.with_half
        )
        blanks = {
            name: _BLANK if (value := known.read([name]).get(name)) is None else value for name in names
        }
        store.show(hide_model=True)
        self._studio.drawer.open(None)
        moment = self._moment()._replace(wording=self._wording(blanks), conclusion=())
        player.start(self._lesson, index)
        self._studio.settle()
        return None if moment == before else Veil(asked[-1], moment)

    def _moment(self, works: bool = True) -> Moment:
        player, studio = self._player, self._studio
        studio.settle()
        if works and (view := studio.drawer.view) and studio.drawer.key and not view.shows_times:
            studio.work_out(studio.drawer.key)
        self._reached = min(1.0, self._reached + 1 / self._total)
        assert player.progress
        conclusion: Words = ()
        if player.progress.conclusion:
            conclusion = explained_terms(player.worded(player.progress.step.then), player.notation)
        return Moment(self._wording(player.facts), self._figures(), conclusion)

    def _wording(self, facts: Facts) -> Wording:
        step, notation = self._player.step, self._player.notation
        assert step
        text, ask, *choices = (
            worded(each, facts, notation, step.macros) for each in (step.text, step.ask, *step.choices)
        )
        reasons = (worded(step.reason_against(at), facts, notation) for at in range(len(choices)))
        return Wording(explained_terms(text, notation), ask, tuple(choices), tuple(reasons))

    def _figures(self) -> tuple[Figure, ...]:
        studio, step, figures = self._studio, self._player.step, []
        assert step
        if studio.shows_the_canvas and len(self._store.scene.data):
            size = _CANVAS if (suffix := picture_suffix(step.scene)) == ".svg" else _BITMAP
            picture = composed(studio.canvas.picture, size, self._pause)
            content = picture_bytes(picture, size, suffix, studio.canvas.overlays)
            title = described(picture.scene, None if self._store.hides_model else picture.fit)
            figures.append(
                Figure(content, suffix, _CANVAS, title, places_in(picture, size) if step.question else ())
            )
        view, key = studio.drawer.view, studio.drawer.key
        if view and key and not view.shows_times and (step.panel or not studio.shows_the_canvas):
            with suppress(InputError):  # it is withheld, does not apply, or has only controls
                sheet = studio.drawer.sheet(canvas=False)
                size = math.ceil(sheet.size.width()), math.ceil(sheet.size.height())
                figures.append(Figure(sheet.file_content(".svg"), ".svg", size, VIEWS[key].title))
        return tuple(figures)

    def _caption(self) -> str:
        fit = self._store.fit
        if self._store.hides_model or (fit and not fit.converged):
            return ""
        return self._said(_COUNTS + _OF_CLASSES * (self._store.scene.params.task.has_classes)).strip()

    def _said(self, text: str) -> str:
        store, scene = self._store, self._store.scene
        now = Situation(
            Start(scene), scene, store.fit, store.selection, None, store.display.notation.with_half
        )
        settings = {name: number(_value(scene, name)) for name in ("nu", "epsilon") if f"{{{name}}}" in text}
        return as_text(worded(text, now.read(facts_named(text)) | settings, self._player.notation))

    def _pause(self) -> None:
        self._progress(self._reached)


def _can_slide(step: Step, setting: str) -> bool:
    """No slider leads from one task to another, and only a regression has an ε."""
    task = step.scene.params.task
    return task == step.performance.scene.params.task and (setting != "epsilon" or task.has_target)


def _value(scene: Scene, setting: str) -> float:
    if setting == "epsilon":
        return scene.problem.epsilon
    return float(scene.params.offset if setting == "coef0" else getattr(scene.params, setting) or 0.5)


def _at_rest(step: Step) -> Step:
    if step.view is None:
        return step
    at_rest = view_class(step.view).at_rest
    performance = replace(step.performance, view_options=at_rest(step.performance.view_options))
    return replace(step, view_options=at_rest(step.view_options), performance=performance)
