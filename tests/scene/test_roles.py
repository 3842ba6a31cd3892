import json

import numpy as np
import pytest

from svmplayground.errors import InputError
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.scene_file import parse_scene, scene_bytes
from svmplayground.pipeline.preparing import scene_of_table
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene import edits
from svmplayground.scene.cells import Role
from svmplayground.scene.roles import columns_of, same_points, with_columns, with_role
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.tables.matching.test_rows import to_test_set
from svmplayground.tables.readers.files import read_pasted
from tests.tables.loading import said, to_dataset

TABLE = """id,age,town,fare,label
001,20,Ayr,1.5,no
002,,Ayr,2.5,no
003,30,=Hull,0,no
004,60,=Hull,4,yes
005,70,,5,yes
006,40,Wick,6,
007,50,Wick,7,yes
"""


def opened(text="encode", missing="fill", **choices):
    return scene_of_table(read_pasted(TABLE), Recipe({"text": text, "missing": missing}, **choices))


def reopened(scene):
    return parse_scene(scene_bytes(scene), "scene")


def roles(scene):
    return {column.name: column.role for column in columns_of(scene)}


def cells(scene):
    return [[column.text(row) for column in columns_of(scene)] for row in range(len(scene.data))]


def test_every_column_is_listed_in_the_files_order():
    found = [(own.name, own.kind, own.gaps, own.role) for own in columns_of(opened(features="fare,age"))]
    assert found == [
        ("id", "id", 0, "carried"),
        ("age", "number", 1, "feature"),
        ("town", "text", 1, "ignored"),
        ("fare", "number", 0, "feature"),
        ("label", "text", 0, "label"),
    ]


def test_rows_lost_to_a_new_label_come_back_even_after_saving():
    scene = opened()
    by_town = reopened(with_role(scene, "town", Role.LABEL))
    assert by_town.data.file_rows.tolist() == [2, 3, 4, 5, 7, 8]
    assert (by_town.data.class_names, roles(by_town)["label"]) == (("=Hull", "Ayr", "Wick"), "carried")
    assert said(by_town.notes) == ['Left out 1 row with a missing value: 1 in "town" (line 6).']
    back = with_role(by_town, "label", Role.LABEL)
    assert back.data.file_rows.tolist() == [2, 3, 4, 5, 6, 8]
    assert (roles(back), cells(back), back.params) == (roles(scene), cells(scene), scene.params)
    assert not back.data.differs_from_file


@pytest.mark.parametrize(
    ("change", "choices"),
    [
        (("age", Role.IGNORED), {"features": "fare"}),
        (("town", Role.FEATURE), {"features": "age,town,fare"}),
        (("fare", Role.WEIGHT), {"weights": "fare"}),
    ],
)
def test_a_change_of_role_equals_opening_the_file_that_way(change, choices):
    changed, direct = with_role(opened("drop", "drop"), *change), opened("drop", "drop", **choices)
    assert (roles(changed), cells(changed), changed.params) == (roles(direct), cells(direct), direct.params)
    np.testing.assert_array_equal(changed.data.X, direct.data.X)


def test_filling_gaps_brings_rows_back_under_a_renamed_class():
    scene = opened(missing="drop")
    filled = with_columns(scene.with_data(edits.rename_class(scene.data, 0, "never")), missing="fill")
    assert cells(filled)[1] == ["002", "", "Ayr", "2.5", "never"]
    assert 'By class: 1 of 3 "never"' in with_columns(filled, missing="drop").notes[-1].sentence


@pytest.mark.parametrize(
    ("column", "role", "reason"),
    [
        ("label", Role.FEATURE, "is the label"),
        ("town", Role.WEIGHT, "text"),
        ("age", Role.LABEL, "only feature"),
        ("weight", Role.CARRIED, "no column “weight”"),
    ],
)
def test_an_impossible_role_is_refused_with_the_reason(column, role, reason):
    with pytest.raises(InputError, match=reason):
        with_role(opened(features="age"), column, role)


def test_identity_and_differences_survive_edits_roles_and_saving():
    scene = opened()
    data = edits.add_points(scene.data, np.array([[33.0, 0, 3]]), 1)
    data = edits.move_points(data, data.ids[[1, -1]], (2,), [9, 9])
    data = edits.delete_points(edits.relabel_points(data, [2, 3], 1), [0])
    scene = reopened(with_role(scene.with_data(data), "fare", Role.CARRIED))
    assert scene.data.differs_from_file == "1 point added, 1 moved, 1 relabelled and 1 deleted"
    assert points_csv(scene.data).decode().splitlines() == [
        "row,id,fare,age,town,label",
        "3,002,9,,Ayr,no",
        '4,"003",0,30.0,"\'=Hull","yes"',
        '5,"004",4,60.0,"\'=Hull","yes"',
        "6,005,5,70.0,,yes",
        "8,007,7,50.0,Wick,yes",
        '"","",9,33.0,"\'=Hull","yes"',
    ]


def test_exported_points_read_back_the_same():
    data = opened().data
    again = to_dataset(read_pasted(points_csv(data).decode()), text="encode", missing="fill").dataset
    assert (again.feature_names, again.levels) == (data.feature_names, data.levels)
    np.testing.assert_array_equal(again.X, data.X)


def test_test_points_bring_their_identity_and_are_no_edit():
    scene = opened()
    test, _ = to_test_set(
        read_pasted("id,age,town,fare,label\nT1,,Bath,2,no\n"), scene.data, scene.encoder, "fill"
    )
    scene = scene.with_held_out(edits.with_test_points(scene.data, test))
    scene = with_role(with_role(scene, "age", Role.LABEL), "label", Role.LABEL)
    assert cells(scene)[-1] == ["T1", "", "Bath", "2", "no"]
    assert (scene.data.file_rows[-1], scene.data.held_out.tolist()) == (-2, [False] * 6 + [True])
    assert not scene.data.differs_from_file


def test_a_sample_has_roles_but_no_file():
    scene = sample_scene("iris", 0)
    fewer = reopened(with_role(scene, 0, Role.IGNORED))
    assert (fewer.data.n_features, fewer.data.is_from_file, fewer.data.differs_from_file) == (3, False, "")
    np.testing.assert_array_equal(with_role(fewer, 0, Role.FEATURE).data.X, scene.data.X)


@pytest.mark.parametrize(
    ("damage", "place"),
    [
        (lambda table: table["rows"].pop(), r"table\.rows"),
        (lambda table: table["order"].pop(), r"table\.order"),
        (lambda table: table["columns"][0].update(role="label"), r"columns\[0\]\.role"),
        (lambda table: table["columns"][0].update(levels=["a"]), r"columns\[0\]\.values\[1\]"),
        (lambda table: table["aside"]["columns"].pop(), r"aside\.columns"),
    ],
)
def test_a_damaged_table_is_refused_with_its_place(damage, place):
    saved = json.loads(scene_bytes(opened()))
    damage(saved["table"])
    with pytest.raises(InputError, match=place):
        parse_scene(json.dumps(saved).encode(), "scene")


def test_true_and_false_are_words_as_classes_and_numbers_as_features():
    table = read_pasted("x,wet,label\n1,TRUE,False\n2,FALSE,True\n3,,True\n4,TRUE,True\n")
    scene = reopened(Scene.of(to_dataset(table, missing="fill").dataset))
    data = with_role(with_role(scene, "wet", Role.LABEL), "label", Role.FEATURE).data
    assert [data.class_names[k] for k in data.y] == ["TRUE", "FALSE", "TRUE"]
    assert (data.X.tolist(), data.levels) == ([[1, 0], [2, 1], [4, 1]], ())
    back = with_role(reopened(with_role(scene, "wet", Role.LABEL)), "label", Role.LABEL).data
    np.testing.assert_array_equal(back.X, [[1, 1], [2, 0], [3, np.nan], [4, 1]])


def test_points_without_a_row_in_a_file_are_found_again():
    scene = sample_scene("iris")
    changed = with_role(scene, 0, Role.IGNORED)
    assert same_points(np.array([70, 3]), scene.data, changed.data).tolist() == [70, 3]


def test_the_text_column_that_tells_the_classes_is_shown_whatever_its_alphabetical_order():
    random = np.random.default_rng(0)
    smell = np.arange(200) % 4
    label = np.isin(smell, (1, 2))
    hints = [label ^ (random.random(200) < 0.3) for _ in range(2)]
    rows = [
        f"{'xy'[int(a)]},{'xy'[int(b)]},{'abcd'[c]},{'ep'[int(k)]}"
        for a, b, c, k in zip(*hints, smell, label, strict=True)
    ]
    scene = Scene.of(to_dataset(read_pasted("\n".join(["cap,stalk,smell,label", *rows]))).dataset)
    assert 2 in scene.view.axes
