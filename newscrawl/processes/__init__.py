"""Starts child processes, talks to them, and has them end with their parent, on Linux, macOS and Windows."""
