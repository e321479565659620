import pytest
from support.web_archives import CommonCrawl, Wayback


@pytest.fixture
def archives(corpus, serve):
    """Stand-ins for both public archives, so that no test of this folder can reach the real ones."""
    both = Wayback(serve()), CommonCrawl(serve())
    corpus.sections["WebArchive"] = {"pause": 0} | both[0].section | both[1].section
    return both


@pytest.fixture
def wayback(archives):
    return archives[0]


@pytest.fixture
def common_crawl(archives):
    return archives[1]


@pytest.fixture
def gone(serve):
    """A site whose port refuses connections."""
    (web := serve()).close()
    return web
