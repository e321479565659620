"""Web archives as a source of addresses, and of the pages that a site no longer has."""
