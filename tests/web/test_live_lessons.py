"""Bundled lessons as hand-outs: what can be done in the page ticks itself, and the rest is watched."""

from tests.web.playing import pixel


def playground_of(browser, step):
    browser.of(f"#step-{step}", "scrollIntoView()")
    browser.wait_for(f"document.querySelector('#step-{step} svm-playground')?.ready.then(() => true)")


def is_ticked(step):
    return f"document.querySelector('#step-{step}').classList.contains('done')"


def test_a_step_is_done_in_the_page_and_keeps_its_tick(browser, command, qapp, tmp_path):
    told = command("handout lesson:hard-margin -o page.html").err
    assert told.strip() == "Step 4: Students can only watch its task, since the page has no views."
    browser.open(tmp_path / "page.html")
    playground_of(browser, 1)
    browser.stroke(pixel(browser, 1.5, 2), pixel(browser, 1.2, 1.8))  # a support vector
    browser.wait_for("!document.querySelector('#step-1 .text').innerText.includes('2.12')")
    assert not browser.value(is_ticked(1))
    browser.click("svm-playground >> .history button")
    browser.stroke(pixel(browser, 3, 3), pixel(browser, 4, 0.5))
    browser.wait_for(is_ticked(1))
    assert "does not affect the boundary" in browser.text("#step-1 .conclusion")

    playground_of(browser, 2)
    browser.click("#step-2 .perform")
    browser.wait_for(is_ticked(2))
    assert "The margin is now 3.59" in browser.text("#step-2 .conclusion")
    browser.click("#step-3 .skip")
    assert "Press Show me to watch" in browser.text("#step-4 .ask")
    assert not browser.complaints()

    browser.open(tmp_path / "page.html", keeps=True)
    assert browser.text(".progress span") == "2 of 3 done"


def test_a_prediction_moves_the_live_picture(browser, command, qapp, tmp_path):
    command("handout lesson:soft-margin -o page.html")
    browser.open(tmp_path / "page.html")
    playground_of(browser, 3)
    browser.click("#step-3 .choices button")
    assert "narrow margin avoids slack" in browser.text("#step-3 .verdict")
    browser.click("#step-3 .choices button + button")
    browser.wait_for(
        "document.querySelector('#step-3 .conclusion').innerText.includes('At C = 0.1 it is 2.77')"
    )
    assert browser.of("#step-3 svm-playground", "settings")["C"] == 0.1
    assert "may enter" in browser.of("#step-1 .text dfn + dfn", "ariaDescription")
