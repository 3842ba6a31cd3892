"""Sentences as a column, from the file to the exports."""

import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC

from svmplayground import fit, load_model
from svmplayground.assets import resource
from svmplayground.errors import InputError
from svmplayground.svm.encoding.words import words_of
from svmplayground.tables.columns.prose import is_prose
from svmplayground.tables.columns.table import ReadOptions
from svmplayground.tables.readers.frames import read_frame
from tests.paths import PUBLIC_DATA

REVIEWS = resource("samples", "reviews.csv")
FRAME = pd.read_csv(REVIEWS)
NEW = ["The SOUP was cold, cold, cold!", "Lovely tea; zebra", "zebra"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t stop_me, 2 times!", ["don't", "stop", "me", "2", "times"]),
        ("Très BON Café", ["très", "bon", "café"]),
        ("Очень хорошо", ["очень", "хорошо"]),
        ("बहुत अच्छा।", ["बहुत", "अच्छा"]),
        ("很好吃。好 ok👍", ["很好", "好吃", "好", "ok", "👍"]),
    ],
)
def test_words_of_any_script(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_f_is_that_of_scikit_learns_tf_idf(kernel):
    vectoriser = TfidfVectorizer(token_pattern=r"\w+")
    model = fit(FRAME, "guest", kernel=kernel, tol=1e-7)
    peer = SVC(kernel=kernel, gamma=model.report()["params"].get("gamma", 1), tol=1e-7)
    peer.fit(vectoriser.fit_transform(FRAME.review), FRAME.guest)
    with pytest.warns(match='1 row has no word in "review"'):
        np.testing.assert_allclose(
            model.decision_function(NEW), peer.decision_function(vectoriser.transform(NEW)), atol=1e-4
        )


@pytest.mark.parametrize(
    ("name", "spell", "expected"),
    [
        ("text", lambda at: FRAME.review[at], True),
        ("text", lambda at: FRAME.review[at].upper() + " AND THAT IS ALL I SAY", True),
        ("text", lambda at: f"这家店的菜{chr(0x4E00 + at)}很好吃，服务也不错", True),
        ("who", lambda at: f"Sm{chr(97 + at % 26)}th{chr(97 + at // 26)}, Mrs. Jo Ann (Mary van Lee)", False),
        ("where", lambda at: f"{at} north main street, apt 4, springfield", False),
        ("page", lambda at: f"https://example.org/a/b/c/d-e-f/{at}", False),
        ("plan", lambda at: f"this is the plan called {'abc'[at % 3]}", False),
    ],
)
def test_only_sentences_are_guessed(name, spell, expected):
    [column] = read_frame(pd.DataFrame({name: [*map(spell, range(100))]}), ReadOptions()).columns
    assert is_prose(column) == expected


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_the_exports_take_raw_text_beside_other_columns(kernel, tmp_path):
    frame = FRAME.assign(price=np.r_[np.nan, np.arange(119) % 7], day=["Mon", "Tue", "Wed"] * 40)
    new = pd.DataFrame(
        {"day": ["Mon", "Sun", "Tue", "Wed"], "price": [3, np.nan, 1, 2], "review": [*NEW, None]}
    )
    model = fit(frame, "guest", kernel=kernel)
    model.save(tmp_path / "m.json")
    model.save(tmp_path / "m.py")
    f = model.decision_function(new)
    assert (load_model(tmp_path / "m.json").decision_function(new) == f).all()
    np.testing.assert_allclose(runpy.run_path(str(tmp_path / "m.py"))["decision_function"](new), f, atol=1e-9)
    shares = model.explain(new).sum(axis=1)
    np.testing.assert_allclose(shares - shares[0], f - f[0], atol=1e-9)
    for suffix, reason in (("onnx", "ONNX cannot split a text"), ("model", "LIBSVM cannot split a text")):
        with pytest.raises(InputError, match=reason):
            model.save(tmp_path / f"m.{suffix}")


def test_by_command(command, tmp_path):
    FRAME[:90].to_csv(tmp_path / "train.csv", index=False)
    FRAME[90:].to_csv(tmp_path / "test.csv", index=False)
    vectoriser = TfidfVectorizer(token_pattern=r"\w+")
    peer = SVC(kernel="linear").fit(vectoriser.fit_transform(FRAME.review[:90]), FRAME.guest[:90])
    expected = peer.predict(vectoriser.transform(FRAME.review[90:]))
    outputs = ["-o", "m.json", "-o", "s.svmplay", "-o", "r.html"]
    report = command(
        "train", "train.csv", "--kernel", "linear", "--test", "test.csv", "--json", *outputs
    ).report
    assert report["test_accuracy"] == (expected == FRAME.guest[90:]).mean()
    assert command("predict", "m.json", "test.csv").out.split() == list(expected)
    assert command("train", "s.svmplay", "--json").report["machines"] == report["machines"]
    strongest = vectoriser.get_feature_names_out()[peer.coef_.toarray().argmax()]
    assert f"“unhappy”:</strong> {strongest}," in (tmp_path / "r.html").read_text()
    (tmp_path / "one.csv").write_text("review\nThe waiter was rude\n")
    assert (
        command("predict", "m.json", "one.csv", "--why").out.splitlines()[1].startswith("unhappy,word = rude")
    )


def test_the_option_overrules_the_guess(command, tmp_path):
    FRAME.assign(size=np.arange(120) % 5, review=FRAME.review.str.title()).to_csv(
        tmp_path / "t.csv", index=False
    )

    def features(*options):
        command("train", *options, "--label", "guest", "-o", "m.json", "-o", "s.svmplay")
        return load_model(tmp_path / "m.json")._model.feature_names

    assert features("t.csv") == features("t.csv", "--words", "none") == ("size",)
    assert features("t.csv", "--words", "review") == ("review", "size")
    (tmp_path / "s.svmplay").rename(tmp_path / "words.svmplay")
    assert features("words.svmplay", "--words", "none") == ("size",)


@pytest.mark.skipif(not PUBLIC_DATA.exists(), reason="needs the public data")
@pytest.mark.parametrize(
    ("name", "score"), [("amazon_cells_labelled.txt", 0.827), ("imdb_labelled.txt", 0.783)]
)
def test_public_reviews_with_no_option(command, name, score):
    assert command("train", PUBLIC_DATA / name, "--cv", "5", "--json").report["cv_accuracy"] > score - 0.02


@pytest.mark.parametrize(
    "content",
    [
        'review\nRude, slow staff\n"Good, hot soup"\n#1 I love it\n',
        "Rude, slow staff\r\nGood, hot soup\r\n\r\n#1 I love it",
        "id;Review\n1;Rude, slow staff\n2;Good, hot soup\n3;I love it\n",
    ],
)
def test_new_sentences_as_people_save_them(command, content, tmp_path):
    command("train", "sample:reviews", "-o", "m.json")
    (tmp_path / "new.txt").write_text(content)
    assert command("predict", "m.json", "new.txt").out.split() == ["unhappy", "happy", "happy"]


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_file_with_no_header_and_the_label_first(command, separator, tmp_path):
    FRAME[["guest", "review"]].to_csv(tmp_path / "t.txt", sep=separator, header=False, index=False)
    assert "Rows               120" in command("train", "t.txt", "-o", "m.json").out
    assert command("predict", "m.json", "t.txt").out.split() == list(FRAME.guest)


def test_a_series_of_sentences():
    model = fit(FRAME.review, FRAME.guest)
    assert model.predict(pd.Series(["rude staff", "lovely tea"])).tolist() == ["unhappy", "happy"]


@pytest.mark.parametrize(
    "content", ["text\nRude staff\nLovely tea\n", "id,review\n1,Rude staff\n2,Lovely tea\n"]
)
def test_a_header_is_no_sentence(command, content, tmp_path):
    FRAME.to_csv(tmp_path / "t.txt", sep="\t", header=False, index=False)
    command("train", "t.txt", "-o", "m.json")
    (tmp_path / "new.csv").write_text(content)
    assert command("predict", "m.json", "new.csv").out.split() == ["unhappy", "happy"]


def test_outliers_among_texts_come_with_a_warning():
    [warning] = fit(FRAME[["review"]], task="outliers").report()["warnings"]
    assert "of new rows will be called outliers" in warning
