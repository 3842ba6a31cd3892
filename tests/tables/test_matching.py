"""A second file, read for a model that was trained on a first."""

import numpy as np
import pytest
from numpy import nan

from svmplayground.errors import InputError
from svmplayground.tables.readers.files import read_pasted, read_table
from tests.paths import CASES
from tests.tables.loading import as_test_rows, match_features, to_dataset

NAMED = "x,y,label\n0.5,1.5,No\n2.5,3.5,Yes\n"
LABEL_LAST = "0.5,1.5,1\n2.5,3.5,2\n"
LABEL_FIRST = "1,0.5,1.5\n2,2.5,3.5\n"
LIBSVM = "1 1:1 2:2\n2 1:3 2:4\n"
SINGLE = "x,label\n0.5,a\n1.5,b\n"


def trained(text):
    return to_dataset(read_pasted(text)).dataset


def matched(training, text):
    data = trained(training)
    return match_features(
        read_pasted(text), data.feature_names, data.named_features, data.index_base, data.label_name
    )


@pytest.mark.parametrize(
    ("training", "text", "expected"),
    [
        (NAMED, "note,Y,x\nq,2,1\n", [[1, 2]]),
        (NAMED, "x,y,label\n,,\n1,2,a\nNA,3,b\n,,\n", [[nan, nan], [1, 2], [nan, 3], [nan, nan]]),
        (NAMED, "x,y\n,\n", [[nan, nan]]),
        (NAMED, "x,y\nbad,2\n3,4\n", [[nan, 2], [3, 4]]),
        (NAMED, "x,y\nbad,worse\n3,4\n5,6\n", [[nan, nan], [3, 4], [5, 6]]),
        (NAMED, "x,y\n1,2\nbad,\n3,4\n", [[1, 2], [nan, nan], [3, 4]]),
        (NAMED, "1,2", [[1, 2]]),
        (NAMED, "1,\n", [[1, nan]]),
        (NAMED, ",\n1,2\n", [[nan, nan], [1, 2]]),
        (NAMED, "bad,2\n3,4\n5,6\n", [[nan, 2], [3, 4], [5, 6]]),
        (NAMED, "Yes,1,2\n", [[1, 2]]),
        (NAMED, "0.5,2,1\n", [[0.5, 2]]),
        (NAMED, "1 2:5\n", [[0, 5]]),
        (LABEL_LAST, "7,8\n", [[7, 8]]),
        (LABEL_LAST, "7,8,1\n", [[7, 8]]),
        (LABEL_LAST, "a,b\n7,8\n", [[7, 8]]),
        (LABEL_FIRST, "7,8\n", [[7, 8]]),
        (LABEL_FIRST, "1,7,8\n", [[7, 8]]),
        (LABEL_FIRST, "?,7,8\n", [[7, 8]]),
        (LIBSVM, "1:7\n1:8 3:1\n", [[7, 0], [8, 0]]),
        (LIBSVM, "7,8\n", [[7, 8]]),
        (SINGLE, "x\n1\n\n2\n\n", [[1], [nan], [2]]),
        (SINGLE, "x\n1,5\n2\n", [[1.5], [2]]),
        (SINGLE, "3", [[3]]),
    ],
)
def test_features_are_found(training, text, expected):
    np.testing.assert_array_equal(matched(training, text), np.array(expected, dtype=float), strict=True)


@pytest.mark.parametrize(
    ("training", "text", "message"),
    [
        (NAMED, "x,z\n1,2\n", 'no column "y"'),
        (NAMED, "1\n2\n", "1 column, but the model has 2"),
        (NAMED, "1,2,3\n", "Cannot tell"),
        (NAMED, "0.5,1.5,2.5\n", "Cannot tell"),
        (NAMED, "x,y\n1,p\n2,q\n3,r\n", "holds text"),
        (LABEL_FIRST, "0.5,1.5,1\n", "Cannot tell"),
        (LIBSVM, "1 0:1 1:2\n", "index 0"),
    ],
)
def test_doubt_is_an_error(training, text, message):
    with pytest.raises(InputError, match=message):
        matched(training, text)


def test_libsvm_test_file_takes_base_and_width_from_training():
    training = to_dataset(read_table(CASES / "zero_based.libsvm")).dataset
    testing = as_test_rows(read_table(CASES / "zero_based_test.libsvm"), training).dataset
    assert (testing.X.tolist(), testing.y.tolist()) == ([[0, 3], [0, -2]], [1, 0])


def test_test_labels_join_the_training_classes():
    loaded = as_test_rows(read_pasted("label,y,x\nyes.,2,1\nMaybe,4,3\nNo,,5\n"), trained(NAMED))
    data = loaded.dataset
    assert (data.class_names, data.y.tolist(), loaded.dropped_rows) == (("No", "Yes", "Maybe"), [1, 2], 1)
    assert data.X.tolist() == [[1, 2], [3, 4]]
    assert 'no class "Maybe"' in loaded.notes[-1]


@pytest.mark.parametrize(
    ("training", "text"), [(NAMED, "x,y\n1,2\n"), (LABEL_FIRST, "1,2\n"), (LIBSVM, "1:1\n")]
)
def test_test_file_needs_labels(training, text):
    with pytest.raises(InputError, match="label"):
        as_test_rows(read_pasted(text), trained(training))


def test_a_header_that_counts_from_zero_does_not_shift_a_nameless_model():
    table = read_pasted("0,1,2\n0.5,1.5,0\n2.5,3.5,1\n4.5,5.5,1\n")
    assert match_features(table, ["1", "2"], False, None, "3").tolist() == [
        [0.5, 1.5],
        [2.5, 3.5],
        [4.5, 5.5],
    ]
