"""svmplayground predict"""

from argparse import Namespace
from pathlib import Path

from svmplayground.cli.sources import rows_of
from svmplayground.cli.terminal import Exit, emit, warn
from svmplayground.formats.models import read_model
from svmplayground.formats.predictions import Predictions
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import options_for


def run(args: Namespace) -> Exit:
    model, _ = read_model(Path(args.model))
    table = rows_of(args.file, args, options_for(Signature.of(model)), bool(args.keep))
    predictions = Predictions(
        model, table, args.decision, args.keep, args.header, args.probability, args.rank, args.why
    )
    warn(table.notes)
    if all(emit(lines) for lines, _ in predictions.pieces()):
        warn(predictions.warnings())
    return Exit.DONE
