"""Listings whose entries describe their articles: feeds with layouts, the WordPress API and described pages."""
