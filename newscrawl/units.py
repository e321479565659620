"""Lengths of time in seconds, and counts in words."""

HOUR = 3600
DAY = 24 * HOUR


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
