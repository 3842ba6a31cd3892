"""The commands. Each is imported only to run it, so that `--help` waits for neither numpy nor Qt."""

import sys
from collections.abc import Sequence
from importlib import import_module

from svmplayground.cli.arguments import marked, parse
from svmplayground.cli.terminal import Exit, as_flag, prepare_streams, tell
from svmplayground.errors import InputError
from svmplayground.svm.kernels.parsing import FormulaError


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        args = parse(words)
        return int(import_module(f"{__name__}.{args.command.replace('tune', 'train')}").run(args))
    except SystemExit as usage:  # argparse has printed its help or its complaint
        return int(usage.code or 0)
    except FormulaError as error:
        tell(f"error: {error}{marked(error, words)}")
    except InputError as error:
        tell(f"error: {error.worded(as_flag)}")
    except MemoryError:
        tell("error: There is not enough memory for this.")
    except KeyboardInterrupt:
        tell("Stopped.")
        return Exit.INTERRUPTED
    return Exit.BAD_INPUT
