"""Shares a crawl among machines: a lead keeps the schedule, and Celery hands its jobs to workers."""
