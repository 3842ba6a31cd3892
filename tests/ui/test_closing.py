"""A write that fails as the window closes is still reported."""

import pytest
from PySide6.QtWidgets import QMessageBox

from svmplayground.errors import InputError
from svmplayground.ui.files import autosave, exporting, saving
from tests.file_dialogs import answer, name_file


def full_disk(*_, **__):
    raise InputError("The disk is full.")


@pytest.mark.parametrize(("module", "keys"), [(saving, "Ctrl+S"), (exporting, "Ctrl+Shift+E")])
def test_a_failed_write_keeps_the_window_open(app, tmp_path, monkeypatch, module, keys):
    monkeypatch.setattr(module, "write_atomically", full_disk)
    # The closing comes straight after the write is asked for, before any result can be delivered.
    monkeypatch.setattr(
        module, "ask_to_save", lambda *given: (given[-1](tmp_path / given[-2]), app.window.close())
    )
    app.key(keys)
    assert app.window.isVisible()
    assert "disk is full" in answer(app, QMessageBox)
    assert app.window.close()


def test_a_write_that_succeeds_lets_it_close(app, tmp_path):
    app.key("Ctrl+S")
    name_file(app, tmp_path / "mine", settle=False)
    assert app.window.close()
    assert (tmp_path / "mine.svmplay").exists()


def test_edits_that_cannot_be_autosaved_stop_one_quit(app, monkeypatch):
    monkeypatch.setattr(autosave, "write_atomically", full_disk)
    app.click((0, 0.2))
    assert not app.window.close()
    assert "not autosaved. The disk is full." in answer(app, QMessageBox)
    assert app.window.close()
