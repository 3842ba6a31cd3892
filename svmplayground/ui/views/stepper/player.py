"""Keeps a recording in step with the fit, and a position in it that can play."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from svmplayground.ui.background import Background
from svmplayground.work.fit import Fit
from svmplayground.work.insight.replay import Replay
from svmplayground.work.runner import Job
from svmplayground.work.solving import GLIMPSE_SECONDS

SPEEDS = (1, 4, 20, 200, 2000)  # steps a second
SIZES = (2, 4, 8, 16, 32)  # of the working set
_MOST_TICKS_A_SECOND = 20


class Player(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.replay: Replay | None = None
        self.speed, self.size = SPEEDS[1], SIZES[0]
        self._wanted = 0  # the step; −1 keeps to the last one through edits
        self._placed_ahead = False  # the position was set for a recording that is still to come
        self._asked: tuple[Fit, int] | None = None
        self._subject: object = None  # the document and machine that the position is in
        self.background = Background("record", self)
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)

    @property
    def steps(self) -> int:
        return self.replay.recording.steps if self.replay else 0

    @property
    def step(self) -> int:
        return self.steps if self._wanted < 0 else min(self._wanted, self.steps)

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def follow(self, fit: Fit, index: int) -> None:
        """Through a drag the last recording stays until the next, unless that is slow to come."""
        if self._asked and self._asked[1] == index and self._asked[0].scene.asks_the_same(fit.scene):
            return
        subject = fit.scene.document, fit.scene.columns, fit.scene.params.task, fit.machine_titles, index
        if subject != self._subject:
            self.stop()
            self._wanted = self._wanted if self._placed_ahead else 0
        self._subject, self._asked = subject, (fit, index)
        self.background.run(
            partial(self._record, fit, index, self.size), partial(self._take, subject), cancel_running=False
        )

    def stop(self) -> None:
        """End all work and drop the recording. The position is kept."""
        self.background.cancel()
        self._clock.stop()
        self.replay = self._asked = None

    def go_to(self, step: int) -> None:
        """−1 is the last step."""
        self._clock.stop()
        self._placed_ahead = self.replay is None
        self._move(step)

    def set_speed(self, speed: int) -> None:
        self.speed = speed
        self._clock.setInterval(1000 // min(speed, _MOST_TICKS_A_SECOND))
        self.changed.emit()

    def set_size(self, size: int) -> None:
        """Record anew, from the start unless the position was the end."""
        if size != self.size:
            self.size, self._wanted = size, min(self._wanted, 0)
            self.stop()
            self.changed.emit()

    def play_or_pause(self) -> None:
        if self.playing:
            self._clock.stop()
        else:
            self._wanted = 0 if self.step == self.steps else self._wanted
            self._clock.start()
        self.set_speed(self.speed)

    def _tick(self) -> None:
        if self.replay:
            self._move(self.step + max(1, self.speed // _MOST_TICKS_A_SECOND))
            if self.step == self.steps:
                self._clock.stop()

    def _move(self, step: int) -> None:
        self._wanted = -1 if self.replay and step >= self.steps else step
        self.changed.emit()

    def _record(self, fit: Fit, index: int, size: int, job: Job) -> Replay:
        drop_the_old_one = partial(self.background.post_for, job, self._take, self._subject, None)
        return Replay.of(fit, index, job.give_way_after(GLIMPSE_SECONDS, drop_the_old_one), size)

    def _take(self, subject: object, replay: Replay | None) -> None:
        if self._asked and subject == self._subject:
            self.replay, self._placed_ahead = replay, False
            self.changed.emit()
