"""What every importer returns."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(slots=True)
class Imported:
    """One file's entries, as in `input_data.hjson`, and in `left_out` what could not be carried over and why."""

    entries: list[dict[str, object]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    # Further files that were read for it, and that are no site files on their own.
    companions: list[Path] = field(default_factory=list)

    @property
    def bare_urls(self) -> list[str] | None:
        """The addresses, if no entry says anything else."""
        urls = [url for entry in self.entries if len(entry) == 1 and isinstance(url := entry.get("url"), str)]
        return urls if len(urls) == len(self.entries) else None
