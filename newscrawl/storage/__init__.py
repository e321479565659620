"""Where articles are kept: one module for each store, behind the protocol in `store`."""
