"""The files opened or saved lately."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

_MOST = 10


class Recent:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        try:
            return [Path(name) for name in json.loads(str(self._settings.value("recent", "[]")))]
        except (ValueError, TypeError):
            return []

    def add(self, path: Path) -> None:
        path = path.absolute()
        newest_first = [path, *(other for other in self.paths() if other != path)][:_MOST]
        self._settings.setValue("recent", json.dumps([str(each) for each in newest_first]))
