"""How people and spreadsheets spell dates and times. Exports carry these functions' source."""

import datetime
import re
from collections.abc import Iterable
from typing import Literal

_MONTHS = (
    "jan|jän|ene|gen feb|fév mar|mär|mrz apr|avr|abr may|mai|mag jun|juin|giu "
    "jul|juil|lug aug|aoû|ago sep|set oct|okt|ott|out nov dec|dez|déc|dic"
)
_CLOCK = re.compile(
    r"(.*?)(?:^|[ ,t]+)(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?([ap]m)? ?"
    r"(?:z|utc|gmt)?(?:([+-]\d\d?):?(\d\d)?)?"
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|-(\d\d)|(\d\d)(\d\d)|年(\d\d?)月(\d\d?)日)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_WORDED = re.compile(
    r"(?:[^\W\d]+,? )??(?:(\d\d?)\.?[-/ ]?)?([^\W\d]{3,10})\.?[-/ ]?(?:(\d\d?)(?:, ?|[-/ ]))?(\d{4}|\d\d)"
)
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th|er)\b| (de|of|at)(?= )")


def parse_moment(cell: str, order: str = "dmy") -> tuple[float, Literal["date", "time"]] | None:
    """Return a date as days since 1970, or a time alone as a share of a day. A time zone is turned into UTC."""
    text, share = _FILLER.sub("", cell.strip().lower()), 0.0
    if len(text) > 50:
        return None
    if clock := _CLOCK.fullmatch(text):
        text, hour, minute, second, half, zone, zone_minutes = clock.groups()
        hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
        offset = 60 * int(zone or 0) + int((zone or "+")[0] + (zone_minutes or "0"))
        share = (60 * (60 * hours + int(minute) - offset) + float((second or "0").replace(",", "."))) / 86_400
        if not text:
            return share, "time"
    if not (parts := _year_month_day(text, order)):
        return None
    year, month, day = int(parts[0]), int(parts[1]), int(parts[2])
    if len(parts[0]) == 2:  # as spreadsheets have it
        year += 2000 if year < 30 else 1900
    try:
        return (datetime.date(year, month, day) - datetime.date(1970, 1, 1)).days + share, "date"
    except ValueError:
        return None


def _year_month_day(text: str, order: str) -> list[str]:
    if found := _YEAR_FIRST.fullmatch(text):
        return [found[1], *filter(None, found.groups()[2:]), "1"]
    if found := _YEAR_LAST.fullmatch(text):  # with points, the day comes first everywhere
        return (
            [found[4], found[1], found[3]]
            if order == "mdy" and found[2] != "."
            else [found[4], found[3], found[1]]
        )
    if found := _WORDED.fullmatch(text):
        for month, starts in enumerate(_MONTHS.split(), 1):
            if re.match(starts, found[2]):
                return [found[4], str(month), found[1] or found[3] or "1"]
    return []


def orders_that_fit(cells: Iterable[str]) -> set[str]:
    """Return "dmy", "mdy", or both where no cell tells them apart. Empty where the order does not matter."""
    proven, is_doubtful = set(), False
    for cell in cells:
        if (found := _YEAR_LAST.match(cell.strip())) and found[2] != ".":
            first, second = int(found[1]), int(found[3])
            if (first > 12) != (second > 12):
                proven.add("dmy" if first > 12 else "mdy")
            is_doubtful |= first != second
    return proven or ({"dmy", "mdy"} if is_doubtful else set())
