"""What a job asks of a worker, and what the worker reports. Neither holds a password or names any code to run."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter

from newscrawl.stats import RunStats
from newscrawl.warc.input.cc_news import CcNews
from newscrawl.warc.input.files import Stage, WarcFile
from newscrawl.warc.input.record_filter import RecordFilter

OTHER_RELEASE = "runs another release of newscrawl than the lead; install the same on every machine"


class Overrides(BaseModel):
    """The site keys that the lead's command line sets for every site."""

    start_date: datetime | None = None
    end_date: datetime | None = None
    limit: int | None = None
    crawler: str | None = None
    web_archive: bool | tuple[str, ...] | None = None


class SiteTask(BaseModel):
    """One run of a site, which the worker finds in its own copy of the config folder unless it has `urls`."""

    kind: Literal["site"] = "site"
    name: str
    urls: tuple[str, ...] = ()
    repeats: bool
    overrides: Overrides
    # The worker compares these with those of its own copy of the site.
    digests: dict[str, str]


class FileTask(BaseModel):
    """One WARC file: on a disk that all can reach or, if it `is_remote`, in CC-NEWS."""

    kind: Literal["file"] = "file"
    path: Path
    identity: str
    is_remote: bool
    keeps: bool
    hosts: tuple[str, ...]
    listed: bool
    since: datetime | None
    until: datetime | None
    # The worker compares this with what its own settings give.
    bookmark_name: str

    @classmethod
    def of(cls, file: WarcFile, record_filter: RecordFilter, dataset: CcNews | None) -> Self:
        return cls(
            path=file.path.absolute(),
            identity=file.identity,
            is_remote=dataset is not None,
            keeps=bool(dataset and dataset.keeps),
            hosts=tuple(record_filter.given_hosts),
            listed=record_filter.listed,
            since=record_filter.window.start,
            until=record_filter.window.end,
            bookmark_name=record_filter.bookmark_name(file),
        )


Task = SiteTask | FileTask
read_task = TypeAdapter[Task](Annotated[Task, Field(discriminator="kind")]).validate_json


class Report(BaseModel):
    """A worker's counts and progress for one job."""

    stats: RunStats
    # The progress of a WARC file.
    stage: Stage = Stage.WAITING
    position: int = 0
    size: int = 0


def files_at_once(is_remote: bool) -> int:
    """Reading one file takes all of a worker's cores. The next can be downloaded meanwhile."""
    return 2 if is_remote else 1
