"""The real yt-dlp, against local servers."""

import asyncio
import json
import os
import random
from dataclasses import replace

import psutil
import pytest
from support.command import has_ended, wait_until
from support.pages import article, hub
from support.web import Answer, redirect

from newscrawl.videos.download import VideoFailure, VideoRequest, download
from newscrawl.videos.folder import VideoFolder, VideoPage

FILM = random.Random(1).randbytes(50_000)


def with_film(web, page, film="/film.mp4", **details):
    web[page] = article(page, extra=f'<video src="{film}"></video>', **details)
    web[film] = Answer(FILM, content_type="video/mp4")
    return page


def watch(corpus, web, pages, keys=None, **sections):
    web["/"] = hub(pages)
    return corpus.configure({"urls": web.url(), "videoregex": "/CLIPS/", **(keys or {})}, **sections)


def saved(corpus):
    pages = {path.parent: json.loads(path.read_text()) for path in corpus.folder.glob("videos/*/*/page.json")}
    return {page["url"]: [(folder / name).read_bytes() for name in page["files"]] for folder, page in pages.items()}


def downloaders(process):
    children = psutil.Process(process.popen.pid).children()
    return [each for each in children if "yt_dlp_main" in str(each.cmdline())]


@pytest.fixture
def fetch(web, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)

    def run(path, **changes):
        order = VideoRequest(web.url(path), ["127.0.0.1"], "newscrawl/test", True, 0, 30, 10**6, None)
        return asyncio.run(download(replace(order, **changes), tmp_path, 60))

    return run


def test_a_video_page_goes_to_yt_dlp_once_however_many_versions_it_has(web, corpus):
    pages = [with_film(web, "/clips/1", title="../../%(id)s --exec $HOME"), with_film(web, "/news/2", "/other.mp4")]
    watch(corpus, web, pages, {"liveregex": "/clips/", "headers": {"X-Token": "secret"}}).run()
    with_film(web, "/clips/1", text="edited")
    corpus.run()

    assert corpus.paths() == ["/clips/1", "/clips/1", "/news/2"]
    assert saved(corpus) == {web.url("/clips/1"): [FILM]}
    assert sorted(path.name for path in (corpus.folder / "videos").rglob("*") if path.is_file()) == [
        "1.mp4",
        "page.json",
    ]
    (request,) = [each for each in web.seen if each.path.endswith(".mp4")]
    assert request.headers["User-Agent"].startswith("newscrawl/")
    assert "X-Token" not in request.headers


def test_without_yt_dlp_the_pages_are_stored_and_their_videos_wait(web, corpus):
    (corpus.home / "sitecustomize.py").write_text("import sys; sys.modules['yt_dlp'] = None")
    watch(corpus, web, [with_film(web, "/clips/1"), with_film(web, "/clips/2")])
    run = corpus.run(env={"PYTHONPATH": str(corpus.home)})
    assert run.err.count("pip install 'newscrawl[video]'") == 1
    assert (len(corpus.paths()), saved(corpus)) == (2, {})
    corpus.run()
    assert list(saved(corpus).values()) == [[FILM], [FILM]]


def test_a_stop_or_a_kill_ends_the_downloads_and_loses_nothing(web, corpus):
    watch(corpus, web, [with_film(web, "/clips/1"), with_film(web, "/clips/2")], Video={"parallel": 1})
    film, web["/film.mp4"] = web.routes["/film.mp4"], web.silence

    for turn in (1, 2):
        crawl = corpus.start()
        wait_until(lambda: len(web.requested("/film")) == turn and len(corpus.paths()) == 2)  # noqa: B023
        (downloader,) = downloaders(crawl)
        if turn == 1:
            assert "2 new" in crawl.stop().out
        else:
            crawl.popen.kill()
        wait_until(lambda: has_ended(downloader))  # noqa: B023

    web["/film.mp4"] = film
    corpus.run()
    assert list(saved(corpus).values()) == [[FILM], [FILM]]


def test_a_download_that_keeps_failing_is_given_up_and_fails_no_site(web, corpus):
    watch(corpus, web, [with_film(web, "/clips/1")], Video={"timeout": 0.01})
    assert ["took over 0.01 seconds" in corpus.run().err for _ in range(4)] == [True, True, True, False]
    assert saved(corpus) == {web.url("/clips/1"): []}


def test_giving_up_keeps_the_whole_files_of_earlier_tries_and_no_pieces(tmp_path):
    videos, page = VideoFolder(tmp_path), VideoPage("http://gazette.example/clip", "gazette", [], 0)
    videos.folder_of(page).mkdir(parents=True)
    for name in ("1.mp4", "2.mp4.part", "2.mp4.part-Frag3", "2.mp4.ytdl", "3.temp.mp4"):
        (videos.folder_of(page) / name).touch()
    assert videos.finish(page, "took too long") == ["1.mp4"]
    assert sorted(path.name for path in videos.folder_of(page).iterdir()) == ["1.mp4", "page.json"]


def test_a_slow_videoregex_costs_no_page(web, corpus):
    pages = [with_film(web, f"/{'a' * 60}{number}") for number in range(3)]
    run = watch(corpus, web, pages, {"videoregex": r"/(a|aa)+(a|aa)+$"}).run()
    assert run.err.count("videoregex is switched off") == 1
    assert corpus.paths() == pages


@pytest.mark.parametrize("way", ["link", "redirect", "redirect through a proxy"])
def test_a_private_address_is_not_reached(web, serve, fetch, way, monkeypatch):
    private = serve("127.0.0.2")
    with_film(web, "/clip", private.url("/film.mp4") if way == "link" else "/film.mp4")
    web["/film.mp4"] = redirect(private.url("/film.mp4"))
    if "proxy" in way:
        private.routes = {web.url(path): answer for path, answer in web.routes.items()}
        monkeypatch.setenv("http_proxy", private.root)

    failure = fetch("/clip")
    assert ("allow_private_hosts" in failure.cause, failure.is_temporary) == (True, False)
    assert set(private.requested()) == ({web.url("/clip"), web.url("/film.mp4")} if "proxy" in way else set())


def test_a_local_file_is_not_read(web, fetch, tmp_path, tmp_path_factory):
    (private := tmp_path_factory.mktemp("private") / "film.mp4").write_bytes(FILM)
    assert fetch(with_film(web, "/clip", private.as_uri()))
    assert list(tmp_path.iterdir()) == []


def test_a_stream_is_joined_from_its_pieces_on_a_private_host_that_is_allowed(web, serve, fetch, tmp_path):
    private = serve("127.0.0.2")
    with_film(web, "/clip", private.url("/film.m3u8"))
    pieces = "".join(f"#EXTINF:1,\n{number}.ts\n" for number in range(2))
    private["/film.m3u8"] = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n{pieces}#EXT-X-ENDLIST\n"
    private["/0.ts"], private["/1.ts"] = FILM[:100], FILM[100:]
    assert fetch("/clip", trusted=["127.0.0.1", "127.0.0.2"]) is None
    assert (tmp_path / "1.mp4").read_bytes() == FILM


def test_a_stream_is_not_handed_to_a_program_that_the_guard_cannot_see_into(web, fetch, tmp_path_factory, monkeypatch):
    ffmpeg = tmp_path_factory.mktemp("bin") / "ffmpeg"
    ffmpeg.write_text(f'#!/bin/sh\necho "$@" >> {ffmpeg}.log\necho "ffmpeg version 7.0 Copyright"')
    ffmpeg.chmod(0o755)
    monkeypatch.setenv("PATH", str(ffmpeg.parent))
    with_film(web, "/clip", "/film.m3u8")
    web["/film.m3u8"] = '#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-KEY:METHOD=SAMPLE-AES,URI="k"\n#EXTINF:1,\n0.ts\n'
    assert "only another program" in fetch("/clip").cause
    assert web.host not in ffmpeg.with_suffix(".log").read_text()


def test_one_dead_video_does_not_cost_the_others_on_its_page(web, fetch, tmp_path):
    with_film(web, "/clip")
    web["/clip"] = article(1, extra='<video src="/gone.mp4"></video><video src="/film.mp4"></video>')
    failure = fetch("/clip")
    assert ("404" in failure.cause, failure.is_temporary) == (True, False)
    assert (tmp_path / "2.mp4").read_bytes() == FILM


def test_a_page_without_a_video_is_no_failure(web, fetch):
    assert fetch(*web.publish([1])) is None


def test_a_video_that_is_too_large_is_given_up(web, fetch):
    assert fetch(with_film(web, "/clip"), max_size=1000) == VideoFailure("larger than [Video] max_size, 1,000 bytes")
