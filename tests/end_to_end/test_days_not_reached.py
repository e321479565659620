"""What a real crawl and its report say of days that no source reaches."""

import json

from support.web import Answer

MARCH = ("--since", "2024-03", "--until", "2024-03")


def test_a_site_that_is_gone_has_reached_no_day(corpus, web):
    web.otherwise = Answer("Gone", 410)
    summary = corpus.configure(web.url()).run(*MARCH, expect=1).out
    assert "Not reached by any source: 2024-03-01 to 2024-03-31" in summary
    assert "--web-archive" in summary
    (site,) = json.loads(corpus.run("report", "--json").out)["sites"]
    assert [(gap["days"], gap["is_reached"]) for gap in site["gaps"]] == [(31, False)]
