"""Saves the videos on watched pages, with yt-dlp."""
