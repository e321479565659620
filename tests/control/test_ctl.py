import json
import signal
import threading
import time

import psutil
import pytest
from support.command import wait_until
from support.pages import article, hub
from support.web import Answer

from newscrawl.config.folder import load
from newscrawl.control.controls import Controls, NotRunningError
from newscrawl.corpus.status import site_statuses
from newscrawl.errors import ConfigError, NewscrawlError
from newscrawl.videos.folder import VideoFolder

ONE_AT_A_TIME = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}


def controls(corpus, patience=60):
    return Controls(load(corpus.folder), "tester", patience)


def gazette(web, numbers, **keys):
    return {"url": web.with_feed(web.publish(numbers)), "name": "Gazette", **keys}


def hold_first_article(web):
    """Whichever article is asked for first is answered only once the event is set."""
    release = threading.Event()

    def held(handler):
        release.wait(60)
        return article(handler.path)

    for path in list(web.routes):
        if path.startswith("/news/"):
            web[path] = held
    return release


def states(corpus, later=0):
    return [each.state for each in site_statuses(load(corpus.folder), time.time() + later)]


def test_a_pause_holds_a_run_under_way_and_costs_it_nothing(web, corpus):
    site, release = gazette(web, range(6)), hold_first_article(web)
    process = corpus.configure(site, Scrapy=ONE_AT_A_TIME | {"DOWNLOAD_TIMEOUT": 2}).start()
    wait_until(lambda: web.requested("/news"))
    assert controls(corpus).pause().went_well
    release.set()
    wait_until(corpus.articles)
    time.sleep(2.5)  # Longer than a request may take.
    assert (len(web.requested("/news")), states(corpus)) == (1, ["paused"])

    assert corpus.run("ctl", "resume").out in ("Resumed.\n", "Resumed. The run has since ended.\n")
    assert "6 new" in process.finish().out
    assert len(web.requested("/news")) == 6
    assert corpus.sql("select max(attempts) from links") == [(0,)]
    assert "Paused by tester" in process.err


def test_a_resume_succeeds_though_the_run_ends_before_it_answers(web, corpus):
    process = corpus.configure(gazette(web, [1], daemonize="1d")).start()
    wait_until(lambda: "1 new" in process.err)
    assert controls(corpus).pause().went_well
    process.popen.send_signal(signal.SIGSTOP)
    sender = corpus.start("ctl", "resume")
    wait_until(lambda: corpus.sql("select verb from commands") == [("resume",)])
    process.popen.kill()
    assert sender.finish().out == "Resumed. The run has since ended.\n"


def test_a_pause_outlasts_the_daemon_and_keeps_cron_runs_empty(web, corpus):
    daemon = corpus.configure(gazette(web, [1], daemonize=0.3)).start()
    wait_until(corpus.articles)
    assert corpus.run("ctl", "pause").out == "Paused.\n"
    assert "Stopped" in corpus.run("ctl", "stop").out
    daemon.finish()
    requests = len(web.seen)
    assert states(corpus, later=86400) == ["paused"]
    assert "this run does nothing" in corpus.run("--once").err

    daemon = corpus.start()
    wait_until(lambda: "nothing is requested until `newscrawl ctl resume`" in daemon.err)
    assert controls(corpus).grab("Gazette").lines == ["Gazette was not polled: the crawl is paused; resume it first"]
    assert len(web.seen) == requests
    web.with_feed(web.publish([1, 2]))
    assert controls(corpus).resume().lines == ["Resumed."]
    wait_until(lambda: len(corpus.articles()) == 2)
    assert "Aborted" in corpus.run("ctl", "abort").out
    assert "Interrupted" in daemon.finish(expect=130).err


def test_a_run_that_is_no_daemon_does_not_wait_out_a_pause_for_ever(web, corpus):
    site, release = gazette(web, range(4)), hold_first_article(web)
    process = corpus.configure(site, Scrapy=ONE_AT_A_TIME, Crawler={"longest_pause": 1}).start()
    wait_until(lambda: web.requested("/news"))
    assert "ends if the pause lasts 1 seconds" in controls(corpus).pause().lines[0]
    release.set()
    run = process.finish()
    assert ("1 new" in run.out, "3 left for later" in run.out, "longest_pause" in run.err) == (True, True, True)
    assert len(web.requested("/news")) == 1
    assert "lifted" in controls(corpus).resume().lines[0]
    assert "3 new" in corpus.run().out


def test_stop_finishes_the_link_under_way_and_the_next_start_goes_on_at_once(web, corpus):
    site, release = gazette(web, range(4), daemonize="1d"), hold_first_article(web)
    process = corpus.configure(site, Scrapy=ONE_AT_A_TIME).start()
    wait_until(lambda: web.requested("/news"))
    impatient = controls(corpus, patience=1).stop()
    assert (impatient.went_well, "still finishing" in impatient.lines[0]) == (False, True)
    release.set()
    process.finish()
    assert (len(corpus.articles()), len(web.requested("/news")), states(corpus)) == (1, 1, ["interrupted"])

    process = corpus.start()
    wait_until(lambda: len(corpus.articles()) == 4)
    assert controls(corpus).stop().went_well
    process.finish()
    assert len(web.requested("/news")) == 4


@pytest.mark.parametrize("held_at", ["/robots.txt", "/feed"])
def test_stop_does_not_wait_for_a_turn_that_is_far_off(web, corpus, held_at):
    site = gazette(web, [1])
    web[held_at] = Answer(status=429, headers={"Retry-After": "115"})
    process = corpus.configure(site, Scrapy={"RETRY_TIMES": 1}).start()
    wait_until(lambda: web.requested(held_at))
    assert controls(corpus).stop().went_well
    assert "ERROR" not in process.finish().err
    assert web.requested(held_at) == [held_at]


def test_abort_ends_a_stop_that_takes_too_long(web, corpus):
    site = gazette(web, [1])
    web["/news/1"] = web.silence
    process = corpus.configure(site, Scrapy={"DOWNLOAD_TIMEOUT": 600}).start()
    wait_until(lambda: web.requested("/news"))
    assert not controls(corpus, patience=1).stop().went_well
    assert controls(corpus).abort().went_well
    process.finish(expect=130)


def test_no_video_is_begun_during_a_pause_and_a_stop_leaves_it_to_the_next_run(web, corpus):
    web["/"], web["/news/1"] = hub(["/news/1"]), ""
    release = hold_first_article(web)
    process = corpus.configure({"urls": web.url(), "videoregex": "/news/", "daemonize": "1d"}).start()
    wait_until(lambda: web.requested("/news"))
    controls(corpus).pause()
    release.set()
    wait_until(corpus.articles)
    assert not any("yt_dlp_main" in str(each.cmdline()) for each in psutil.Process(process.popen.pid).children())
    assert controls(corpus).stop().went_well
    process.finish()
    assert [page.url for page in VideoFolder(corpus.folder / "videos").waiting()] == [web.url("/news/1")]


def test_a_command_that_went_unanswered_reaches_neither_that_run_nor_the_next(web, corpus):
    process = corpus.configure(gazette(web, [1], daemonize="1d")).start()
    wait_until(lambda: "1 new" in process.err)
    process.popen.send_signal(signal.SIGSTOP)
    assert "withdrawn" in corpus.run("ctl", "stop", "--timeout", 0.3, expect=1).err
    process.popen.send_signal(signal.SIGCONT)
    assert controls(corpus).grab("Gazette").lines == ["Gazette: 0 new, 1 known"]

    process.popen.send_signal(signal.SIGSTOP)
    sender = corpus.start("ctl", "stop")
    wait_until(lambda: corpus.sql("select verb from commands") == [("stop",)])
    for each in (sender, process):
        each.popen.kill()
        each.popen.wait()
    process = corpus.start()
    wait_until(lambda: not corpus.sql("select verb from commands"))
    assert controls(corpus).grab("Gazette").went_well
    process.stop()


def test_grab_polls_now_and_reports_the_result(web, serve, corpus):
    other = serve()
    once = {"url": other.with_feed([]), "name": "Bugle", "crawler": "RssCrawler"}
    process = corpus.configure(gazette(web, [1], daemonize="1d"), once).start()
    wait_until(lambda: "Gazette: 1 new" in process.err and "Bugle: 0 new" in process.err)
    web.with_feed(web.publish([1, 2]))
    assert corpus.run("ctl", "grab", "gazette").out == "Gazette: 1 new, 1 known\n"
    assert "did you mean 'Gazette'?" in corpus.run("ctl", "grab", "Gazzette", expect=2).err

    other["/feed"] = Answer(status=500)
    failed = controls(corpus).grab("Bugle")
    assert (failed.went_well, "Bugle failed" in failed.lines[0], "500" in failed.lines[0]) == (False, True, True)
    with pytest.raises(NewscrawlError, match="writes no WARC files"):
        controls(corpus).rotate()
    process.stop()
    assert (len(web.times("/feed")), len(other.times("/feed"))) == (2, 2)


def test_a_rush_lasts_until_it_is_removed_also_across_a_restart(web, corpus):
    corpus.configure(gazette(web, [1], daemonize="1d"), Crawler={"daemon_rush": 0.2}).run("--once")
    assert "No daemon is running" in corpus.run("ctl", "rush", "Gazette").out
    process = corpus.start()
    wait_until(lambda: len(web.times("/feed")) >= 4)
    assert "every 0.2 s (rushed)" in controls(corpus).info("Gazette")[0].lines()[0]
    assert corpus.run("ctl", "rush", "Gazette", "--remove").out == "Gazette is now polled every 86400 s.\n"
    time.sleep(0.3)
    polls = len(web.times("/feed"))
    time.sleep(0.7)
    assert len(web.times("/feed")) == polls
    assert controls(corpus).rush("Gazette").lines == ["Gazette is now polled every 0.2 s."]
    wait_until(lambda: len(web.times("/feed")) >= polls + 2)
    process.stop()


def test_with_no_crawl_running_info_works_and_the_others_say_so(web, corpus):
    corpus.configure(gazette(web, [1, 2], daemonize="15m"))
    assert "no crawl is running" in corpus.run("ctl", "stop", expect=1).err
    assert "not run yet" in controls(corpus).info("Gazette")[0].lines()[0]
    del web.routes["/news/2"]
    corpus.run("--once")
    (info,) = json.loads(corpus.run("ctl", "info", "gazette", "--json").out)
    assert (info["status"]["state"], info["interval"]) == ("ok", 900)
    assert info["counts"] == {"articles": 1, "queued": 0, "to_retry": 1, "failed": 0}
    with pytest.raises(ConfigError, match="did you mean 'Gazette'"):
        controls(corpus).info("gazete")

    idle = controls(corpus)
    for action in (idle.pause, idle.resume, idle.stop, idle.abort, idle.rotate, lambda: idle.grab("Gazette")):
        with pytest.raises(NotRunningError):
            action()
    assert states(corpus) == ["ok"]
    assert idle.pause(anyway=True).went_well
    assert states(corpus) == ["paused"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [(["grab"], "name a SITE"), (["pause", "Gazette"], "takes no site"), (["stop", "--remove"], "only with rush")],
)
def test_words_that_do_not_fit_the_action_are_refused(corpus, words, complaint):
    assert complaint in corpus.run("ctl", *words, expect=2).err
