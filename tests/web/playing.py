"""Puts scenes into the page's playground, and finds its points on the screen."""

import json

from svmplayground.formats.playground import embedded_bytes, scene_text

PLAYGROUND = "svm-playground"
CANVAS = f"{PLAYGROUND} >> canvas"


def embedded(scene, path):
    path.write_bytes(embedded_bytes(scene))
    return path


def opened(browser, path, **options):
    browser.open(path, **options)
    browser.of(PLAYGROUND, "ready")


def begin(browser, scene):
    browser.of(PLAYGROUND, f"begin({json.dumps(scene_text(scene))})")


def decision(browser, X):
    return browser.of(PLAYGROUND, f"decision({json.dumps(X.tolist())})")


def pixel(browser, x, y):
    box = browser.box(CANVAS)
    across, down = (browser.of(PLAYGROUND, f"viewport.{call}") for call in (f"across({x})", f"down({y})"))
    return box["x"] + across, box["y"] + down


def said(browser, words, part=".status"):
    """Wait until this part of the playground has these words, and return its text."""
    text = f"document.querySelector('{PLAYGROUND}').shadowRoot.querySelector('{part}').textContent"
    browser.wait_for(f"{text}.includes({json.dumps(words)})")
    return browser.value(text)
