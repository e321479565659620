"""Runs Scrapy. Nothing else touches its internals, or Twisted's."""
