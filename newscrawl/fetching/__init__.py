"""Politeness and safety rules for every request, whichever library sends it."""
