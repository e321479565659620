"""Tells a running crawl what to do, through its ledger."""
