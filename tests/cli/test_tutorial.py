"""The tutorial, block by block as it is written, with its three sites served on loopback."""

import re
import shlex
from datetime import date
from pathlib import Path

import pytest
from support.pages import article, hub
from support.web import Answer
from support.wordpress import FIRST_DAY, WordPress

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"


def with_sitemap(web):
    web["/"], web["/story"], web["/wire"] = hub([]), article("story"), article("wire")
    web.with_sitemap(["/story", "/wire", *web.publish([1], published="2024-04-01T00:10:00+02:00")])
    return web


def with_api(web):
    blog = WordPress(web)
    blog.publish([2])
    blog.publish([3], date=FIRST_DAY.replace(month=2))
    return web


def with_paged_links(web):
    page = article(4, published="2024-03-31T23:50:00-05:00", title="Brücke öffnet").replace("utf-8", "iso-8859-1")
    web["/"], web["/older"] = hub(["/older", *web.publish([5], published=None)]), hub(["/news/4", "/wire"])
    web["/news/4"], web["/wire"] = Answer(page.encode("latin-1")), article("wire", published="2024-03-06")
    return web


def test_following_it_gives_the_months_articles_in_pandas(serve, corpus, monkeypatch):
    pytest.importorskip("pandas")
    text = TUTORIAL.read_text()
    for ending, build in {"com": with_sitemap, "org": with_api, "net": with_paged_links}.items():
        text = text.replace(f"https://example.{ending}", build(serve()).root)
    assert set(re.findall(r"https?://([\w.-]+)", text)) == {"127.0.0.1"}
    monkeypatch.chdir(corpus.home)
    printed, session = {}, {}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text):
        if language == "hjson":
            Path("march/input_data.hjson").write_text(block)
        elif language == "ini":
            with Path("march/config.cfg").open("a") as settings:
                settings.write(f"{block}DOWNLOAD_DELAY = 0\n")
        elif language == "pycon":
            *steps, last = (line.removeprefix(">>> ") for line in block.splitlines())
            exec("\n".join(steps), session)
            counts = eval(last, session)
        else:
            for program, *arguments in map(shlex.split, block.splitlines()):
                assert program == "newscrawl"
                printed[arguments[0]] = corpus.run_bare(*arguments).out

    for finding in ("sitemap: ", "WordPress API: ", "plan: 2024-03-01 to 2024-03-31 by links"):
        assert finding in printed["check"]
    assert '"site": "Gazette"' in printed["extract"]
    assert set(re.findall(r"2024-\d\d", printed["report"])) == {"2024-03"}
    assert re.search(r"Outcome: +stored", printed["why"])
    assert counts.to_dict() == {
        ("Courier", date(2024, 3, 1)): 1,
        ("Gazette", date(2024, 3, 5)): 2,
        ("Post", date(2024, 3, 31)): 1,
    }
    assert "Brücke öffnet" in list(session["articles"].title)
