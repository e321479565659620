import pickle
import re
from datetime import UTC, datetime
from hashlib import md5
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newscrawl.save_path.template import DEFAULT_TEMPLATE, PathTemplate

NOW = datetime(2024, 6, 9, 8, 30, tzinfo=UTC)
STARTED = datetime(2024, 6, 8, tzinfo=UTC)
WORK = Path("/work-folder")
URL = "https://www.news.bbc.co.uk/p/q/story.html"
AWKWARD = ["..", "/", "\\", "%2F", "\0", "con", "NUL.x", ".", " ", "?", "é" * 200, "a" * 300, "\ud800", "{}"]


def template(text, working_path=WORK):
    return PathTemplate(text, working_path, Path("/base"))


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (DEFAULT_TEMPLATE, "/work-folder/data/2024/06/08/news.bbc.co.uk/p_q_story_1717921800.html"),
        ("./%DOMAIN/%subdomains(4)_%url_file_name(3).html", "/base/bbc.co.uk/news_sto.html"),
        ("%time_downloaded(%Y/%d)/%domain_x", "/base/2024/09/bbc.co.uk_x"),
    ],
)
def test_tokens_are_filled_in_also_after_pickling(text, path):
    assert pickle.loads(pickle.dumps(template(text))).render(URL, NOW, STARTED) == Path(path)


def filled(token, url=URL):
    return template(f"a{token}.html").render(url, NOW, STARTED).name[1:-5]


def digest(text):
    return md5(text.encode()).hexdigest()


LONG = "x" * 50
LONG_URL = f"https://www.{LONG}.{LONG}.co.uk/{LONG}/q/{LONG}.html"
LONG_PARTS = {
    "full_domain": f"{LONG}.{LONG}.co.uk",
    "domain": f"{LONG}.co.uk",
    "subdomains": f"{LONG}.",
    "url_directory_string": f"{LONG}_q",
    "url_file_name": LONG,
}


@pytest.mark.parametrize(("part", "value"), LONG_PARTS.items(), ids=list(LONG_PARTS))
def test_each_url_part_is_given_whole_cut_hashed_or_shortened_by_its_hash(part, value):
    expected = {
        f"%{part}": value,
        f"%{part}(7)": value[:7],
        f"%md5_{part}": digest(value),
        f"%md5_{part}(7)": digest(value)[:7],
        f"%md5_{part}(99)": digest(value),
        f"%appendmd5_{part}": value,
        f"%appendmd5_{part}({len(value)})": value,
        f"%appendmd5_{part}(40)": f"{value[:7]}_{digest(value)}",
        f"%appendmd5_{part}(33)": f"_{digest(value)}",
        f"%appendmd5_{part}(32)": digest(value),
        f"%appendmd5_{part}(7)": digest(value)[:7],
    }
    assert {token: filled(f"{token}-", LONG_URL)[:-1] for token in expected} == expected


@pytest.mark.parametrize(
    ("token", "text"),
    [
        ("%time_download", "2024-06-09_08-30-00"),
        ("%time_downloaded", "2024-06-09_08-30-00"),
        ("%time_execution", "2024-06-08_00-00-00"),
        ("%time_download(%H:%M)", "08_30"),
        ("%time_execution(%y%m%d)", "240608"),
        ("%timestamp_download", "1717921800"),
        ("%timestamp_download(5)", "17179"),
        ("%timestamp_execution", "1717804800"),
        ("%timestamp_execution(5)", "17178"),
        ("%max_url_file_name", "story"),
        ("%max_url_file_name(3)", "sto"),
        ("%appendmd5_max_url_file_name", "story"),
        ("%appendmd5_max_url_file_name(3)", digest("story")[:3]),
        ("100%%{0}", "100%{0}"),
    ],
)
def test_times_and_names_are_filled_in(token, text):
    assert filled(token) == text


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("https://www2.Example.com:8080/p/q/", "www2.example.com_8080+example.com+www2.+p_q+index"),
        ("https://user:secret@example.com", "example.com+example.com+++index"),
        ("http://127.0.0.1/b.php?id=1/2#top", "127.0.0.1+127.0.0.1+++b_id=1_2"),
        ("https://example.com/caf%C3%A9/v1.2-x", "example.com+example.com++caf%C3%A9+v1.2-x"),
    ],
)
def test_a_url_is_split_into_its_parts(url, parts):
    assert filled("%full_domain+%domain+%subdomains+%url_directory_string+%url_file_name", url) == parts


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("token", ["%max_url_file_name", "%appendmd5_max_url_file_name"])
def test_elastic_names_share_what_windows_leaves_of_a_path(token, count):
    name = "n" * 500
    path = template("/".join([token] * count) + ".html").render(f"https://a.example/{name}", NOW, NOW, variant=1)
    assert 240 <= len(str(path)) <= 259 - len(".json")
    assert path.name.count(digest(name)) == ("md5" in token)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("%domian/a", "did you mean '%domain'"),
        ("%domain(x)", "number"),
        ("%domain/", "folder"),
        ("%domain(3", "closed"),
    ],
)
def test_a_bad_template_is_told_its_fix(text, hint):
    with pytest.raises(ValueError, match=hint):
        template(text)


def test_a_deep_folder_still_gives_readable_names():
    assert "story" in template(DEFAULT_TEMPLATE, WORK / ("d" * 200) / ("e" * 200)).render(URL, NOW, NOW).name


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from([DEFAULT_TEMPLATE, "%full_domain/%url_directory_string/%url_file_name", "%subdomains/a.html"]),
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4)).map("".join),
)
def test_any_url_gives_distinct_portable_names_below_the_root(text, tail):
    saved = template(text)
    paths = {saved.render(f"http://{tail}", NOW, NOW, variant) for variant in range(3)}
    assert len(paths) == 3
    for path in paths:
        names = path.relative_to(saved.root).parts
        assert len(names) == len(saved.render(URL, NOW, NOW).relative_to(saved.root).parts)
        for name in names:
            assert len(name.encode()) <= 239
            assert not re.search(r'[<>:"|?*\\\x00-\x1f]|[. ]$|^\.|^(con|nul)(\.|$)', name, re.IGNORECASE)
