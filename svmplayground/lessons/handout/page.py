"""Fills the hand-out's template. Everything that it is given is escaped."""

import hashlib
import html
import json
import re
import zlib
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from svmplayground import __version__
from svmplayground.assets import resource
from svmplayground.formats.playground import playground_script
from svmplayground.formats.web import data_url, filled, policy_for
from svmplayground.lessons.handout.answers import answer_key, worked_solution
from svmplayground.lessons.handout.content import Chapter, Figure, Handout, Maths, Moment, Words
from svmplayground.lessons.handout.live import live_part
from svmplayground.lessons.questions import givens
from svmplayground.lessons.wording import Piece, as_text
from svmplayground.scene.scene import Scene
from svmplayground.svm.insight.conditions import spelt_vector

_MOST_LISTED = 12
_SCRIPTS = ("numbers.js", "optimum.js", "conditions.js", "marking.js", "memory.js", "live.js", "page.js")
_MATHS = '<img class="maths" src="{}" alt="{}" style="width:{:.2f}em;vertical-align:{:.2f}em">'


def handout_bytes(handout: Handout, answers: bool) -> bytes:
    """Without its script the page is the lesson before any answer, and so that is what is printed too."""
    page = _Page(handout)
    steps = [page.step(chapter) for chapter in handout.chapters]
    script = "".join(map(template_part, _SCRIPTS))
    if any(chapter.is_live for chapter in handout.chapters):
        script = playground_script() + script
    return filled(
        "handout/page.html",
        handout=handout,
        answers=answers,
        version=__version__,
        givens=givens,
        coordinates=_coordinates,
        words=page.words,
        address=address,
        worked=lambda chapter: worked_solution(chapter.marker, chapter.notation),
        steps=packed(steps),
        key=hashlib.sha256(
            repr([handout.title, *(own.before.wording for own in handout.chapters)]).encode()
        ).hexdigest()[:16],
        pictures=b64encode(zlib.compress(json.dumps([*map(_packable, page.figures)]).encode())).decode(),
        style=template_part("style.css"),
        script=script,
        policy=policy_for(script),
    )


def _coordinates(scene: Scene) -> str:
    """A picture does not give them exactly enough to calculate with."""
    problem = scene.problem
    listed = (
        f"{row + 1} at {spelt_vector(place)}" for row, place in zip(problem.rows, problem.X, strict=True)
    )
    return (
        f"The points: {', '.join(listed)}."
        if len(problem.rows) <= _MOST_LISTED and not scene.data.levels
        else ""
    )


def packed(value: object) -> str:
    """Return it as JSON in base64, where no text can end the element and a search of the source finds no answer."""
    return b64encode(json.dumps(value, allow_nan=False, separators=(",", ":")).encode()).decode()


def as_html(words: Words, typeset: Mapping[str, Maths | None]) -> str:
    def markup(piece: Piece) -> str:
        if maths := piece.is_maths and typeset.get(piece.latex):
            return _MATHS.format(
                data_url(maths.svg, ".svg"), html.escape(maths.spoken), maths.width, -maths.depth
            )
        text = html.escape(piece.text)
        return (
            f'<dfn tabindex="0" aria-description="{html.escape(piece.meaning)}">{text}</dfn>'
            if piece.meaning
            else text
        )

    return "".join(map(markup, words))


def template_part(name: str) -> str:
    return resource("templates", "handout", name).read_text(encoding="utf-8")


def address(figure: Figure) -> str:
    return data_url(lean(figure.content) if figure.suffix == ".svg" else figure.content, figure.suffix)


def _packable(figure: Figure) -> str:
    """As text an SVG packs several times smaller than as an address."""
    return lean(figure.content).decode() if figure.suffix == ".svg" else address(figure)


class _Page:
    def __init__(self, handout: Handout) -> None:
        self._maths = handout.maths
        self.figures: dict[Figure, int] = {}  # each once, with its number

    def words(self, words: Words) -> str:
        """As HTML."""
        return as_html(words, self._maths)

    def step(self, chapter: Chapter) -> dict[str, Any]:
        step = chapter.step
        return {
            "before": self._moment(chapter.before),
            "after": chapter.after and self._moment(chapter.after),
            "stops": [*map(self._moment, chapter.stops)],
            "start": chapter.start,
            "goal": chapter.goal,
            "answer": step.answer,
            "reasons": [as_text(own) for own in chapter.before.wording.reasons],
            "live": live_part(step, chapter.notation, lambda piece: self.words([piece]))
            if chapter.is_live
            else None,
            "key": chapter.marker and answer_key(chapter.marker, chapter.notation),
            "veil": chapter.veil
            and {"until": chapter.veil.until, "moment": self._moment(chapter.veil.moment)},
        }

    def _moment(self, moment: Moment) -> dict[str, Any]:
        text, ask, choices, _ = moment.wording
        return {
            "text": self.words(text),
            "ask": self.words(ask),
            "choices": [*map(self.words, choices)],
            "conclusion": self.words(moment.conclusion),
            "label": moment.label,
            "caption": moment.caption,
            "figures": [
                {
                    "picture": self.figures.setdefault(each, len(self.figures)),
                    "size": each.size,
                    "title": each.title,
                    "places": each.places,
                }
                for each in moment.figures
            ],
        }


_GROUP = re.compile(r"<g (?P<style>[^>]*)>(?P<content>(?:[^<]+|<(?!/?g[ >]))*+)</g>")
_TAG = re.compile(r"<[a-z][^>]*>")
_FONT = re.compile(r'\sfont-[a-z]+="[^"]*"')
_USUAL = re.compile(
    r'\s(?:vector-effect="none"|fill-rule="evenodd"(?= d=)|font-weight="400"|font-style="normal"'
    r'|transform="matrix\(1,0,0,1,0,0\)")'
)


def lean(svg: bytes) -> bytes:
    """Qt opens a group for each change of pen, and gives it a font although each text has its own."""
    last_style, last_end = "", -1

    def group(found: re.Match[str]) -> str:
        nonlocal last_style, last_end
        style, content = " ".join(_FONT.sub("", " " + found["style"]).split()), found["content"].strip()
        follows = last_end >= 0 and not found.string[last_end : found.start()].strip()
        if not content:
            last_end = found.end() if follows else -1
            return ""
        joins = follows and style == last_style and " opacity" not in style
        last_style, last_end = style, found.end()
        return f"\0{content}</g>" if joins else f"<g {style}>{content}</g>"

    text = re.sub(r"</g>\s*\0", "", _GROUP.sub(group, svg.decode()))
    return _TAG.sub(lambda tag: _USUAL.sub("", " ".join(tag[0].split())), text).replace("\n\n", "").encode()
