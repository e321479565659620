"""Articles from WARC files on the disk, and from CC-NEWS."""
