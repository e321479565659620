import sys
from datetime import UTC, datetime, timedelta, timezone

from newscrawl.text import comparable, hash64, printable, single_spaced
from newscrawl.times import in_utc, unix_time


def test_every_kind_of_whitespace_becomes_one_space():
    for space in filter(str.isspace, map(chr, range(sys.maxunicode))):
        assert single_spaced(f"{space}a{space}b {space}c{space}") == "a b c"


def test_what_cannot_be_printed_is_replaced_in_place():
    assert printable("é\x1b\u200b\udc80.", "?") == "é???."


def test_texts_compare_by_their_letters_and_digits():
    assert comparable("Straße_12: “Öl”!") == "strasse12öl"


def test_the_hash_keeps_the_values_that_ledgers_hold():
    assert hash64("example.com/é") == 8485836552310251697


def test_a_time_without_a_zone_is_in_utc():
    noon = datetime(2024, 3, 1, 12, tzinfo=UTC)
    for moment in (noon.replace(tzinfo=None), noon.astimezone(timezone(timedelta(hours=9)))):
        assert in_utc(moment).isoformat() == "2024-03-01T12:00:00+00:00"
        assert unix_time(moment) == 1_709_294_400


def test_the_first_possible_day_has_a_unix_time_in_any_zone():
    assert unix_time(datetime.min.replace(tzinfo=timezone(timedelta(hours=1)))) == unix_time(datetime.min) - 3600
