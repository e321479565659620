"""WARC files: reading their records, and the two features that are built on that."""
