"""`WatchCrawler`, which takes every wanted link on the pages that it polls."""
