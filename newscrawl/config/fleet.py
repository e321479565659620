"""`[Fleet]`: a ledger on a database server, and a broker that hands work to other machines."""

from typing import Annotated, Self

from pydantic import Field, SecretStr, model_validator

from newscrawl.config.model import Model
from newscrawl.config.values import Count, Seconds
from newscrawl.times import DAY


class FleetSection(Model):
    """The addresses of the shared ledger and the broker, and how work is leased."""

    ledger: SecretStr | None = None
    broker: SecretStr | None = None
    lease_seconds: Annotated[Seconds, Field(ge=2, le=DAY)] = 60
    sites_per_worker: Annotated[Count, Field(le=2000)] = 64

    @model_validator(mode="after")
    def _has_shared_ledger(self) -> Self:
        if self.broker and not self.ledger:
            raise ValueError(
                "broker needs ledger as well: the URL of a MySQL or PostgreSQL database that all can reach"
            )
        return self
