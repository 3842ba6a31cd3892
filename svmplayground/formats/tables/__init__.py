"""The one reader of data files, shared by the window and the commands."""

from svmplayground.formats.tables.features import default_carried, default_features
from svmplayground.formats.tables.held_out import to_test_set
from svmplayground.formats.tables.label_guess import guess_label, label_candidates
from svmplayground.formats.tables.loading import AmbiguousLabel, Loaded, to_dataset
from svmplayground.formats.tables.matching import match_features, options_for
from svmplayground.formats.tables.reading import read_pasted, read_table
from svmplayground.formats.tables.splitting import SEPARATORS
from svmplayground.formats.tables.table import Column, Kind, Progress, ReadOptions, Table

__all__ = [
    "SEPARATORS",
    "AmbiguousLabel",
    "Column",
    "Kind",
    "Loaded",
    "Progress",
    "ReadOptions",
    "Table",
    "default_carried",
    "default_features",
    "guess_label",
    "label_candidates",
    "match_features",
    "options_for",
    "read_pasted",
    "read_table",
    "to_dataset",
    "to_test_set",
]
