"""Finds the next page of a paged list or article."""
