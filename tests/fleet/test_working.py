import gzip
import json
import ssl
from itertools import pairwise

import pytest
import trustme
from support.captures import packed, story
from support.certificates import issue_certificates
from support.command import wait_until
from support.pages import feed
from support.servers import Redis, free_port
from support.web import Answer

from newscrawl.config.fleet import FleetSection
from newscrawl.config.folder import load
from newscrawl.control.controls import Controls
from newscrawl.errors import ConfigError
from newscrawl.fleet.broker import Broker
from newscrawl.ledger import jobs
from newscrawl.ledger.migrations import identity
from newscrawl.ledger.opening import open_ledger


def test_sites_that_share_a_host_keep_its_manners_from_different_workers(fleet, serve):
    shared, webs = serve(), [serve(), serve()]
    fleet.webs.append(shared)
    for web in webs:
        web["/feed"] = feed(map(shared.url, fleet.publish(shared, 35)))
    fleet.configure(*(web.url("/feed") for web in webs), fleet={"sites_per_worker": 1}, Scrapy={"DOWNLOAD_DELAY": 0.2})
    fleet.workers("ada", "ben")
    lead = fleet.corpus.start()
    wait_until(lambda: fleet.busy() == {"ada", "ben"})
    lead.finish()

    fleet.assert_each_stored_once()
    times = [each.at for each in shared.seen]
    # Two crawlers with a delay each would fit twice as many requests into any stretch.
    assert min(later - earlier for earlier, later in zip(times, times[10:], strict=False)) > 8 * 0.2
    is_first = [int(path.rpartition("/")[2]) < 35 for path in shared.requested("/news/")]
    assert 2 <= sum(one != other for one, other in pairwise(is_first)) <= 8


def test_the_leads_summary_names_the_days_that_a_worker_could_not_reach(fleet, web):
    june = "2024-06-11T12:00:00Z"
    web["/feed"] = feed((web.url(path), june) for path in web.publish([1, 2], published=june))
    fleet.configure(web.url("/feed"))
    fleet.workers("ada")
    summary = fleet.corpus.run("--since", "2024-03", "--until", "2024-03").out
    assert "Not reached by any source: 2024-03-01 to 2024-03-31" in summary


def test_a_pause_that_a_host_asks_of_one_worker_binds_the_others(fleet):
    (site,), (web,) = fleet.sites(1, 1), fleet.webs
    web["/sitemap.xml"] = Answer(status=429, headers={"Retry-After": "3600"})
    fleet.configure(site, fleet={"sites_per_worker": 1})
    ada, ben = fleet.workers("ada", "ben")
    fleet.corpus.run(expect=1)
    (ada if "asked for a pause" in ada.err or "429" in ada.err else ben).stop()
    requests = len(web.seen)

    assert "asked for a pause until" in fleet.corpus.run(expect=1).err
    assert len(web.seen) == requests


def test_a_daemon_polls_through_its_workers_and_obeys_ctl(fleet, serve):
    fleet.webs.append(web := serve())
    fleet.configure({"url": web.with_feed(fleet.publish(web, 2)), "name": "Gazette", "daemonize": 1})
    lead = fleet.corpus.start()
    wait_until(lambda: "Waiting for a worker" in lead.err)
    assert "No worker is running" in fleet.corpus.run("status", "--workers", expect=1).out
    fleet.is_serving.clear()
    (ada,) = fleet.workers("ada")
    wait_until(lambda: web.requested("/news/"))
    assert "running on ada" in fleet.corpus.run("status").out
    (status,) = json.loads(fleet.corpus.run("status", "--workers", "--json").out)
    assert (status["worker"], status["state"], status["jobs"]) == ("ada", "working", ["Gazette"])
    fleet.is_serving.set()

    fleet.corpus.run("ctl", "pause")
    requests = len(web.seen)
    web.with_feed(fleet.publish(web, 3))
    assert "another newscrawl is already running" in fleet.corpus.run(expect=1).err
    assert len(web.seen) == requests
    (fleet.corpus.folder / "input_data.hjson").write_text("{base_urls: [")
    fleet.corpus.run("ctl", "resume")
    wait_until(lambda: fleet.stored() == 5)
    fleet.corpus.run("ctl", "stop")

    assert "5 new" in lead.finish().out
    assert ada.finish().err.count("the old site list stays in use") == 1
    fleet.assert_each_stored_once()


def test_the_command_line_reaches_the_workers_and_a_different_config_folder_is_named(fleet, tmp_path):
    first, second = fleet.sites(2, 5)
    fleet.configure(first)
    copy = tmp_path / "copy"
    copy.mkdir()
    (copy / "config.cfg").write_bytes((fleet.corpus.folder / "config.cfg").read_bytes())
    (copy / "input_data.hjson").write_text(json.dumps({"base_urls": [{"url": first, "exclude": "sport"}]}))
    worker = fleet.corpus.start_bare("worker", "-c", copy, "--name", "ada")

    assert "worker ada has other settings for it (links)" in fleet.corpus.run(expect=1).err
    assert "2 new" in fleet.corpus.run("crawl", second, "--limit", 2, "--since", "2024-03-05 08:00+01:00").out
    assert len(list(copy.rglob("*.html.json"))) == 2
    assert "stop the workers first" in fleet.corpus.run("reset", "--yes", expect=1).err
    assert "already running" in fleet.corpus.run_bare("worker", "-c", copy, "--name", "ada", expect=1).err
    worker.stop()


def test_a_job_that_a_worker_cannot_read_fails_with_the_reason(fleet):
    fleet.configure()
    (ada,) = fleet.workers("ada")
    configuration = load(fleet.corpus.folder)
    with open_ledger(configuration) as ledger:
        with ledger.transaction() as connection:
            offered = jobs.offer(connection, [("Gazette", '{"kind": "podcast"}')])
        Broker(configuration.fleet, ledger.read(identity)).announce(offered)
        wait_until(lambda: ledger.read(jobs.standings)[0].is_finished)
        assert "worker ada runs another release" in ledger.read(jobs.standings)[0].report
    ada.stop()


def test_warc_files_are_shared_out_and_read_once(fleet, tmp_path, web):
    (folder := tmp_path / "files").mkdir()
    for file in range(4):
        (folder / f"{file}.warc.gz").write_bytes(packed(*map(story, range(20 * file, 20 * file + 20))))
    remote = "crawl-data/CC-NEWS/2024/03/CC-NEWS-20240306000000-00001.warc.gz"
    web["/crawl-data/CC-NEWS/2024/03/warc.paths.gz"] = gzip.compress(remote.encode())
    web[f"/{remote}"] = packed(story(100), story(101, host="other.test"))
    fleet.configure(CcNews={"base_url": web.url()})
    fleet.workers("ada", "ben")

    assert "80 new, 0 known; 4 of 4 files done" in fleet.corpus.run("warc", folder).out
    assert "4 before this run" in fleet.corpus.run("warc", folder).out
    run = fleet.corpus.run("cc-news", "--since", "2024-03", "--until", "2024-03", "--host", "gazette.test")
    assert "1 new, 0 known, 1 skipped" in run.out
    assert len(fleet.corpus.articles()) == 81
    assert fleet.corpus.sql("select count(distinct writer) from articles") == [(2,)]


def test_a_pause_holds_a_file_and_a_worker_takes_back_what_an_interrupted_lead_left(fleet, tmp_path):
    (file := tmp_path / "pages.warc.gz").write_bytes(packed(*map(story, range(20))))
    fleet.configure()
    lead = fleet.corpus.start("warc", file)
    wait_until(lambda: "Waiting for a worker" in lead.err)
    assert Controls(load(fleet.corpus.folder), "tester").pause().went_well
    (ada,) = fleet.workers("ada")
    wait_until(lambda: fleet.corpus.sql("select count(*) from sources") == [(1,)])
    lead.stop()
    wait_until(lambda: ada.err.count("takes up to") == 2)
    assert fleet.corpus.sql("select count(*) from articles") == [(0,)]

    Controls(load(fleet.corpus.folder), "tester").resume()
    assert "20 new" in fleet.corpus.run("warc", file).out


@pytest.mark.parametrize(
    ("broker", "status", "message"),
    [
        ("redis://:hunter2@127.0.0.1:{free}/0", 1, "cannot use the broker redis://127.0.0.1:"),
        ("redis://:hunter2@127.0.0.1:{port}/0", 1, "cannot use the broker redis://127.0.0.1:"),
        ("amqp://news:hunter2@127.0.0.1:{free}/", 1, "cannot use the broker amqp://127.0.0.1:"),
        ("hunter2", 2, "expected a URL such as redis://"),
    ],
)
def test_a_wrong_broker_is_explained_without_its_password(fleet, web, broker, status, message):
    fleet.configure(web.url(), fleet={"broker": broker.format(free=free_port(), port=fleet.broker.port)})
    run = fleet.corpus.run("check", expect=status)
    assert message in run.err
    assert "hunter2" not in run.err


@pytest.mark.parametrize("password", ["hunter2/a", "1234/hunter2", "1234#hunter2", "1234?hunter2", "hunter2;a"])
def test_a_password_that_would_be_cut_in_two_is_refused(password):
    with pytest.raises(ConfigError, match="write / as %2F") as refusal:
        Broker(FleetSection(ledger="unused", broker=f"amqp://news:{password}@127.0.0.1/"))
    assert "hunter2" not in str(refusal.value)


def test_a_fleet_crawls_over_verified_tls_and_keeps_all_places_after_the_broker_restarts(fleet):
    class SecureRedis(Redis):
        def _prepare(self):
            super()._prepare()
            issue_certificates(self.folder)
            files = dict.fromkeys(("tls-cert-file", "tls-key-file"), "server.pem")
            self.more_options = {"tls-port": tls_port, "tls-auth-clients": "no", **files}

    def crawl_side_by_side(count):
        """The lead, once the worker is in the middle of that many new sites."""
        fleet.is_serving.clear()
        fleet.configure(*fleet.sites(count, 1))
        lead = fleet.corpus.start(**trust)
        wait_until(lambda: all(web.requested("/news/") for web in fleet.webs))
        return lead

    tls_port = free_port()
    with SecureRedis() as redis:
        url = redis.new_url().replace("redis:", "rediss:").replace(f":{redis.port}/", f":{tls_port}/")
        trust = {"env": {"SSL_CERT_FILE": str(redis.folder / "ca_cert_path")}}
        fleet.configure(fleet={"broker": url.replace("127.0.0.1", "localhost")})
        assert "Hostname mismatch" in fleet.corpus.run("worker", expect=1, **trust).err

        fleet.configure(fleet={"broker": url, "sites_per_worker": 2})
        worker = fleet.corpus.start("worker", **trust)
        # A worker with a free place notices at once. One that is full notices only as its jobs end.
        for count in (1, 2):
            lead = crawl_side_by_side(count)
            redis.stop()
            fleet.is_serving.set()
            lead.finish()
            redis.start()
        lead = crawl_side_by_side(2)
        fleet.is_serving.set()
        lead.finish()
        assert "DUMP" not in worker.stop().err
    fleet.assert_each_stored_once()


@pytest.mark.parametrize("scheme", ["rediss", "amqps"])
def test_a_brokers_certificate_is_verified(fleet, serve, web, scheme):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    fleet.configure(web.url(), fleet={"broker": f"{scheme}://news:secret@{serve(tls=context).host}/0"})
    assert "certificate verify failed" in fleet.corpus.run(expect=1).err
