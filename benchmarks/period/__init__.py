"""How much of a past month each tool stores, given only a front page."""
