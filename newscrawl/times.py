"""Lengths of time in seconds, and the rule that a time without a zone is in UTC."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

HOUR = 3600
DAY = 24 * HOUR


def in_utc(moment: datetime) -> datetime:
    """The same instant in UTC."""
    return _zoned(moment).astimezone(UTC)


def unix_time(moment: datetime) -> float:
    """Seconds since 1970. Unlike `in_utc`, it cannot overflow in the years 1 and 9999."""
    return _zoned(moment).timestamp()


def _zoned(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def today_in(zone: str | None) -> date:
    """In UTC if no zone is known."""
    return datetime.now(ZoneInfo(zone) if zone else UTC).date()
