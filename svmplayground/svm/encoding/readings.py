"""How a column's cells were read, which a model keeps so that it reads new rows the same way."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896  # the years 1 to 9999


class Reading(NamedTuple):
    kind: Literal["number", "date", "time"] = (
        "number"  # a date is days since 1970, and a time a share of a day
    )
    unit: str = ""  # such as kg, $ or %
    decimal: Literal["", ".", ","] = ""  # empty where no cell showed it
    order: Literal["", "dmy", "mdy"] = ""  # of day and month in 01/02/2021
    gaps: tuple[str, ...] = ()  # more spellings of a missing value
    whole_percent: bool = False  # 12% is 12, as files before version 3 have it
    parts: tuple[str, ...] = ()  # the names of the columns of sparse rows, where their file gave some

    @property
    def is_moment(self) -> bool:
        return self.kind != "number"

    @property
    def needs_reader(self) -> bool:
        """Whether `float` would not do for the cells that it was read from."""
        return bool(self.is_moment or self.unit or self.gaps or self.decimal == ",")

    def with_gaps(self, marks: Iterable[str]) -> "Reading":
        return self._replace(gaps=tuple(dict.fromkeys((*self.gaps, *marks))))

    def unusual(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults."""
        return {name: value for name, value in self._asdict().items() if value != self._field_defaults[name]}

    def moment_text(self, days: float) -> str:
        """Return a date or a time as ISO 8601 has it, without the parts that are 0."""
        if self.kind == "time":
            minutes, seconds = divmod(round(abs(days) * 86_400), 60)
            clock = f"{'-' if days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}"
            return f"{clock}:{seconds:02}" if seconds else clock
        if not _FIRST_DAY <= days <= _LAST_DAY:
            return f"day {days:g}"
        moment = datetime(1970, 1, 1) + timedelta(milliseconds=round(days * 86_400_000))
        parts = "milliseconds" if moment.microsecond else "seconds" if moment.second else "minutes"
        return moment.isoformat(" ", parts).removesuffix(" 00:00")


PLAIN = Reading()
Readings = tuple[Reading, ...]  # for each feature, or none if all are plain
