"""A month of a site with trafilatura, run in its own environment: URL FIRST_DAY LAST_DAY FOLDER.

It takes the links of the sitemaps and feeds. Unless it finds pages before, in and after the month, it crawls too.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from courlan import is_navigation_page
from trafilatura import bare_extraction, fetch_response
from trafilatura.feeds import find_feed_urls
from trafilatura.settings import use_config
from trafilatura.sitemaps import sitemap_search
from trafilatura.spider import focused_crawler

MOST_PAGES_CRAWLED = 1000


def main(home: str, first: str, last: str, folder: str) -> None:
    config = use_config()
    config["DEFAULT"].update(SLEEP_TIME="0", SSRF_PROTECTION="off")  # The sites are on loopback.
    Path(folder).mkdir()
    tried, texts, days = set(), set(), set()

    def store(urls: list[str]) -> None:
        fresh = [url for url in dict.fromkeys(urls) if url not in tried and not is_navigation_page(url)]
        tried.update(fresh)
        with ThreadPoolExecutor(4) as pool:
            for url, page in zip(fresh, pool.map(lambda url: fetch_response(url, config=config), fresh), strict=True):
                found = page and page.status == 200 and bare_extraction(page.data, url, with_metadata=True)
                if not found or not found.date:
                    continue
                days.add(found.date)
                if first <= found.date <= last and found.text not in texts:
                    texts.add(found.text)
                    article = {"url": url, "maintext": found.text}
                    Path(folder, f"{len(texts)}.html.json").write_text(json.dumps(article))

    store(sitemap_search(home, config=config) + find_feed_urls(home, config=config))
    if not (texts and min(days) < first and max(days) > last):
        store(focused_crawler(home, MOST_PAGES_CRAWLED, config=config)[1])


if __name__ == "__main__":
    main(*sys.argv[1:])
