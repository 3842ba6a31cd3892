"""Makes Qt's SVG a fraction of its size, since a hand-out has dozens. The picture stays the same."""

import re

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
