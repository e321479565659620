"""`ArchiveCrawler`, for a site's dated or numbered pages, and corpusbuilder's tagged file."""
