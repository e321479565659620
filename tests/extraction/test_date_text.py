from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.extraction.date_text import find_dates, parse_date, usual_order


@pytest.mark.parametrize(
    "text",
    [
        "2024-05-03",
        "2024/5/3",
        "20240503",
        "May 3, 2024",
        "Friday, May 3rd, 2024",
        "3rd of May 2024",
        "03-May-2024",
        "3 May '24",
        "2024 May 3",
        "Freitag, 3. Mai 2024",
        "3 de mayo de 2024",
        "3 de maig del 2024",
        "3 maggio 2024",
        "3 maja 2024 r.",
        "3 мая 2024 года",
        "3 травня 2024",
        "3 Μαΐου 2024",
        "3 Mayıs 2024",
        "3. toukokuuta 2024",
        "2024. május 3.",
        "2024 m. gegužės 3 d.",
        "2024年5月3日",
        "2024년 5월 3일",
        "٣ مايو ٢٠٢٤",
        "3 במאי 2024",
        "3 मई 2024",
        "3 พ.ค. 2567",
        "ngày 3 tháng 5 năm 2024",
        "12 comments, 3 May 2024",
    ],
)
def test_a_day_is_read_in_many_languages(text):
    moment = parse_date(text)
    assert (moment.value, moment.precision) == (datetime(2024, 5, 3), "day")


@pytest.mark.parametrize(
    ("text", "expected", "precision"),
    [
        ("2024-01-01T00:30+09:00", "2024-01-01T00:30:00+09:00", "minute"),
        ("2024-01-01T00:30-05:00", "2024-01-01T00:30:00-05:00", "minute"),
        ("2024-05-03T15:47:42.389Z", "2024-05-03T15:47:42+00:00", "second"),
        ("2024-05-03 15:47:42 -0400", "2024-05-03T15:47:42-04:00", "second"),
        ("20240503T154742Z", "2024-05-03T15:47:42+00:00", "second"),
        ("1714751262000", "2024-05-03T15:47:42+00:00", "second"),
        ("Fri, 03 May 2024 15:47:42 GMT", "2024-05-03T15:47:42+00:00", "second"),
        ("Fri May 03 15:47:42 CEST 2024", "2024-05-03T15:47:42+02:00", "second"),
        ("Fri May 03 2024 15:47:42 GMT+0200", "2024-05-03T15:47:42+02:00", "second"),
        ("May 3, 2024 at 12:05 a.m. ET", "2024-05-03T00:05:00-04:00", "minute"),
        ("Jan. 3, 2024, 3pm ET", "2024-01-03T15:00:00-05:00", "minute"),
        ("10:30 PM EDT, Fri May 3, 2024", "2024-05-03T22:30:00-04:00", "minute"),
        ("3. Mai 2024 um 15.47 Uhr", "2024-05-03T15:47:00", "minute"),
        ("1er mai 2024 à 15h47", "2024-05-01T15:47:00", "minute"),
        ("2024年5月3日(金) 午後3時47分", "2024-05-03T15:47:00", "minute"),
        ("3 May 2024 10:00-12:00", "2024-05-03T10:00:00", "minute"),
        ("3 May 2024 10:00 IST", "2024-05-03T10:00:00", "minute"),
        ("3 May 2024 25:61", "2024-05-03T00:00:00", "day"),
        ("3 May 2024 - 14.05.2024", "2024-05-03T00:00:00", "day"),
    ],
)
def test_time_and_zone_are_kept_as_written(text, expected, precision):
    moment = parse_date(text)
    assert (moment.value.isoformat(), moment.precision) == (expected, precision)


@pytest.mark.parametrize(
    "text", ["", "May 2024", "3 May", "2024", "yesterday", "31.02.2024", "0001-01-01", "10.1.12.4", "3 cats in 2024"]
)
def test_no_part_of_a_date_is_invented(text):
    assert parse_date(text, "DMY") is None


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("03/05/2024", "DMY", datetime(2024, 5, 3)),
        ("03/05/2024", "MDY", datetime(2024, 3, 5)),
        ("24/05/03", "YMD", datetime(2024, 5, 3)),
        ("25/05/2024", "MDY", datetime(2024, 5, 25)),
        ("05/05/2024", None, datetime(2024, 5, 5)),
    ],
)
def test_order_settles_only_what_the_numbers_leave_open(text, order, expected):
    assert parse_date(text, order).value == expected


def test_an_ambiguous_date_is_not_guessed():
    assert parse_date("03/05/2024") is None
    assert parse_date("3 listopada 2024") is None


def test_language_settles_a_month_name_with_two_meanings():
    assert [parse_date("3 listopada 2024", language=each).value.month for each in ("pl", "hr")] == [11, 10]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("۱۴ اردیبهشت ۱۴۰۳", "2024-05-03"),
        ("1403/12/30", "2025-03-20"),
        ("1399/01/01", "2020-03-20"),
        ("1402/12/30", None),
    ],
)
def test_persian_dates_are_converted(text, expected):
    moment = parse_date(text, language="fa")
    assert (moment and moment.value.date().isoformat()) == expected


def test_order_follows_language_and_region():
    assert [usual_order(tag) for tag in ("en", "en_US", "en-GB", "de", "ja", None)] == [
        *("MDY", "MDY", "DMY", "DMY", "YMD", None)
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["2024", "5", "03", "31", "May", "T", "Z", "pm", "²", "٣", *" .:/-+,'年月"])))
def test_mentions_lie_inside_any_text(pieces):
    text = "".join(pieces)
    assert all(0 <= each.start < each.end <= len(text) and each.readings for each in find_dates(text))


@pytest.mark.parametrize("words", ["", "Published "])
@pytest.mark.parametrize("fraction", ["", ".123456789"])
@pytest.mark.parametrize(
    ("zone", "offset"), [("", ""), ("Z", "+00:00"), ("+05:30", "+05:30"), ("-0400", "-04:00"), ("+15:00", "")]
)
def test_an_iso_time_is_read_alone_and_inside_a_text(words, fraction, zone, offset):
    moment = parse_date(f"{words}2024-05-03T18:04:05{fraction}{zone}")
    assert (moment.value.isoformat(), moment.precision) == (f"2024-05-03T18:04:05{offset}", "second")
    assert parse_date(f"{words}2024-02-30T18:04:05{fraction}{zone}") is None
