"""When a site whose listings work counts as failing."""

import pytest
from support.notices import WALLS, feed_of, notice
from support.pages import hub
from support.web import Answer


@pytest.mark.parametrize("refusal", [Answer(status=403), notice(*WALLS["Japanese outage"])], ids=["403", "stand-in"])
def test_a_site_fails_from_the_refusal_of_its_new_stories_until_it_gives_one(web, rechecking, refusal):
    rechecking.configure(feed_of(web, *web.publish([1]))).run()
    web.otherwise = refusal
    feed_of(web, "/news/1", "/news/2", "/news/3")
    web["/robots.txt"] = ""
    for _ in range(4):
        assert "its last 2 new links gave no article" in rechecking.run(expect=1).err
    assert "failing" in rechecking.run("status", expect=1).out
    feed_of(web, "/news/1", *web.publish([4]))
    rechecking.run()
    rechecking.run("status")


def test_refusals_add_up_over_polls_that_bring_one_story_each(web, corpus):
    corpus.configure(feed_of(web, *web.publish([1]))).run()
    for number, status in ((2, 0), (3, 1)):
        web[f"/news/{number}"] = Answer(status=403)
        feed_of(web, "/news/1", f"/news/{number}")
        corpus.run(expect=status)


def test_a_quiet_site_with_dead_links_or_a_few_closed_stories_is_well(web, rechecking):
    web["/news/7"] = web["/news/8"] = Answer(status=403)
    rechecking.configure(feed_of(web, *web.publish([1]), "/news/7", "/news/8")).run()
    feed_of(web, "/news/1", "/news/7", "/news/8", "/news/9")
    for _ in range(4):
        rechecking.run()
    rechecking.run("status")


def test_a_recursive_crawl_fails_while_its_domain_is_parked(web, corpus):
    web["/"] = [hub(web.publish([1])), notice("Ez a domain eladó", "Tegyen ajánlatot még ma.", menu="")]
    corpus.configure({"url": web.url(), "crawler": "RecursiveCrawler"}).run()
    for _ in range(2):
        assert "no longer links to any page" in corpus.run(expect=1).err
