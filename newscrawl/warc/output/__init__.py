"""WARC 1.1 files that hold every exchange of a crawl, and their upload."""
