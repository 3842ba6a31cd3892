"""svmplayground predict"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from svmplayground.cli.sources import rows_of
from svmplayground.cli.terminal import Exit, emit, warn
from svmplayground.formats.csv_out import prediction_csv
from svmplayground.formats.models import read_model
from svmplayground.formats.tables import match_features
from svmplayground.formats.tables.phrases import counted, on_lines

_ROWS_AT_ONCE = 4096  # bounds the memory, and lets Ctrl+C or a closed pipe end the work


def run(args: Namespace) -> Exit:
    model, _ = read_model(Path(args.model))
    table = rows_of(args.file)
    X = match_features(table, model.feature_names, model.named_features, model.index_base, model.label_name)
    warn(table.notes)
    complete = np.asarray(np.isfinite(X).all(axis=1))
    answered = complete.copy()
    for first in range(0, len(X), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        decision = model.decision(np.where(complete[rows, None], X[rows], 0.0))
        answered[rows] &= np.isfinite(decision).all(axis=1)
        winners = zip(model.winners(decision).tolist(), answered[rows].tolist(), strict=True)
        names = [model.classes[winner] if known else None for winner, known in winners]
        if not emit(prediction_csv(names, decision if args.decision else None)):
            return Exit.DONE
    causes = {
        "a missing feature": ~complete & ~table.blank,
        "an f too large for float64": complete & ~answered,
    }
    for cause, affected in causes.items():
        if lines := table.lines[affected].tolist():
            warn([f"No class for {counted(len(lines), 'row')} with {cause} ({on_lines(lines)})."])
    return Exit.DONE
