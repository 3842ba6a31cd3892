"""Symbols, macros, steps from other lessons, comments, remarks for the author, and hints."""

import re
import tomllib

import pytest

from svmplayground.errors import InputError
from svmplayground.lessons.draft import Draft
from svmplayground.lessons.glossary import explained_terms
from svmplayground.lessons.loading import BUNDLED, COURSES, load_document, load_lesson
from svmplayground.lessons.marking import Marker
from svmplayground.lessons.review import review
from svmplayground.lessons.wording import Piece, as_text, worded
from svmplayground.lessons.writing import lesson_bytes
from svmplayground.svm.formulations.notation import USUAL, WITH_MU, WITHOUT_HALF

HEAD = 'version = 3\ntitle = "T"\n'
THREE = 'data.points = [[3, 3, 1], [4, 3, 1], [1, 1, -1]]\nsettings = { kernel = "linear", C = inf }\n'


@pytest.fixture
def written(tmp_path):
    def write(text, name="mine.toml"):
        (tmp_path / name).write_text(text, "utf-8")
        return str(tmp_path / name)

    return write


def saved(draft, is_in_its_folder=True):
    return lesson_bytes(draft.file_document(is_in_its_folder)).decode()


def test_letters_follow_the_notation_and_maths_may_stand_in_round_brackets():
    text = r"{α}, {μ}, {n}, {z}, {‖w‖²}, {c₀}: \( \frac{α}{n} \)"
    assert as_text(worded(text, {}, USUAL)) == r"α, μ, n, z, ‖w‖², c₀: \frac{α}{n}"
    assert worded(text, {}, WITH_MU) == [Piece("μ, λ, l, y, wᵀw, a: "), Piece(r"\frac{α}{n}", True)]


def test_a_version_2_text_keeps_its_meaning(written):
    (step,) = load_lesson(
        written('version = 2\ntitle = "T"\n[[step]]\ntext = "{α} {α|λ} {C|C′} {2C|2C′}"')
    ).steps
    assert [as_text(worded(step.text, {}, own)) for own in (USUAL, WITHOUT_HALF)] == [
        "{α} α C 2C",
        "{α} λ C 2C",
    ]


def test_steps_come_from_other_lessons_with_their_points_and_macros(written):
    written(
        HEAD + f"macros = '\\def\\w{{w}}'\n[[step]]\n{THREE}text = 'One'\n[[step]]\ntext = '$\\w$'",
        "other.toml",
    )
    steps = '[[step]]\nfrom = "other.toml"\nsteps = [2]\n[[step]]\nfrom = "lesson:kkt" # all\n[[step]]\ntext = "End"'
    lesson, document = load_document(written(HEAD + 'symbols = { alpha = "β" }\n' + steps))
    assert [len(step.scene.data) for step in lesson.steps] == [3, 14, 14, 14, 14, 14]
    assert {step.shown_in(WITH_MU).alpha for step in lesson.steps} == {"β"}
    assert not review(lesson)
    draft = Draft.of(document)
    assert saved(draft).count("# all") == saved(draft.at(1).changed(text="Mine")).count("# all") == 1
    sources = [
        [step.get("from") for step in tomllib.loads(text)["step"]]
        for text in (saved(draft), saved(draft, False), saved(draft.at(1).changed(text="Mine")))
    ]
    assert sources == [
        ["other.toml", "lesson:kkt", None],
        [None, "lesson:kkt", None],
        ["other.toml", None, *["lesson:kkt"] * 3, None],
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('[[step]]\nfrom = "mine.toml"', "step 1.from: lessons take steps from each other in a circle"),
        ('[[step]]\nfrom = "lesson:kkt"\nsteps = [5]', "step 1.steps: lesson:kkt has no step 5. It has 4."),
        ('[[step]]\nfrom = "gone.toml"', "step 1.from: Cannot read"),
        ('[[step]]\nfrom = "notes.txt"', "step 1.from must be lesson:NAME or the path of a .toml file"),
        ('[[step]]\nfrom = "lesson:kkt"\ntext = "a"', "text"),
        (
            'symbols = { alpha = "<b>" }\n[[step]]\ntext = "a"',
            "symbols.alpha must be one Latin or small Greek letter",
        ),
        ('symbols = { alpha = "μ" }\n[[step]]\ntext = "a"', "alpha and mu are both μ"),
        (
            '[[step]]\ntext = "a"\nchoices = ["x", "y"]\nanswer = 1\nreasons = ["no"]',
            "one text for each choice",
        ),
    ],
)
def test_a_mistake_is_named(written, lines, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_lesson(written(HEAD + lines))


def test_comments_stay_with_their_step_and_key(written):
    text = (
        f'# top\n{HEAD}\n# first\n[[step]]\ndata.points = [\n  [0, 0, "#1"], # a point\n  [1, 1, "b"],\n]\n'
        '# above\ntext = """No\n# comment""" # beside\n'
        "\n# second\n[[step]]\ndata.sample = \"xor\"\ntext = 'Two #'\n# last\n"
    )
    draft = Draft.of(load_document(written(text))[1])
    lines = [line[:9] for line in saved(draft.moved(1)).splitlines() if line.startswith(("#", "[", "text"))]
    assert lines == [
        *("# top", "# second", "[[step]]", "# last", 'text = "T'),
        *("# first", "[[step]]", "# a point", "# above", "# beside", 'text = "N'),
    ]


def test_the_author_hears_of_an_answer_given_away_and_of_an_unknown_macro(written):
    steps = [
        f"{THREE}text = 'Here w = {{w}}, and \\( \\norm{{w}} + \\nothing \\).'",
        "text = 'a'\nquestion = { find = ['w'] }",
        "text = 'a'\nquestion = { pick = 'support' }\nthen = 'The margin gets wider.'",
        "text = 'a'\nchoices = ['the margin gets wider', 'It stays']\nanswer = 1",
    ]
    macros = "macros = '\\newcommand{\\norm}[1]{\\|#1\\|}'\n"
    assert [*map(str, review(load_lesson(written(HEAD + macros + "\n[[step]]\n".join(["", *steps])))))] == [
        "Step 1: The macro \\nothing is not known. Define it in the lesson's macros.",
        "Step 2: Step 1 already prints w for the same points and settings.",
        "Step 3: Step 1 already shows the solution for the same points and settings.",
        "Step 4: Step 3 already has the words of the right choice.",
    ]


@pytest.mark.parametrize("name", BUNDLED | COURSES)
def test_no_bundled_lesson_gives_an_answer_away_or_lacks_a_reason(name):
    lesson = load_lesson(f"lesson:{name}")
    assert not review(lesson)
    for step in lesson.steps:
        assert [bool(own) for own in step.reasons] == [at != step.answer for at in range(len(step.choices))]


def test_a_term_is_explained_where_it_first_stands():
    pieces = explained_terms([Piece("Multipliers, a soft margin, a multiplier, marginal.")], WITH_MU)
    assert as_text(pieces) == "Multipliers, a soft margin, a multiplier, marginal."
    assert [(own.text, own.meaning[:14]) for own in pieces if own.meaning] == [
        ("Multipliers", "A number μ ≥ 0"),
        ("soft margin", "A margin that "),
    ]


@pytest.mark.parametrize(
    ("number", "texts", "hint"),
    [
        (2, {"w": "1,0", "b": "-2"}, "your margin is only 2/‖w‖ = 2. Another line has a wider one."),
        (2, {"w": "0.49, 0.5", "b": "-2"}, "Give more digits"),
        (2, {"w": "1,1", "b": "-4"}, "at the wrong scale. With your w and b, point 1 has y·f = 2."),
        (4, {"alpha": "1,0,1"}, "Your α give w = (2, 2)."),
        (3, {"margin": "2 Sqrt(2)", "f": "1 1/2"}, None),
        (1, {"pick": "{1,3}"}, None),
        (4, {"alpha": "{1/4, 0, 1/4}"}, None),
    ],
)
def test_a_hint_speaks_of_what_was_typed_in_ideas_already_met(number, texts, hint):
    step = load_lesson("lesson:homework").steps[number - 1]
    mark = Marker.of(step.question, step.scene).mark_typed(texts)
    assert mark.is_right if hint is None else (not mark.is_right and hint in mark.hint), mark
    assert number > 3 or not re.search("α|KKT", mark.hint)


def test_of_many_right_multipliers_round_ones_are_shown():
    step = load_lesson("lesson:homework").steps[4]
    assert Marker.of(step.question, step.scene).solution_texts() == {"alpha": "0, 2, 2, 0, 1, 3, 0"}
