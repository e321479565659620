"""The `[Dashboard]` section."""

from pydantic import SecretStr

from newscrawl.config.model import Model


class DashboardSection(Model):
    """The token that visitors of the dashboard must give."""

    token: SecretStr | None = None
