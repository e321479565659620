import pytest


@pytest.fixture
def rechecking(corpus):
    """A corpus that looks again, on every run, at what its feeds still list."""
    corpus.sections["Crawler"] = {"hours_to_pass_for_redownload_by_rss_crawler": 0}
    return corpus
