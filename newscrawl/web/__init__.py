"""The dashboard: read-only web pages and metrics over the ledger."""
