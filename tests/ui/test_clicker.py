"""A lecture: the lessons by Page Down alone, in either notation, and what stays hidden or true meanwhile."""

import re
from base64 import b64decode

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from svmplayground.lessons.loading import BUNDLED, load_lesson
from svmplayground.lessons.wording import as_text, worded
from svmplayground.scene.edits import move_points
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.formulations.notation import USUAL, WITH_MU, WITHOUT_HALF
from svmplayground.ui.canvas.legend import legend_entries
from svmplayground.ui.speech import spoken
from svmplayground.ui.views import VIEWS
from tests.driver import RIGHT
from tests.paths import ROOT
from tests.ui.lettering import runs


def shown(app):
    return app.window.lesson_card.text.accessibleName()


def at_step(launch, name, number, presenting=False):
    app = launch(f"lesson:{name}")
    app.key(*["F5"] * presenting)
    app.window.player.move(number - 1)
    app.settle()
    return app


def whole(step, text, notation):
    """A pattern for the text with a value in every place."""
    facts = {name: "§" for names in step.facts_used().values() for name in names}
    pieces = (spoken(own.text) if own.is_maths else own.text for own in worded(text, facts, notation))
    return re.escape("".join(pieces)).replace("§", "[^–]+")


def test_page_down_alone_gives_the_whole_course(launch):
    app = launch(f"lesson:{next(iter(BUNDLED))}")
    player = app.window.player
    users = WITHOUT_HALF.switched(with_sigma=True)  # every check must hold in the other notation too
    app.store.show(notation=users)
    app.key("F5")
    for name, title in BUNDLED.items():
        app.wait_until(lambda title=title: player.lesson.title == title)
        for index, step in enumerate(player.lesson.steps):
            app.settle()
            place = f"{name} {index + 1}"
            assert (player.index, player.is_done) == (index, False), place
            assert player.notation == (USUAL if step.about_notation else users), place
            assert re.fullmatch(whole(step, step.text, player.notation), shown(app)), place
            app.key("PgDown")
            app.wait_until(lambda: player.is_done or not step.has_a_task)  # noqa: B023
            app.settle()
            assert re.fullmatch(whole(step, step.then or step.text, player.notation), shown(app)), place
            app.key(*["PgDown"] * (player.index == index))
    app.settle()
    assert app.banner == "That was the last step."


@pytest.mark.parametrize("name", BUNDLED)
def test_no_bundled_text_keeps_the_symbols_of_the_other_notation(name):
    for step in load_lesson(f"lesson:{name}").steps:
        facts = {fact: 1.0 for names in step.facts_used().values() for fact in names}
        for text in (
            () if step.about_notation else (step.text, step.ask, step.then, *step.choices, *step.reasons)
        ):
            assert not re.search(
                "[λ′{|]", re.sub(r"\\\||\{\d\}|\|f\(x\)\|", "", as_text(worded(text, facts, USUAL)))
            )
            assert not re.search("α|½‖w‖", as_text(worded(text, facts, WITHOUT_HALF)))
            assert not re.search("α|‖w‖²|c₀", as_text(worded(text, facts, WITH_MU)))


def test_a_released_lesson_plays_as_released(launch):
    app = launch()
    app.store.choose_sigma(True)
    app.window.open_lesson(str(ROOT / "tests" / "released" / "lesson-1.toml"))
    app.settle()
    assert app.window.player.notation == WITHOUT_HALF
    app.key("PgDown")
    assert (app.window.player.index, app.window.player.notation) == (1, USUAL)
    app.key("Ctrl+W")
    assert app.window.player.notation == USUAL.switched(with_sigma=True)


def test_a_check_compares_in_the_steps_notation_and_the_choice_outlasts_the_lesson(launch):
    app = at_step(launch, "losses", 4)
    app.store.choose_notation("margins")
    for typed, is_done in ((0.21, False), (0.2, True)):
        app.type_into(app.window.model_panel.C.entry, typed)
        app.settle()
        assert app.window.player.is_done == is_done
    assert "C = 0.2 " in shown(app)
    app.press(app.window.lesson_card.leave)
    assert not app.store.display.notation.with_half


def test_sliding_a_support_vector_is_not_the_task_and_a_wrong_deletion_is_no_dead_end(launch):
    app = at_step(launch, "hard-margin", 1)
    scene = app.store.scene
    app.store.edit("Move", lambda data: move_points(data, data.ids[:1], (0, 1), (-2, 2.5)))
    app.settle()
    assert app.store.scene.data is not scene.data
    assert app.window.player.facts["boundary_change"] < 0.001
    assert not app.window.player.is_done
    app.press(app.window.lesson_card.next)
    for place in ((3, 3), (1.5, 2)):
        app.settle()
        assert not app.window.player.is_done
        app.click(place, RIGHT)
    app.settle()
    assert app.window.player.is_done


def test_a_tick_and_its_conclusion_outlast_the_pointer(launch):
    app = at_step(launch, "multiclass", 2)
    for place in ((4.313, 4.137), (8, 3)):
        app.hover(place)
        app.settle()
        assert app.window.player.is_done
        assert shown(app).endswith("Here that is A.")


def test_a_conclusion_goes_when_the_settings_make_it_untrue(launch):
    app = at_step(launch, "soft-margin", 3)
    app.key("PgDown")
    app.settle()
    assert shown(app).startswith("With a small C")
    app.type_into(app.window.model_panel.C.entry, 200_000)
    app.settle()
    assert shown(app).startswith("Each unit of slack costs C. At C = 200000")
    assert app.window.player.is_done


def test_a_conclusion_about_one_point_goes_when_another_is_selected(launch):
    app = at_step(launch, "kkt", 1)
    for row, start in ((1, "This point has α = 0 and y·f = 1.58"), (3, "The SVM gives")):
        app.click(app.store.scene.data.X[row])
        app.settle()
        assert app.window.player.is_done
        assert shown(app).startswith(start)


def test_a_sentence_without_its_value_is_left_out(launch):
    app = at_step(launch, "kkt", 4)
    assert shown(app).endswith("there are 3.")
    app.press(app.window.model_panel.hard)
    app.settle()
    assert shown(app).endswith("its error is. ")


def test_a_question_hides_the_solution_in_every_view_until_it_is_answered(launch):
    app = at_step(launch, "homework", 2)
    for key in VIEWS:
        assert not app.open_view(key).isVisible(), key
        assert app.canvas.picture.fit is None
        assert app.status == "The answer is hidden"
    app.open_view("inspect")
    app.hover((2, 3))
    assert "f" not in app.canvas.readout()
    app.click((3, 3), RIGHT)
    app.click((2, 4))
    assert len(app.store.scene.data) == 3
    app.press(app.window.lesson_card.show_me)
    app.settle()
    entries = app.window.lesson_card.answer.entries
    assert (entries["w"].text(), entries["b"].text()) == ("0.5, 0.5", "−2")
    assert app.window.drawer.view.isVisible()
    assert app.canvas.picture.frame.boundary


def test_leaving_a_question_ends_its_hiding(launch):
    app = at_step(launch, "homework", 1)
    app.press(app.window.lesson_card.leave)
    app.click((0, 0.2))
    assert app.open_view("inspect").isVisible()
    assert len(app.canvas.picture.fit.scene.data) == 61


def test_lines_are_not_judged_before_the_prediction(launch):
    app = at_step(launch, "hyperplane", 2)
    view = app.window.drawer.view
    for is_judged in (False, True):
        assert [line.banded for line in view.overlay.drawing.shown] == [is_judged] * 3
        assert view.guess.isVisible() == is_judged
        app.press(app.window.lesson_card.choices[1])
        app.settle()


def test_a_stray_click_in_a_lecture_adds_nothing_and_a_slip_can_be_undone(launch):
    app = at_step(launch, "geometry", 2, presenting=True)
    before, card = app.store.scene.data, app.window.lesson_card
    app.click((-1, -3))
    app.settle()
    assert app.store.scene.data is before
    assert not card.undo.isVisible()
    app.click((0.5, 2), RIGHT)
    app.settle()
    app.press(card.undo)
    assert app.store.scene.data is before


def test_one_slider_leaves_the_canvas_the_whole_width(launch):
    app = at_step(launch, "soft-margin", 1, presenting=True)
    assert app.window.model_panel.C.isVisible()
    assert app.canvas.width() == app.window.width()
    assert app.window.model_panel.height() < 0.1 * app.window.height()


def test_maths_is_typeset_and_the_rest_stays_text(launch, tmp_path):
    text = r"<b>x</b> $\frac{1}{2}$ and $\frac{$"
    (tmp_path / "mine.toml").write_text(f"version = 2\ntitle = 't'\n[[step]]\ntext = '{text}'")
    app = launch(str(tmp_path / "mine.toml"))
    app.settle()
    markup = app.window.lesson_card.text.text()
    assert re.fullmatch(r"<span>&lt;b&gt;x&lt;/b&gt; <img [^>]*> and \\frac\{</span>", markup)


def test_a_question_states_its_problem_and_keeps_to_it(launch):
    app = at_step(launch, "homework", 2)
    card, before = app.window.lesson_card, app.store.scene
    assert card.hint.accessibleName() == "Linear kernel, a hard margin, and y = +1 for class 1."
    app.press(card.more)
    app.settle()
    for change in (
        lambda: app.press(app.window.model_panel.hard),
        lambda: app.store.apply(sample_scene("moons"), "Sample"),
    ):
        change()
        app.settle()
        assert app.store.scene.asks_the_same(before)
        assert "until the question is answered" in app.banner
    app.press(card.show_me)
    app.press(app.window.model_panel.hard)
    app.settle()
    assert not app.store.scene.params.hard_margin


def test_next_leads_on_to_the_next_lesson_and_a_lecture_names_the_classes(launch):
    app = at_step(launch, "geometry", 4, presenting=True)
    assert [entry.label for entry in legend_entries(app.canvas.picture, {})][-2:] == ["A", "B"]
    assert app.window.lesson_card.next.text() == "Next lesson"
    app.press(app.window.lesson_card.next)
    app.wait_until(lambda: app.window.player.lesson.title == "The hard margin")
    assert app.window.lesson_card.next.text() == "Next"


@pytest.mark.parametrize(("name", "number"), [("geometry", 1), ("smo", 2), ("hard-margin", 3)])
def test_what_a_view_writes_on_the_canvas_covers_no_point_and_no_number(launch, name, number):
    app = at_step(launch, name, number, presenting=True)
    for keys in ((), ("PgDown",)):
        app.key(*keys)
        app.settle()
        picture = app.canvas.picture
        written = [run for run in runs(app.canvas) if picture.viewport.rect.contains(run.box)]
        reach = picture.marker_radius
        points = [QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in picture.pixels.tolist()]
        tags = [run for run in written if not run.text.isdigit()]
        for tag in tags:
            others = points + [run.box for run in written if run is not tag]
            assert not any(tag.box.intersects(other) for other in others), tag.text
    assert tags


@pytest.mark.parametrize(
    ("latex", "least"), [("H", 24), (r"\frac{H}{2}", 24), ("{}_H", 16), ("{}^{{}^H}", 16)]
)
def test_the_cards_maths_is_large_enough_for_the_room(launch, tmp_path, latex, least):
    (tmp_path / "mine.toml").write_text(f"version = 2\ntitle = 't'\n[[step]]\ntext = '${latex}$'")
    app = launch(str(tmp_path / "mine.toml"))
    app.key("F5")
    app.window.showNormal()
    app.window.resize(1920, 1080)
    app.settle()
    image = QImage.fromData(b64decode(re.search('base64,([^"]+)', app.window.lesson_card.text.text())[1]))
    inked = "".join(
        " #"[any(image.pixelColor(x, y).alpha() > 100 for x in range(image.width()))]
        for y in range(image.height())
    )
    assert len(inked.split()[0]) >= round(0.657 * least)  # the height of a capital in STIX Two
