"""The `[Dashboard]` section."""

from pydantic import SecretStr

from newscrawl.config.model import Model


class DashboardSection(Model):
    token: SecretStr | None = None
