"""svmplayground mark"""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from svmplayground.cli.terminal import Exit, ProgressBar, emit, tell
from svmplayground.lessons.homework.marks import files_in, marked, marks_csv
from svmplayground.lessons.loading import load_lesson
from svmplayground.phrases import counted


def run(args: Namespace) -> Exit:
    lesson, files = load_lesson(args.lesson), files_in(map(Path, args.files))
    with closing(ProgressBar()) as bar:
        lines = marked(lesson, files, lambda share: bar.show("Marking", int(share * len(files)), len(files)))
    emit(marks_csv(lesson, lines))
    if left := sum(not line.marks for line in lines):
        tell(f"Not marked: {left:,} of {counted(len(lines), 'file')}. The column “problem” says why.")
    return Exit.DONE
