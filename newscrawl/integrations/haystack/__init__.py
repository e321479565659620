"""Haystack components that give articles as `Document`s."""

from newscrawl.extras import require_extra

require_extra("haystack", "haystack", "the Haystack components need an extra")

from newscrawl.integrations.haystack.components import NewsCrawler, NewsScraper  # noqa: E402 - only after the check

__all__ = ["NewsCrawler", "NewsScraper"]
