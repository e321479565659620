from support.command import wait_until
from support.web_archives import Wayback, stories


def test_workers_share_an_archives_pace_and_the_leads_flag(fleet, serve):
    wayback, sites = Wayback(serve()), [serve(), serve()]
    wayback.rows_per_page = 1
    wayback.captures = [*stories(sites[0], range(6)), *stories(sites[1], range(6, 12))]
    section = wayback.section | {"wayback_queries_per_minute": 150}
    fleet.configure(*(web.url() for web in sites), fleet={"sites_per_worker": 1}, WebArchive=section)
    fleet.workers("ada", "ben")
    lead = fleet.corpus.start("crawl", "--web-archive", "wayback")
    wait_until(lambda: fleet.busy() == {"ada", "ben"})
    lead.finish()

    assert [each["url"] for each in fleet.corpus.articles()] == sorted(each.url for each in wayback.captures)
    times = [each.at for each in wayback.web.seen if each.path.startswith("/cdx")]
    # Two workers with a pace each would fit twice as many queries into any stretch.
    assert min(later - earlier for earlier, later in zip(times, times[6:], strict=False)) > 5 * 0.4
