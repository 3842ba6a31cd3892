from svmplayground.tables.readers.files import read_pasted
from tests.tables.loading import to_dataset


def test_a_remark_repeated_in_every_row_does_not_rival_the_label():
    text = "height,weight,kind,Remarks\n1.5,60,cat,ok\n1.7,72.5,dog,ok\n1.55,58,cat,ok\n1.8,80,dog,ok\n"
    assert to_dataset(read_pasted(text)).dataset.class_names == ("cat", "dog")
