"""Finds the articles of the days that the feeds and sitemaps of a site leave out."""
