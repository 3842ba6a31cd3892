"""Finds what an author would want to know of a lesson that loads: answers that are given away, and unknown macros."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from svmplayground.lessons.lesson import SOLUTION_HIDDEN, Lesson, Step
from svmplayground.lessons.wording import Piece, facts_named, sentences_of

_TELLING_FACTS = {"w": {"w"}, "b": {"b"}, "margin": {"margin", "norm_w"}, "alpha": {"selected_alpha"}}
_SHORTEST_TELLING_CHOICE = 12  # letters: a shorter one turns up in a text by chance


class Remark(NamedTuple):
    step: int  # counted from 0
    sentence: str

    def __str__(self) -> str:
        return f"Step {self.step + 1}: {self.sentence}"


def review(lesson: Lesson) -> list[Remark]:
    return [
        Remark(index, sentence)
        for index, step in enumerate(lesson.steps)
        for sentence in dict.fromkeys([*_given_away(step, lesson.steps[:index]), *_unknown_macros(step)])
    ]


def _given_away(step: Step, earlier: tuple[Step, ...]) -> Iterator[str]:
    for number, other in enumerate(earlier, 1):
        words = f"{other.text} {other.ask} {other.then}"
        if step.answer is not None:
            told = [at for at, choice in enumerate(step.choices) if choice.lower() in words.lower()]
            if told == [step.answer] and len(step.choices[step.answer]) >= _SHORTEST_TELLING_CHOICE:
                yield f"Step {number} already has the words of the right choice."
        elif step.question and step.poses_the_problem_of(other):
            named = set(facts_named(words))
            labels = step.question.labels()
            if shown := [labels[own] for own in step.question.find if named & _TELLING_FACTS.get(own, set())]:
                yield f"Step {number} already prints {' and '.join(shown)} for the same points and settings."
            elif step.hide == SOLUTION_HIDDEN != other.hide and other.scene.style.solution:
                yield f"Step {number} already shows the solution for the same points and settings."


def _unknown_macros(step: Step) -> Iterator[str]:
    sentences = sentences_of(f"{step.text} {step.ask} {step.then}", step.notation, step.macros)
    for piece in (part for own in sentences for part in own if isinstance(part, Piece) and part.is_maths):
        from latex2mathml.converter import convert

        try:
            unknown = re.findall(r"<mi[^>]*>(\\[A-Za-z]+)<", convert(piece.latex))
        except Exception:  # it has no one kind of error for bad LaTeX
            yield f"The maths “{piece.text[:40]}” cannot be typeset. Check its braces, and the lesson's macros."
        else:
            yield from (
                f"The macro {name} is not known. Define it in the lesson's macros." for name in unknown
            )
