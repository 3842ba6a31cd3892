"""A small table with ids, names, text and gaps. Women live, but for one row in ten."""

from svmplayground.scene.cells import Role
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.tables.readers.files import read_pasted
from tests.tables.loading import to_dataset


def passengers(count=60, first=101, labelled=True):
    lines = [["id", "name", "sex", "age", "fare", "port", "fate"]]
    for k in range(count):
        age, port = "" if k % 7 == 3 else 5 + k * 13 % 60, ("Cork", "Dover", "", "Brest", "Cork")[k % 5]
        fate = ("died", "lived")[k % 2 != (k % 20 in (7, 12))]
        lines.append([first + k, f"<b>{k}", ("male", "female")[k % 2], age, 7.5 + k * k % 83, port, fate])
    return "".join(",".join(map(str, cells[: 6 + labelled])) + "\n" for cells in lines)


def passenger_scene(**params):
    """Its features are sex, age, fare and port."""
    data = to_dataset(
        read_pasted(passengers()),
        "fate",
        text="encode",
        missing="fill",
        roles=dict.fromkeys((0, 1), Role.CARRIED),
    ).dataset
    return Scene.of(data, Params(**params))
