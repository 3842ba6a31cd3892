"""The command line's grammar. Its settings are those of `Params`, and options that are not given stay None."""

import difflib
import os
import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from typing import Any

from svmplayground import __version__
from svmplayground.cli.terminal import flag_for
from svmplayground.pipeline.recipe import Recipe
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.params import DEFAULTS, SETTINGS
from svmplayground.svm.models.settings import OneOf, Switch
from svmplayground.svm.models.tasks import TASKS

PROGRAM = "svmplayground"
COMMANDS = {
    "train": "train a model, report on it and export it",
    "tune": "search C and gamma by cross-validation, then train",
    "predict": "print a prediction for each row of a file",
    "render": "draw the boundary to a picture; needs no display",
    "handout": "make a lesson or a scene into one web page, for students",
    "mark": "mark the files that students hand in, and print CSV",
}
_FILE = "a table, a scene (.svmplay) or a sample (sample:moons)"
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "bar": "|", "space": " ", "spaces": " "}
_DECIMALS = {"point": ".", "comma": ",", ".": ".", ",": ","}
_SIDES = range(64, 10_001)


def parse(argv: list[str]) -> Namespace:
    """`command` names the module to run. A bad setting is refused here, before a long file is read."""
    if not argv or argv[0] not in COMMANDS:
        return _parse_window(argv)
    args = _command_parser(argv[0]).parse_args(_with_negatives_attached(argv[1:]))
    args.typed = argv
    args.recipe = Recipe.of(vars(args)) if "seed" in args else Recipe()
    return args


def marked(error: FormulaError, argv: list[str]) -> str:
    """Two lines that point at the mistake, if it is in a text on the command line."""
    flag = f"--{error.what}="
    texts = [word.removeprefix(flag) for word in _with_negatives_attached(argv) if word.startswith(flag)]
    if not texts or not error.end:
        return ""
    first = max(0, error.start - 50)
    shown = "".join(letter if letter.isprintable() else " " for letter in texts[-1][first : first + 76])
    return f"\n  {shown}\n  " + (" " * (error.start - first) + "^" * (error.end - error.start))[:76]


def command_list() -> str:
    return "\n".join(f"  {PROGRAM} {name:8} {purpose}" for name, purpose in COMMANDS.items())


def _parse_window(argv: list[str]) -> Namespace:
    parser = ArgumentParser(
        PROGRAM,
        f"{PROGRAM} [FILE]\n       {PROGRAM} {{{','.join(COMMANDS)}}} ...",
        "See a support vector machine train, live. Without a command this opens the window.",
        f"commands (each has its own --help):\n{command_list()}",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command="window")
    parser.add_argument("file", metavar="FILE", nargs="?", help=f"{_FILE}, or a lesson (lesson:soft-margin)")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    if argv and re.fullmatch(r"\w+", argv[0]) and not os.path.lexists(argv[0]):
        close = difflib.get_close_matches(argv[0].lower(), COMMANDS, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The commands are {', '.join(COMMANDS)}."
        parser.error(f"{argv[0]!r} is neither a command nor a file. {hint}")
    args, rest = parser.parse_known_args(argv)
    if rest:
        parser.error(f"The window takes one FILE and no options, not {rest[0]!r}. A command must come first.")
    return args


def _command_parser(command: str) -> ArgumentParser:
    purpose = f"{COMMANDS[command][0].upper()}{COMMANDS[command][1:]}."
    parser = ArgumentParser(f"{PROGRAM} {command}", description=purpose, allow_abbrev=False)
    parser.set_defaults(command=command)
    add = parser.add_argument
    if command == "handout":
        parser.usage = "%(prog)s LESSON -o PAGE.html [--answers | --graded | --embed]"
        add("lesson", metavar="LESSON", help="a lesson (.toml or lesson:soft-margin), a scene or a sample")
        add("-o", dest="output", metavar="PAGE.html", required=True, help="it works offline, and in print")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--answers", action="store_true", help="add the worked solutions")
        add("--graded", action="store_true", help="homework with no answers in it, and a file to hand in")
        add("--embed", action="store_true", help="the playground alone, for a course page or a slide")
        return parser
    if command == "mark":
        add("lesson", metavar="LESSON", help="the lesson that handout --graded was given")
        add("files", metavar="FILE", nargs="+", help="the files that students handed in, or folders of them")
        return parser
    if command == "predict":
        add("model", metavar="MODEL.json", help="a model from train -o, tune -o or the window")
        add("file", metavar="FILE", help=_FILE)
        add("--decision", action="store_true", help="also print each machine's f")
        add("--probability", action="store_true", help="also print each class's probability")
        add(
            "--why",
            action="store_true",
            help="also print the three values that most pushed each row to its answer",
        )
        add("--rank", metavar="CLASS", help="put the rows likeliest to be of CLASS, or outlier, first")
        add("--keep", metavar="A,B,...", default=(), help="columns of FILE to copy first; implies --header")
        add("--header", action="store_true", help="start with a line of column names")
        _add_reading_options(parser)
        return parser
    add("file", metavar="FILE", help=_FILE)
    if command == "render":
        parser.usage = "%(prog)s FILE [OPTIONS] [--view NAME[:PAGE] | --sweep C=A:B | --step N] -o PICTURE"
        add("--view", metavar="NAME[:PAGE]", help="a view in place of the boundary, such as inspect:kkt")
        add(
            "--sweep",
            metavar="NAME=A:B",
            type=_sweep,
            help="for a .gif: a setting and its ends, such as C=0.01:100",
        )
        add("--step", metavar="N", type=int, help="for a .gif of a lesson: the step to perform")
        add("--size", metavar="WxH", type=_size, help="in pixels (default: 1200x900, or a view's own size)")
        add(
            "-o",
            dest="outputs",
            metavar="PICTURE",
            action="append",
            required=True,
            help=".png, .svg, .pdf, or .gif for a film",
        )
    else:
        cv = " [--cv K]" * (command == "train")
        parser.usage = f"%(prog)s FILE [OPTIONS] [--test FILE]{cv} [--json] [-o OUT]..."
        add("--test", metavar="FILE", help="labelled rows to score the model on")
        add(
            "--test-sheet",
            metavar="NAME",
            help="which table of that file (default: one with test in its name)",
        )
        if cv:
            add(
                "--cv",
                metavar="K",
                type=_folds,
                help="cross-validate in K folds; 0 for none (default: 5, for a table)",
            )
        else:
            add("--compare", action="store_true", help="tune each kernel, compare them, and keep the best")
        add("--json", action="store_true", help="print the full report as JSON")
        suffixes = ".json, .model (LIBSVM), .onnx, .py, .svmplay or .html (a report); may be repeated"
        add("-o", dest="outputs", metavar="OUT", action="append", default=[], help=suffixes)
    _add_options(parser, command)
    _add_reading_options(parser)
    return parser


class _JoinNamedWeights(Action):
    """Weights by name add up over repeats of the option. A preset replaces what came before."""

    def __call__(self, parser: ArgumentParser, args: Namespace, value: Any, flag: str | None = None) -> None:
        before = getattr(args, self.dest) or ""
        setattr(args, self.dest, f"{before},{value}" if "=" in before and "=" in value else value)


def _add_options(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument_group("OPTIONS, which override a scene's settings").add_argument
    add("--label", metavar="COLUMN", help="what to predict: a name, or a number from 1 (default: detected)")
    add(
        "--features",
        metavar="A,B,...",
        help="names, or numbers from 1 (default: all but the label, ids and names)",
    )
    add("--weights", metavar="COLUMN", help="a column of row weights, each 0 or more, which multiply C")
    add("--words", metavar="COLUMNS", help="columns of sentences, read as words, or none (default: detected)")
    add(
        "--groups", metavar="COLUMN", help="rows with one value stay in one fold, or none (default: detected)"
    )
    add(
        "--time",
        metavar="COLUMN",
        help="score each fold by a model of earlier rows, or none (default: detected)",
    )
    add(
        "--costs",
        metavar="A=5,B=1",
        help="what it costs to get a row of each class wrong; it sets the threshold",
    )
    for name, setting in SETTINGS.items():
        if isinstance(setting, Switch):
            add(flag_for(name), action="store_true", default=None, help=setting.about)
            continue
        choices = [own for own in setting.choices if own not in TYPED] if isinstance(setting, OneOf) else []
        usual = (
            "searched" if command == "tune" and name in ("C", "gamma") else setting.usual or DEFAULTS[name]
        )
        about = f"{setting.about}{': ' if choices else ''}{', '.join(choices)}"
        about += "" if usual is None else f" (default: {usual})"
        action = _JoinNamedWeights if name == "class_weight" else "store"
        add(flag_for(name), metavar=setting.placeholder, action=action, help=about.replace("%", "%%"))
    metrics = [metric for task in TASKS.values() for metric in task.metrics]
    about = f"what tune maximises and the model is judged by: {', '.join(metrics)}"
    usual = "accuracy, balanced under class weights, or r2 in regression"
    add("--metric", metavar="NAME", choices=metrics, help=f"{about} (default: {usual})")
    add("--seed", metavar="N", type=int, default=0, help="for samples and folds (default: 0)")
    add("--max-seconds", metavar="S", type=_seconds, help="a time limit for solving and scoring")


def _add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("How to read tables, where the guess is wrong").add_argument
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or cp1251")
    add("--separator", metavar="CHAR", type=_separator, help=f"one character, or {', '.join(_SEPARATORS)}")
    add("--decimal", metavar="MARK", type=_decimal, help="point or comma, or that character")
    add("--sheet", metavar="NAME", help="which table of a workbook or an archive")
    add("--gaps", metavar="A,B", help="more spellings of a missing value, such as -200")
    add("--date-order", choices=("dmy", "mdy"), help="whether 01/02/2021 has the day or the month first")
    add("--na-is-class", action="store_true", help="the label NA is a class, and not a gap")


def _with_negatives_attached(argv: list[str]) -> list[str]:
    """argparse takes -1e-3 for an option unless it is written --coef0=-1e-3. So too -dist, after --formula."""
    words: list[str] = []
    for word in argv:
        flag = words[-1] if words else ""
        is_number = re.fullmatch(r"-C|--\w[\w-]*", flag) and re.match(r"(?i)-(\.?\d|inf$)", word)
        is_typed = flag in [f"--{name}" for name in TYPED] and not re.match(r"--[a-z]|-[Coh]$", word)
        if is_number or is_typed:
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def _separator(text: str) -> str:
    separator = "\t" if text == "\\t" else _SEPARATORS.get(text.lower(), text)
    if (len(separator) != 1 and separator != "  ") or separator in '"\r\n':
        raise ArgumentTypeError(
            f"must be one character but a quote, or {', '.join(_SEPARATORS)}, not {text!r}"
        )
    return separator


def _decimal(text: str) -> str:
    if text.lower() not in _DECIMALS:
        raise ArgumentTypeError(f"must be point or comma, not {text!r}")
    return _DECIMALS[text.lower()]


def _folds(text: str) -> int:
    if not re.fullmatch(r"\d{1,18}", text) or int(text) == 1:
        raise ArgumentTypeError(f"must be 0, or a whole number from 2 up, not {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"must be a positive number, not {text!r}")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)
    if not match or int(match[1]) not in _SIDES or int(match[2]) not in _SIDES:
        raise ArgumentTypeError(f"must be like 1200x900, each from {_SIDES[0]} to {_SIDES[-1]}, not {text!r}")
    return int(match[1]), int(match[2])


def _sweep(text: str) -> tuple[str, float, float]:
    name, _, ends = text.partition("=")
    try:
        low, high = map(float, ends.split(":"))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a setting and its two ends, such as C=0.01:100") from None
    return name.strip(), low, high
